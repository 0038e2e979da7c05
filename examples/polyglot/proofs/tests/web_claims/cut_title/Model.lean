-- Mirrors tests/web_claims.py::cut_title
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (49d7f71d).

import tests.web_claims.cut_title.Spec

namespace tests.web_claims.cut_title

def Code.units (text : String) : Int := Py.len (Py.utf16le text) / 2

def model : Sig := fun text limit =>
  let value : Int := Code.units text
  if value ≤ limit then
    .ok text
  else
    let kept : String := ""
    let kept : String :=
      let outcome : Py.Step String (String × String) :=
        Py.forEach
          (fun (kept : String) (char : String) =>
            let value : Int := Code.units kept
            let value' : Int := Code.units char
            if value + value' ≥ limit then
              .exit (kept, char)
            else
              let kept : String := kept ++ char
              .next kept)
          kept (Py.chars text)
      match outcome with
      | .next kept => kept
      | .exit (kept, _) => kept
    .ok (kept ++ "…")

end tests.web_claims.cut_title
