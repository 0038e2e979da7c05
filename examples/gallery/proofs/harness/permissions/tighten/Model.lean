-- Mirrors src/harness/permissions.py::tighten
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (74e28133).

import harness.permissions.tighten.Spec

namespace harness.permissions.tighten

def model : Sig := fun rules untrusted =>
  .ok (rules ++ List.filter (fun (rule : Rule) => decide (rule.decision ≠ Decision.ALLOW)) untrusted)

end harness.permissions.tighten
