import LeanProof

namespace harness.retry.should_retry

abbrev Sig := Int → Int → Int → Py.Result Bool

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- not result; assuming: attempt + 1 >= max_attempts -/
def Claim.stops (f : Sig) : Prop :=
  ∀ (status : Int) (attempt : Int) (max_attempts : Int),
    attempt + 1 ≥ max_attempts →
    ∃ result, f status attempt max_attempts = .ok result ∧ ¬result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- not result; assuming: status < 500 and status not in (408, 429) -/
def Claim.never_repeats_a_refusal (f : Sig) : Prop :=
  ∀ (status : Int) (attempt : Int) (max_attempts : Int),
    status < 500 ∧ ¬(status = 408 ∨ status = 429) →
    ∃ result, f status attempt max_attempts = .ok result ∧ ¬result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == (attempt + 1 < max_attempts); assuming: status >= 500 or status in (408, 429) -/
def Claim.rides_out_overload (f : Sig) : Prop :=
  ∀ (status : Int) (attempt : Int) (max_attempts : Int),
    status ≥ 500 ∨ status = 408 ∨ status = 429 →
    ∃ result, f status attempt max_attempts = .ok result ∧ result = decide (attempt + 1 < max_attempts)

end harness.retry.should_retry
