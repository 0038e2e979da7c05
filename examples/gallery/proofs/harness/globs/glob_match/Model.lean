-- Mirrors src/harness/globs.py::glob_match
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (b1b89838).

import harness.globs.glob_match.Spec

namespace harness.globs.glob_match

def Code.SPECIAL : String := "*?\\"

def model : Sig := fun pattern path => do
  let ends : List Int := [0]
  let (ends, is_escaped) : List Int × Bool ←
    List.foldlM
      (fun ((ends, is_escaped) : List Int × Bool) (char : String) => do
        let ends : List Int ← (do
          if is_escaped ∨ ¬(Py.contains Code.SPECIAL char) then
            let ends : List Int :=
              List.map
                (fun (end' : Int) => end' + 1)
                (List.filter
                  (fun (end' : Int) => decide (Py.slice path end' (end' + 1) = char))
                  ends)
            .ok ends
          else if char = "?" then
            let ends : List Int :=
              List.map
                (fun (end' : Int) => end' + 1)
                (List.filter (fun (end' : Int) => decide (end' < Py.len path)) ends)
            .ok ends
          else if char = "*" ∧ ends ≠ [] then
            let value : Int ← Py.orRaise (List.min? ends) .ValueError
            let ends : List Int := Py.range value (Py.len path + 1)
            .ok ends
          else
            .ok ends)
        let is_escaped : Bool := decide (char = "\\" ∧ ¬is_escaped)
        .ok (ends, is_escaped))
      (ends, false) (Py.chars pattern)
  .ok (decide (Py.len path ∈ ends ∧ ¬is_escaped))

end harness.globs.glob_match
