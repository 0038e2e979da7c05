import LeanProof

namespace tests.native_claims.byte_range

abbrev Sig := Int → Int → Int → Py.Result (Int × Int)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- 0 <= result[0] <= result[1] <= size; raises: ValueError -/
def Claim.within_file (f : Sig) : Prop :=
  ∀ (size : Int) (offset : Int) (length : Int),
    0 ≤ size →
    size ≤ 18446744073709551615 →
    0 ≤ offset →
    offset ≤ 18446744073709551615 →
    0 ≤ length →
    length ≤ 18446744073709551615 →
    (∃ result, f size offset length = .ok result ∧ 0 ≤ result.1 ∧ result.1 ≤ result.2 ∧ result.2 ≤ size) ∨ f size offset length = .error .UnicodeDecodeError ∨ f size offset length = .error .UnicodeEncodeError ∨ f size offset length = .error .ValueError

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == (offset, offset + length); assuming: offset + length <= size -/
def Claim.whole_request (f : Sig) : Prop :=
  ∀ (size : Int) (offset : Int) (length : Int),
    0 ≤ size →
    size ≤ 18446744073709551615 →
    0 ≤ offset →
    offset ≤ 18446744073709551615 →
    0 ≤ length →
    length ≤ 18446744073709551615 →
    offset + length ≤ size →
    ∃ result, f size offset length = .ok result ∧ result = (offset, offset + length)

end tests.native_claims.byte_range
