import LeanProof

namespace planted.content.truncate

abbrev Sig := String → Int → String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- size(result) <= limit; assuming: limit >= 0; known_bug: 'planted: len() counts characters, and the cap is in bytes' -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int) (notice : String),
    limit ≥ 0 →
    ∃ text', f text limit notice = .ok text' ∧ Py.len (Py.utf8 text') ≤ limit

end planted.content.truncate
