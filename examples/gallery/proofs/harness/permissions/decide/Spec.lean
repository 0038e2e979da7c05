import LeanProof

namespace harness.permissions.decide

inductive Decision where
  | DENY
  | ASK
  | ALLOW
  deriving DecidableEq, Repr, Inhabited

structure Rule where
  tool : String
  decision : Decision
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Rule → String → Py.Result Decision

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((result <= rule.decision for rule in rules if rule.tool == tool)) -/
def Claim.strictest_rule_wins (f : Sig) : Prop :=
  ∀ (rules : List Rule) (tool : String),
    ∃ result, f rules tool = .ok result ∧ ∀ rule ∈ rules, (rule.tool = tool → ((fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) : Decision → Int) result ≤ ((fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) : Decision → Int) rule.decision)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- Rule(tool, result) in rules or (result == Decision.ASK and all((rule.tool != tool for rule in rules))) -/
def Claim.asks_unless_a_rule_decides (f : Sig) : Prop :=
  ∀ (rules : List Rule) (tool : String),
    ∃ result, f rules tool = .ok result ∧ (({ tool := tool, decision := result } : Rule) ∈ rules ∨ result = Decision.ASK ∧ (∀ rule ∈ rules, rule.tool ≠ tool))

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- order_is_irrelevant -/
def Claim.order_is_irrelevant (f : Sig) : Prop :=
  ∀ (first : List Rule) (second : List Rule) (tool : String),
    ∃ result, f (first ++ second) tool = .ok result ∧ ∃ result', f (second ++ first) tool = .ok result' ∧ result = result'

end harness.permissions.decide
