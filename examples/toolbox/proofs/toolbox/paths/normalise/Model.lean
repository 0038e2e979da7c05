-- Mirrors src/toolbox/paths.py::normalise

import toolbox.paths.normalise.Spec

namespace toolbox.paths.normalise

def step (segments : List (List Char)) (part : List Char) : List (List Char) :=
  if part = ['.', '.'] then segments.dropLast
  else if part = [] ∨ part = ['.'] then segments
  else segments ++ [part]

def segments (path : List Char) : List (List Char) := (path.splitOn '/').foldl step []

def model : Sig := fun path => .ok ((segments path.toList).map String.ofList)

end toolbox.paths.normalise
