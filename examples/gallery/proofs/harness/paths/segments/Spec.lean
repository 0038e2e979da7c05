import LeanProof

namespace harness.paths.segments

abbrev Sig := String → Py.Result (List String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((is_name(part) for part in result)) -/
def Claim.only_leads_down (f : Sig) : Prop :=
  ∀ (path : String),
    ∃ result, f path = .ok result ∧ ∀ part ∈ result, ¬(part = "" ∨ part = "." ∨ part = "..") ∧ ¬(Py.contains part "/")

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- normal_is_left_alone; assuming: all((is_name(name) for name in names)) -/
def Claim.normal_is_left_alone (f : Sig) : Prop :=
  ∀ (names : List String),
    (∀ name ∈ names, ¬(name = "" ∨ name = "." ∨ name = "..") ∧ ¬(Py.contains name "/")) →
    ∃ result, f (Py.join "/" names) = .ok result ∧ result = names

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- dots_step_back -/
def Claim.dots_step_back (f : Sig) : Prop :=
  ∀ (path : String),
    ∃ result, f (path ++ "/..") = .ok result ∧ ∃ result', f path = .ok result' ∧ result = Py.sliceTo result' (-1)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- steps_in_place_are_dropped -/
def Claim.steps_in_place_are_dropped (f : Sig) : Prop :=
  ∀ (first : String) (second : String),
    ∃ result, f (first ++ "//" ++ second) = .ok result ∧ ∃ result', f (first ++ "/./" ++ second) = .ok result' ∧ ∃ value, (do
      if result = result' then
        let result : List String ← f (first ++ "/" ++ second)
        .ok (decide (result' = result))
      else
        .ok false : Py.Result Bool) = .ok value ∧ value

end harness.paths.segments
