import LeanProof

namespace harness.fallback.fallback_chain

abbrev Sig := String → Py.Dict String String → Py.Result (List String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(result) <= len(fallbacks) + 1 -/
def Claim.stops (f : Sig) : Prop :=
  ∀ (model' : String) (fallbacks : Py.Dict String String),
    (Py.Dict.keys fallbacks).Nodup →
    ∃ result, f model' fallbacks = .ok result ∧ Py.len result ≤ Py.len fallbacks + 1

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(set(result)) == len(result) -/
def Claim.never_repeats (f : Sig) : Prop :=
  ∀ (model' : String) (fallbacks : Py.Dict String String),
    (Py.Dict.keys fallbacks).Nodup →
    ∃ result, f model' fallbacks = .ok result ∧ result.Nodup

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result[0] == model -/
def Claim.starts_with_the_choice (f : Sig) : Prop :=
  ∀ (model' : String) (fallbacks : Py.Dict String String),
    (Py.Dict.keys fallbacks).Nodup →
    ∃ result, f model' fallbacks = .ok result ∧ ∃ item, Py.get result 0 = .ok item ∧ item = model'

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((fallbacks.get(one) == other for one, other in pairwise(result))) -/
def Claim.follows_the_table (f : Sig) : Prop :=
  ∀ (model' : String) (fallbacks : Py.Dict String String),
    (Py.Dict.keys fallbacks).Nodup →
    ∃ result, f model' fallbacks = .ok result ∧ ∀ x ∈ List.zip result (List.tail result), Py.Dict.get? fallbacks x.1 = some x.2

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((fallbacks[one] in result for one in result if one in fallbacks)) -/
def Claim.tries_everything (f : Sig) : Prop :=
  ∀ (model' : String) (fallbacks : Py.Dict String String),
    (Py.Dict.keys fallbacks).Nodup →
    ∃ result, f model' fallbacks = .ok result ∧ ∀ one ∈ result, (one ∈ Py.Dict.keys fallbacks → ∃ item, Py.Dict.get fallbacks one = .ok item ∧ item ∈ result)

end harness.fallback.fallback_chain
