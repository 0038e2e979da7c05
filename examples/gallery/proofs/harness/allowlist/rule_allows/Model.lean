-- Mirrors src/harness/allowlist.py::rule_allows
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (914945eb).

import harness.allowlist.rule_allows.Spec

namespace harness.allowlist.rule_allows

def model : Sig := fun rule command =>
  if Py.endsWith rule "*" then
    .ok (Py.startsWith command (Py.sliceTo rule (-1)))
  else
    .ok (decide (command = rule))

end harness.allowlist.rule_allows
