-- Mirrors src/harness/permissions.py::decide
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (64c45f74).

import harness.permissions.decide.Spec

namespace harness.permissions.decide

def Code.Decision_value : Decision → Int
  | .DENY => 0
  | .ASK => 1
  | .ALLOW => 2

def model : Sig := fun rules tool =>
  .ok (Option.getD (Py.minBy (fun (x : Decision) => Code.Decision_value x) (List.map
    (fun (rule : Rule) => rule.decision)
    (List.filter (fun (rule : Rule) => decide (rule.tool = tool)) rules))) Decision.ASK)

end harness.permissions.decide
