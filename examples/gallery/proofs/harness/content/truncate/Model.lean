-- Mirrors src/harness/content.py::truncate
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (853a231f).

import harness.content.truncate.Spec

namespace harness.content.truncate

def Code.size (text : String) : Int := Py.len (Py.utf8 text)

def Code.clip (text : String) (limit : Int) : String :=
  Py.ignoring (σ := String) (Py.decodeUtf8 (Py.sliceTo (Py.utf8 text) (max limit 0)))

def model : Sig := fun text limit notice =>
  let value : Int := Code.size text
  if value ≤ limit then
    .ok text
  else
    let value : Int := Code.size notice
    if value > limit then
      let value : String := Code.clip notice limit
      .ok value
    else
      let value : Int := Code.size notice
      let limit : Int := limit - value
      let value : String := Code.clip text limit
      .ok (value ++ notice)

end harness.content.truncate
