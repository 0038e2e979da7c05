-- Mirrors src/harness/content.py::elide_middle
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (3999fff8).

import harness.content.elide_middle.Spec

namespace harness.content.elide_middle

def Code.omission (count : Int) : String := "[" ++ Py.str count ++ " lines omitted]"

def model : Sig := fun lines limit =>
  if Py.len lines ≤ limit then
    .ok lines
  else
    let shown : Int := max (limit - 1) 0
    let tail : Int := shown / 2
    let count : Int := Py.len lines - shown
    let value : String := Code.omission count
    .ok (Py.sliceTo lines (shown - tail) ++ [value] ++ Py.sliceFrom lines (Py.len lines - tail))

end harness.content.elide_middle
