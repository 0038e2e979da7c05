import LeanProof

namespace harness.content.clip

abbrev Sig := String → Int → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- size(result) <= limit; assuming: limit >= 0 -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int),
    limit ≥ 0 →
    ∃ text', f text limit = .ok text' ∧ Py.len (Py.utf8 text') ≤ limit

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- text.startswith(result) -/
def Claim.whole_characters (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int),
    ∃ result, f text limit = .ok result ∧ Py.startsWith text result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == text or size(text[:len(result) + 1]) > limit -/
def Claim.longest (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int),
    ∃ result, f text limit = .ok result ∧ (result = text ∨ (let text : String := Py.sliceTo text (Py.len result + 1); Py.len (Py.utf8 text) > limit))

end harness.content.clip
