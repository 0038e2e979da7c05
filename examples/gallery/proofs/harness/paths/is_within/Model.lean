-- Mirrors src/harness/paths.py::is_within
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (9b63e4d2).

import harness.paths.is_within.Spec

namespace harness.paths.is_within

def Code.segments (path : String) : List String :=
  List.foldl
    (fun (names : List String) (part : String) =>
      if part = ".." then
        Py.sliceTo names (-1)
      else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
    [] (Py.split path "/")

def model : Sig := fun root path =>
  let start : List String := Code.segments root
  let value : List String := Code.segments path
  .ok (decide (Py.sliceTo value (Py.len start) = start))

end harness.paths.is_within
