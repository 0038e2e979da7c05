import LeanProof

namespace harness.retry.backoff_ms

abbrev Sig := Int → Int → Int → Py.Result Int

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- base_ms <= result <= cap_ms; assuming: 0 <= base_ms <= cap_ms -/
def Claim.capped (f : Sig) : Prop :=
  ∀ (attempt : Int) (base_ms : Int) (cap_ms : Int),
    0 ≤ base_ms ∧ base_ms ≤ cap_ms →
    ∃ result, f attempt base_ms cap_ms = .ok result ∧ base_ms ≤ result ∧ result ≤ cap_ms

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == min(base_ms, cap_ms); assuming: attempt <= 0 -/
def Claim.starts_at_the_base (f : Sig) : Prop :=
  ∀ (attempt : Int) (base_ms : Int) (cap_ms : Int),
    attempt ≤ 0 →
    ∃ result, f attempt base_ms cap_ms = .ok result ∧ result = min base_ms cap_ms

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- doubles; assuming: 0 <= attempt < MOST_DOUBLINGS and cap_ms >= 0 -/
def Claim.doubles (f : Sig) : Prop :=
  ∀ (attempt : Int) (base_ms : Int) (cap_ms : Int),
    0 ≤ attempt ∧ attempt < 32 ∧ cap_ms ≥ 0 →
    ∃ result, f (attempt + 1) base_ms cap_ms = .ok result ∧ ∃ result', f attempt base_ms cap_ms = .ok result' ∧ result = min (2 * result') cap_ms

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- never_shrinks; assuming: attempt <= later and base_ms >= 0 -/
def Claim.never_shrinks (f : Sig) : Prop :=
  ∀ (attempt : Int) (later : Int) (base_ms : Int) (cap_ms : Int),
    attempt ≤ later ∧ base_ms ≥ 0 →
    ∃ result, f attempt base_ms cap_ms = .ok result ∧ ∃ result', f later base_ms cap_ms = .ok result' ∧ result ≤ result'

end harness.retry.backoff_ms
