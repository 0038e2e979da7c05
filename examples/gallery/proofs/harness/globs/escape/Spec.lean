import LeanProof

namespace harness.globs.escape

abbrev Sig := String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- matches_only_its_path -/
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

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- folder_rule_covers_only_the_folder -/
def Claim.folder_rule_covers_only_the_folder (f : Sig) : Prop :=
  ∀ (folder : String) (other : String),
    ∃ result, f folder = .ok result ∧ (let pattern : String := result ++ "/*"; ∃ value, ((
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
        .ok (decide (Py.len other ∈ ends ∧ ¬is_escaped)) : Py.Result Bool) : Py.Result Bool) = .ok value ∧ value = Py.startsWith other (folder ++ "/"))

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == path; assuming: all((char not in SPECIAL for char in path)) -/
def Claim.leaves_plain_paths (f : Sig) : Prop :=
  ∀ (path : String),
    (∀ char ∈ Py.chars path, ¬(Py.contains "*?\\" char)) →
    ∃ result, f path = .ok result ∧ result = path

end harness.globs.escape
