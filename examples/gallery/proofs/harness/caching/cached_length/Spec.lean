import LeanProof

namespace harness.caching.cached_length

abbrev Sig := List String → List String → Py.Result Int

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- 0 <= result <= min(len(previous), len(current)) -/
def Claim.in_range (f : Sig) : Prop :=
  ∀ (previous : List String) (current : List String),
    ∃ result, f previous current = .ok result ∧ 0 ≤ result ∧ result ≤ min (Py.len previous) (Py.len current)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- previous[:result] == current[:result] -/
def Claim.is_shared (f : Sig) : Prop :=
  ∀ (previous : List String) (current : List String),
    ∃ result, f previous current = .ok result ∧ Py.sliceTo previous result = Py.sliceTo current result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == min(len(previous), len(current)) or previous[result] != current[result] -/
def Claim.longest (f : Sig) : Prop :=
  ∀ (previous : List String) (current : List String),
    ∃ result, f previous current = .ok result ∧ (result = min (Py.len previous) (Py.len current) ∨ (∃ item, Py.get previous result = .ok item ∧ ∃ item', Py.get current result = .ok item' ∧ item ≠ item'))

end harness.caching.cached_length
