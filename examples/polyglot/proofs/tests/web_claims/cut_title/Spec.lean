import LeanProof

namespace tests.web_claims.cut_title

abbrev Sig := String → Int → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- units(result) <= limit -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int),
    1 ≤ limit →
    limit ≤ 9007199254740992 →
    ∃ text', f text limit = .ok text' ∧ Py.len (Py.utf16le text') / 2 ≤ limit

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == text; assuming: units(text) <= limit -/
def Claim.keeps_short (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int),
    1 ≤ limit →
    limit ≤ 9007199254740992 →
    Py.len (Py.utf16le text) / 2 ≤ limit →
    ∃ result, f text limit = .ok result ∧ result = text

end tests.web_claims.cut_title
