-- Mirrors src/harness/paths.py::confine
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (c3bc8db6).

import harness.paths.confine.Spec

namespace harness.paths.confine

def Code.segments (path : String) : List String :=
  List.foldl
    (fun (names : List String) (part : String) =>
      if part = ".." then
        Py.sliceTo names (-1)
      else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
    [] (Py.split path "/")

def model : Sig := fun root path =>
  let value : List String := Code.segments root
  let value' : List String := Code.segments path
  .ok ("/" ++ Py.join "/" (value ++ value'))

end harness.paths.confine
