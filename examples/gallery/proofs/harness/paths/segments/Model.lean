-- Mirrors src/harness/paths.py::segments
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (0373423c).

import harness.paths.segments.Spec

namespace harness.paths.segments

def model : Sig := fun path =>
  let names : List String :=
    List.foldl
      (fun (names : List String) (part : String) =>
        if part = ".." then
          Py.sliceTo names (-1)
        else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
      [] (Py.split path "/")
  .ok names

end harness.paths.segments
