import LeanProof

namespace harness.caching.unique_reminders

abbrev Sig := List String → Py.Result (List String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- reminders_stay_put -/
def Claim.prefix_stable (f : Sig) : Prop :=
  ∀ (history : List String) (later : List String),
    ∃ before, f history = .ok before ∧ ∃ result, f (history ++ later) = .ok result ∧ Py.sliceTo result (Py.len before) = before

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(set(result)) == len(result) -/
def Claim.no_repeats (f : Sig) : Prop :=
  ∀ (reminders : List String), ∃ result, f reminders = .ok result ∧ result.Nodup

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- set(result) == set(reminders) -/
def Claim.none_lost_or_invented (f : Sig) : Prop :=
  ∀ (reminders : List String),
    ∃ result, f reminders = .ok result ∧ Py.Set.same (Py.Set.ofList result) (Py.Set.ofList reminders)

end harness.caching.unique_reminders
