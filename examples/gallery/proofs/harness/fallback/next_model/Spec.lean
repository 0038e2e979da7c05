import LeanProof

namespace harness.fallback.next_model

abbrev Sig := List String → Py.Set String → Py.Result (Option String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or result not in failed -/
def Claim.never_repeats (f : Sig) : Prop :=
  ∀ (chain : List String) (failed : Py.Set String),
    List.Nodup failed →
    ∃ result, f chain failed = .ok result ∧ (∀ result', result = some result' → result' ∉ failed)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- (result is None) == all((model in failed for model in chain)) -/
def Claim.gives_up_last (f : Sig) : Prop :=
  ∀ (chain : List String) (failed : Py.Set String),
    List.Nodup failed →
    ∃ result, f chain failed = .ok result ∧ (result = none → true = decide (∀ model' ∈ chain, model' ∈ failed)) ∧ (∀ result', result = some result' → false = decide (∀ model' ∈ chain, model' ∈ failed))

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or all((model in failed for model in chain[:chain.index(result)])) -/
def Claim.takes_the_best_left (f : Sig) : Prop :=
  ∀ (chain : List String) (failed : Py.Set String),
    List.Nodup failed →
    ∃ result, f chain failed = .ok result ∧ (∀ result', result = some result' → ∃ value, Py.indexOf chain result' = .ok value ∧ ∀ model' ∈ Py.sliceTo chain value, model' ∈ failed)

end harness.fallback.next_model
