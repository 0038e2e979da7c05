-- Mirrors src/harness/content.py::clip
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (f4f37f16).

import harness.content.clip.Spec

namespace harness.content.clip

def model : Sig := fun text limit =>
  .ok (Py.ignoring (σ := String) (Py.decodeUtf8 (Py.sliceTo (Py.utf8 text) (max limit 0))))

end harness.content.clip
