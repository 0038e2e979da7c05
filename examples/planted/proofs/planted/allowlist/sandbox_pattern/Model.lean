-- Mirrors src/planted/allowlist.py::sandbox_pattern
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (f5a5abae).

import planted.allowlist.sandbox_pattern.Spec

namespace planted.allowlist.sandbox_pattern

def Code.quoted (text : String) : String :=
  Py.join "" (List.map
    (fun (char : String) => (if Py.contains "*?" char then "\\" ++ char else char))
    (Py.chars text))

def model : Sig := fun rule =>
  if Py.endsWith rule "*" then
    let text : String := Py.sliceTo rule (-1)
    let value : String := Code.quoted text
    .ok (value ++ "*")
  else
    let value : String := Code.quoted rule
    .ok value

end planted.allowlist.sandbox_pattern
