-- Mirrors src/harness/globs.py::escape
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (07528cbf).

import harness.globs.escape.Spec

namespace harness.globs.escape

def Code.SPECIAL : String := "*?\\"

def model : Sig := fun path =>
  .ok (Py.join "" (List.map
    (fun (char : String) => (if Py.contains Code.SPECIAL char then "\\" ++ char else char))
    (Py.chars path)))

end harness.globs.escape
