-- Mirrors src/toolbox/permissions.py::merge

import toolbox.permissions.merge.Spec

namespace toolbox.permissions.merge

def model : Sig := fun parent requested => .ok {
  files := if parent.files.rank ≤ requested.files.rank then parent.files else requested.files
  network := parent.network && requested.network
  tools := parent.tools.filter (· ∈ requested.tools) }

end toolbox.permissions.merge
