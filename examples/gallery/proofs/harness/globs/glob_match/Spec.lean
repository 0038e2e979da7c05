import LeanProof

namespace harness.globs.glob_match

abbrev Sig := String → String → Py.Result Bool

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- empty_matches_only_empty -/
def Claim.empty_matches_only_empty (f : Sig) : Prop :=
  ∀ (path : String), ∃ result, f "" path = .ok result ∧ result = decide (path = "")

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- star_matches_any_text -/
def Claim.star_matches_any_text (f : Sig) : Prop :=
  ∀ (rest : String) (path : String),
    ∃ takes_nothing, f rest path = .ok takes_nothing ∧ ∃ takes_more, f ("*" ++ rest) (Py.sliceFrom path 1) = .ok takes_more ∧ ∃ result, f ("*" ++ rest) path = .ok result ∧ result = decide (takes_nothing ∨ path ≠ "" ∧ takes_more)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- mark_matches_one_character -/
def Claim.mark_matches_one_character (f : Sig) : Prop :=
  ∀ (rest : String) (path : String),
    ∃ goes_on, f rest (Py.sliceFrom path 1) = .ok goes_on ∧ ∃ result, f ("?" ++ rest) path = .ok result ∧ result = decide (path ≠ "" ∧ goes_on)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- plain_matches_itself; assuming: pattern[:1] not in SPECIAL -/
def Claim.plain_matches_itself (f : Sig) : Prop :=
  ∀ (pattern : String) (path : String),
    ¬(Py.contains "*?\\" (Py.sliceTo pattern 1)) →
    ∃ goes_on, f (Py.sliceFrom pattern 1) (Py.sliceFrom path 1) = .ok goes_on ∧ ∃ result, f pattern path = .ok result ∧ result = decide (Py.sliceTo path 1 = Py.sliceTo pattern 1 ∧ goes_on)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- escaped_matches_itself -/
def Claim.escaped_matches_itself (f : Sig) : Prop :=
  ∀ (rest : String) (path : String),
    ∃ goes_on, f (Py.sliceFrom rest 1) (Py.sliceFrom path 1) = .ok goes_on ∧ ∃ result, f ("\\" ++ rest) path = .ok result ∧ result = decide (rest ≠ "" ∧ Py.sliceTo path 1 = Py.sliceTo rest 1 ∧ goes_on)

end harness.globs.glob_match
