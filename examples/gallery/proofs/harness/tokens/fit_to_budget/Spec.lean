import LeanProof

namespace harness.tokens.fit_to_budget

structure Message where
  text : String
  tokens : Int
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Message → Int → Py.Result (List Message)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- cost(result) <= budget; assuming: budget >= 0 -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (history : List Message) (budget : Int),
    budget ≥ 0 →
    ∃ result, f history budget = .ok result ∧ List.sum (List.map (fun (message : Message) => message.tokens) result) ≤ budget

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == history[len(history) - len(result):] -/
def Claim.keeps_the_newest (f : Sig) : Prop :=
  ∀ (history : List Message) (budget : Int),
    ∃ result, f history budget = .ok result ∧ result = Py.sliceFrom history (Py.len history - Py.len result)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == history or cost(history[len(history) - len(result) - 1:]) > budget -/
def Claim.drops_no_more_than_needed (f : Sig) : Prop :=
  ∀ (history : List Message) (budget : Int),
    ∃ result, f history budget = .ok result ∧ (result = history ∨ (let messages : List Message := Py.sliceFrom history (Py.len history - Py.len result - 1); List.sum (List.map (fun (message : Message) => message.tokens) messages) > budget))

end harness.tokens.fit_to_budget
