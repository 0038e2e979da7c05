import LeanProof

namespace planted.allowlist.sandbox_pattern

abbrev Sig := String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- never_grants_more; known_bug: 'planted: a backslash is not escaped' -/
def Claim.never_grants_more (f : Sig) : Prop :=
  ∀ (rule : String) (command : String),
    ∃ pattern, f rule = .ok pattern ∧ ∃ granted, ((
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
                        (fun (end' : Int) => decide (Py.slice command end' (end' + 1) = char))
                        ends)
                  .ok ends
                else if char = "?" then
                  let ends : List Int :=
                    List.map
                      (fun (end' : Int) => end' + 1)
                      (List.filter (fun (end' : Int) => decide (end' < Py.len command)) ends)
                  .ok ends
                else if char = "*" ∧ ends ≠ [] then
                  let value : Int ← Py.orRaise (List.min? ends) .ValueError
                  let ends : List Int := Py.range value (Py.len command + 1)
                  .ok ends
                else
                  .ok ends)
              let is_escaped : Bool := decide (char = "\\" ∧ ¬is_escaped)
              .ok (ends, is_escaped))
            (ends, false) (Py.chars pattern)
        .ok (decide (Py.len command ∈ ends ∧ ¬is_escaped)) : Py.Result Bool) : Py.Result Bool) = .ok granted ∧ (let allowed : Bool := (
      (
        if Py.endsWith rule "*" then
          Py.startsWith command (Py.sliceTo rule (-1))
        else
          decide (command = rule) : Bool)); allowed ∨ ¬granted)

end planted.allowlist.sandbox_pattern
