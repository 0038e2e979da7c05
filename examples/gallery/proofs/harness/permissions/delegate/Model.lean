-- Mirrors src/harness/permissions.py::delegate
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (0ecdb834).

import harness.permissions.delegate.Spec

namespace harness.permissions.delegate

def Code.Access_value : Access → Int
  | .NONE => 0
  | .READ => 1
  | .WRITE => 2

def model : Sig := fun parent requested =>
  if parent.depth ≤ 0 then
    .ok none
  else
    .ok (some { files := (if Code.Access_value requested.files < Code.Access_value parent.files then requested.files else parent.files : Access), network := decide (parent.network ∧ requested.network), tools := Py.Set.intersection parent.tools requested.tools, depth := min (parent.depth - 1) requested.depth })

end harness.permissions.delegate
