import LeanProof

namespace toolbox.text.cap_bytes

abbrev Sig := String → Int → Py.Result String

/-- How many bytes the characters take in UTF-8. -/
def bytes (chars : List Char) : Int := (chars.map fun c => (c.utf8Size : Int)).sum

/-- The result takes at most `limit` bytes. -/
def Claim.fits (f : Sig) : Prop :=
  ∀ text limit, 0 ≤ limit → ∃ r, f text limit = .ok r ∧ bytes r.toList ≤ limit

/-- The result is a prefix of `text`. -/
def Claim.is_prefix (f : Sig) : Prop :=
  ∀ text limit, ∃ r, f text limit = .ok r ∧ r.toList <+: text.toList

/-- Any prefix that fits is within the result. -/
def Claim.is_longest (f : Sig) : Prop :=
  ∀ text limit (n : Nat), bytes (text.toList.take n) ≤ limit →
    ∃ r, f text limit = .ok r ∧ text.toList.take n <+: r.toList

end toolbox.text.cap_bytes
