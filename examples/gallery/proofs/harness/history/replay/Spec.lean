import LeanProof

namespace harness.history.replay

structure Change where
  key : String
  value : (Option String)
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := Py.Dict String String → List Change → Py.Result (Py.Dict String String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- snapshots_are_safe -/
def Claim.snapshots_are_safe (f : Sig) : Prop :=
  ∀ (snapshot : Py.Dict String String) (early : List Change) (late : List Change),
    (Py.Dict.keys snapshot).Nodup →
    ∃ result, f snapshot early = .ok result ∧ ∃ result', f result late = .ok result' ∧ ∃ result, f snapshot (early ++ late) = .ok result ∧ Py.Set.same result' result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- last_write_wins -/
def Claim.last_write_wins (f : Sig) : Prop :=
  ∀ (snapshot : Py.Dict String String) (log : List Change) (last : Change),
    (Py.Dict.keys snapshot).Nodup →
    ∃ result, f snapshot (log ++ [last]) = .ok result ∧ Py.Dict.get? result last.key = last.value

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- touches_nothing_else -/
def Claim.touches_nothing_else (f : Sig) : Prop :=
  ∀ (snapshot : Py.Dict String String) (log : List Change) (key : String),
    (Py.Dict.keys snapshot).Nodup →
    (∃ change ∈ log, change.key = key) ∨ (∃ result, f snapshot log = .ok result ∧ Py.Dict.get? result key = Py.Dict.get? snapshot key)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- twice_is_once -/
def Claim.twice_is_once (f : Sig) : Prop :=
  ∀ (snapshot : Py.Dict String String) (log : List Change) (key : String),
    (Py.Dict.keys snapshot).Nodup →
    ∃ result, f snapshot (log ++ log) = .ok result ∧ ∃ result', f snapshot log = .ok result' ∧ Py.Dict.get? result key = Py.Dict.get? result' key

end harness.history.replay
