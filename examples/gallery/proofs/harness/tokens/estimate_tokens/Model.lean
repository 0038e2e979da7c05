-- Mirrors src/harness/tokens.py::estimate_tokens
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (2302b366).

import harness.tokens.estimate_tokens.Spec

namespace harness.tokens.estimate_tokens

def Code.BYTES_PER_TOKEN : Int := 4

def model : Sig := fun text => .ok ((Py.len (Py.utf8 text) + Code.BYTES_PER_TOKEN - 1) / Code.BYTES_PER_TOKEN)

end harness.tokens.estimate_tokens
