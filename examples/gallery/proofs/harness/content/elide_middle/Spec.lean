import LeanProof

namespace harness.content.elide_middle

abbrev Sig := List String → Int → Py.Result (List String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(result) <= limit; assuming: limit >= 1 -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (lines : List String) (limit : Int),
    limit ≥ 1 →
    ∃ result, f lines limit = .ok result ∧ Py.len result ≤ limit

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == lines; assuming: len(lines) <= limit -/
def Claim.leaves_what_fits (f : Sig) : Prop :=
  ∀ (lines : List String) (limit : Int),
    Py.len lines ≤ limit →
    ∃ result, f lines limit = .ok result ∧ result = lines

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- shows_both_ends(lines, limit, result); assuming: 1 <= limit < len(lines) -/
def Claim.shows_both_ends (f : Sig) : Prop :=
  ∀ (lines : List String) (limit : Int),
    1 ≤ limit ∧ limit < Py.len lines →
    ∃ result, f lines limit = .ok result ∧ (let value : Bool := (
      (
        let head : Int := limit / 2
        let tail : Int := (limit - 1) / 2
        decide (Py.sliceTo result head = Py.sliceTo lines head ∧ Py.sliceFrom result (head + 1) = Py.sliceFrom lines (Py.len lines - tail)) : Bool)); value)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- omission(len(lines) - (len(result) - 1)) in result; assuming: limit < len(lines) -/
def Claim.counts_what_is_missing (f : Sig) : Prop :=
  ∀ (lines : List String) (limit : Int),
    limit < Py.len lines →
    ∃ result, f lines limit = .ok result ∧ (let count : Int := Py.len lines - (Py.len result - 1); "[" ++ Py.str count ++ " lines omitted]" ∈ result)

end harness.content.elide_middle
