-- Mirrors src/planted/content.py::truncate
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (454cd1b0).

import planted.content.truncate.Spec

namespace planted.content.truncate

def model : Sig := fun text limit notice =>
  if Py.len text ≤ limit then
    .ok text
  else if Py.len notice > limit then
    .ok (Py.sliceTo notice limit)
  else
    .ok (Py.sliceTo text (limit - Py.len notice) ++ notice)

end planted.content.truncate
