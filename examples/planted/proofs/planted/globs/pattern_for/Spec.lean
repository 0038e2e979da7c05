import LeanProof

namespace planted.globs.pattern_for

abbrev Sig := String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- matches_only_its_path; known_bug: 'planted: the path is not escaped' -/
def Claim.matches_only_its_path (f : Sig) : Prop :=
  ∀ (path : String) (other : String),
    ∃ pattern, f path = .ok pattern ∧ ∃ value, ((
      do
        let ends : List Int := [0]
        let (ends, is_escaped) : List Int × Bool ←
          List.foldlM
            (fun ((ends, is_escaped) : List Int × Bool) (char : String) => do
              let ends : List Int ← (do
                if is_escaped ∨ ¬(Py.contains "*?\\" char) then
                  let ends : List Int :=
                    List.map
                      (fun (end' : Int) => end' + 1)
                      (List.filter
                        (fun (end' : Int) => decide (Py.slice other end' (end' + 1) = char))
                        ends)
                  .ok ends
                else if char = "?" then
                  let ends : List Int :=
                    List.map
                      (fun (end' : Int) => end' + 1)
                      (List.filter (fun (end' : Int) => decide (end' < Py.len other)) ends)
                  .ok ends
                else if char = "*" ∧ ends ≠ [] then
                  let value : Int ← Py.orRaise (List.min? ends) .ValueError
                  let ends : List Int := Py.range value (Py.len other + 1)
                  .ok ends
                else
                  .ok ends)
              let is_escaped : Bool := decide (char = "\\" ∧ ¬is_escaped)
              .ok (ends, is_escaped))
            (ends, false) (Py.chars pattern)
        .ok (decide (Py.len other ∈ ends ∧ ¬is_escaped)) : Py.Result Bool) : Py.Result Bool) = .ok value ∧ value = decide (other = path)

end planted.globs.pattern_for
