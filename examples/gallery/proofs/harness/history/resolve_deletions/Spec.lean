import LeanProof

namespace harness.history.resolve_deletions

structure Entry where
  id : Int
  text : String
  deletes : (Option Int)
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Entry → Py.Result (List Entry)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- idempotent -/
def Claim.idempotent (f : Sig) : Prop :=
  ∀ (log : List Entry),
    ∃ result, f log = .ok result ∧ ∃ result', f result = .ok result' ∧ ∃ result, f log = .ok result ∧ result' = result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((entry.deletes != kept.id for kept in result for entry in log)) -/
def Claim.deleted_stays_deleted (f : Sig) : Prop :=
  ∀ (log : List Entry),
    ∃ result, f log = .ok result ∧ ∀ kept ∈ result, ∀ entry ∈ log, entry.deletes ≠ some kept.id

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((entry.deletes is None for entry in result)) -/
def Claim.only_messages (f : Sig) : Prop :=
  ∀ (log : List Entry),
    ∃ result, f log = .ok result ∧ ∀ entry ∈ result, entry.deletes = none

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((entry in result or any((other.deletes == entry.id for other in log)) for entry in log if entry.deletes is None)) -/
def Claim.keeps_the_rest (f : Sig) : Prop :=
  ∀ (log : List Entry),
    ∃ result, f log = .ok result ∧ ∀ entry ∈ log, (entry.deletes = none → entry ∈ result ∨ (∃ other ∈ log, other.deletes = some entry.id))

/-- The result is the log with some entries left out, in the same order. -/
def Claim.never_reorders (f : Sig) : Prop :=
  ∀ log, ∃ result, f log = .ok result ∧ result.Sublist log

end harness.history.resolve_deletions
