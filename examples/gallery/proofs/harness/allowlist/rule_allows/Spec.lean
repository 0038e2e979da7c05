import LeanProof

namespace harness.allowlist.rule_allows

abbrev Sig := String → String → Py.Result Bool

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == (command == rule); assuming: not rule.endswith('*') -/
def Claim.whole_command (f : Sig) : Prop :=
  ∀ (rule : String) (command : String),
    ¬(Py.endsWith rule "*") →
    ∃ result, f rule command = .ok result ∧ result = decide (command = rule)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == command.startswith(rule[:-1]); assuming: rule.endswith('*') -/
def Claim.start_of_command (f : Sig) : Prop :=
  ∀ (rule : String) (command : String),
    Py.endsWith rule "*" →
    ∃ result, f rule command = .ok result ∧ result = Py.startsWith command (Py.sliceTo rule (-1))

end harness.allowlist.rule_allows
