import LeanProof
import harness.allowlist.rule_allows.Model
import harness.globs.glob_match.Model

namespace harness.allowlist.sandbox_pattern

abbrev Sig := String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- never_grants_more; using: [glob_match, rule_allows] -/
def Claim.never_grants_more (f : Sig) : Prop :=
  ∀ (rule : String) (command : String),
    ∃ result, f rule = .ok result ∧ ∃ granted, (_root_.harness.globs.glob_match.model result command : Py.Result Bool) = .ok granted ∧ ∃ allowed, (_root_.harness.allowlist.rule_allows.model rule command : Py.Result Bool) = .ok allowed ∧ (allowed ∨ ¬granted)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- never_grants_less; using: [glob_match, rule_allows] -/
def Claim.never_grants_less (f : Sig) : Prop :=
  ∀ (rule : String) (command : String),
    ∃ result, f rule = .ok result ∧ ∃ granted, (_root_.harness.globs.glob_match.model result command : Py.Result Bool) = .ok granted ∧ ∃ allowed, (_root_.harness.allowlist.rule_allows.model rule command : Py.Result Bool) = .ok allowed ∧ (granted ∨ ¬allowed)

end harness.allowlist.sandbox_pattern
