import LeanProof

namespace harness.history.fork

structure Entry where
  id : Int
  text : String
  deletes : (Option Int)
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Entry → Int → Py.Result (List Entry)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == parent[:len(result)]; raises: KeyError -/
def Claim.starts_with_the_parent (f : Sig) : Prop :=
  ∀ (parent : List Entry) (at' : Int),
    (∃ result, f parent at' = .ok result ∧ result = Py.sliceTo parent (Py.len result)) ∨ f parent at' = .error .KeyError

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result[-1].id == at and (not has_id(result[:-1], at)); assuming: has_id(parent, at) -/
def Claim.ends_at_the_fork_point (f : Sig) : Prop :=
  ∀ (parent : List Entry) (at' : Int),
    (∃ entry ∈ parent, entry.id = at') →
    ∃ result, f parent at' = .ok result ∧ (∃ item, Py.get result (-1) = .ok item ∧ item.id = at') ∧ (let log : List Entry := Py.sliceTo result (-1); ¬(∃ entry ∈ log, entry.id = at'))

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- ignores_what_the_parent_does_next; assuming: has_id(parent, at) -/
def Claim.ignores_what_the_parent_does_next (f : Sig) : Prop :=
  ∀ (parent : List Entry) (later : List Entry) (at' : Int),
    (∃ entry ∈ parent, entry.id = at') →
    ∃ result, f (parent ++ later) at' = .ok result ∧ ∃ result', f parent at' = .ok result' ∧ result = result'

/-- `KeyError` is raised if no entry has the id. -/
def Claim.refuses_an_unknown_point (f : Sig) : Prop :=
  ∀ parent point, (∀ entry ∈ parent, entry.id ≠ point) → f parent point = .error .KeyError

end harness.history.fork
