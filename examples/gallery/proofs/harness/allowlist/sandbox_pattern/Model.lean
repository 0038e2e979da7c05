-- Mirrors src/harness/allowlist.py::sandbox_pattern
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (95845c60).

import harness.allowlist.sandbox_pattern.Spec

namespace harness.allowlist.sandbox_pattern

def Code.SPECIAL : String := "*?\\"

def Code.escape (path : String) : String :=
  Py.join "" (List.map
    (fun (char : String) => (if Py.contains Code.SPECIAL char then "\\" ++ char else char))
    (Py.chars path))

def model : Sig := fun rule =>
  if Py.endsWith rule "*" then
    let path : String := Py.sliceTo rule (-1)
    let value : String := Code.escape path
    .ok (value ++ "*")
  else
    let value : String := Code.escape rule
    .ok value

end harness.allowlist.sandbox_pattern
