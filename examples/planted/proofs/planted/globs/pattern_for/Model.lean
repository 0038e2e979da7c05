-- Mirrors src/planted/globs.py::pattern_for
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (b3e672b3).

import planted.globs.pattern_for.Spec

namespace planted.globs.pattern_for

def model : Sig := fun path => .ok path

end planted.globs.pattern_for
