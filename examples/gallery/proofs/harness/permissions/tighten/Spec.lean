import LeanProof

namespace harness.permissions.tighten

inductive Decision where
  | DENY
  | ASK
  | ALLOW
  deriving DecidableEq, Repr, Inhabited

structure Rule where
  tool : String
  decision : Decision
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Rule → List Rule → Py.Result (List Rule)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- never_approves -/
def Claim.never_approves (f : Sig) : Prop :=
  ∀ (rules : List Rule) (untrusted : List Rule) (tool : String),
    ∃ rules', f rules untrusted = .ok rules' ∧ ((fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) : Decision → Int) (Option.getD (Py.minBy (fun (x : Decision) => ((fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) : Decision → Int) x) (List.map
      (fun (rule : Rule) => rule.decision)
      (List.filter (fun (rule : Rule) => decide (rule.tool = tool)) rules'))) Decision.ASK) ≤ ((fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) : Decision → Int) (Option.getD (Py.minBy (fun (x : Decision) => ((fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) : Decision → Int) x) (List.map
      (fun (rule : Rule) => rule.decision)
      (List.filter (fun (rule : Rule) => decide (rule.tool = tool)) rules))) Decision.ASK)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((rule in result for rule in untrusted if rule.decision != Decision.ALLOW)) -/
def Claim.keeps_every_restriction (f : Sig) : Prop :=
  ∀ (rules : List Rule) (untrusted : List Rule),
    ∃ result, f rules untrusted = .ok result ∧ ∀ rule ∈ untrusted, (rule.decision ≠ Decision.ALLOW → rule ∈ result)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result[:len(rules)] == rules -/
def Claim.keeps_the_users_rules (f : Sig) : Prop :=
  ∀ (rules : List Rule) (untrusted : List Rule),
    ∃ result, f rules untrusted = .ok result ∧ Py.sliceTo result (Py.len rules) = rules

end harness.permissions.tighten
