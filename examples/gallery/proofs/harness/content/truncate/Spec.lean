import LeanProof

namespace harness.content.truncate

abbrev Sig := String → Int → String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- size(result) <= limit; assuming: limit >= 0 -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int) (notice : String),
    limit ≥ 0 →
    ∃ text', f text limit notice = .ok text' ∧ Py.len (Py.utf8 text') ≤ limit

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == text; assuming: size(text) <= limit -/
def Claim.leaves_what_fits (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int) (notice : String),
    Py.len (Py.utf8 text) ≤ limit →
    ∃ result, f text limit notice = .ok result ∧ result = text

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- keeps_the_longest_start(text, limit, notice, result); assuming: size(notice) <= limit < size(text) -/
def Claim.keeps_the_longest_start (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int) (notice : String),
    Py.len (Py.utf8 notice) ≤ limit ∧ limit < Py.len (Py.utf8 text) →
    ∃ result, f text limit notice = .ok result ∧ (let value : Bool := (
      (
        let kept : Int := Py.len result - Py.len notice
        if result = Py.sliceTo text kept ++ notice then
          let text : String := Py.sliceTo text (kept + 1) ++ notice
          decide (Py.len (Py.utf8 text) > limit)
        else
          false : Bool)); value)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == clip(notice, limit); assuming: limit < size(notice) and limit < size(text) -/
def Claim.short_of_room_keeps_the_notice (f : Sig) : Prop :=
  ∀ (text : String) (limit : Int) (notice : String),
    limit < Py.len (Py.utf8 notice) ∧ limit < Py.len (Py.utf8 text) →
    ∃ result, f text limit notice = .ok result ∧ result = Py.ignoring (σ := String) (Py.decodeUtf8 (Py.sliceTo (Py.utf8 notice) (max limit 0)))

end harness.content.truncate
