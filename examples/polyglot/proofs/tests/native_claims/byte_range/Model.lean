-- Mirrors tests/native_claims.py::byte_range
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (61363dc2).

import tests.native_claims.byte_range.Spec

namespace tests.native_claims.byte_range

def model : Sig := fun size offset length => if offset > size then .error .ValueError else .ok (offset, min (offset + length) size)

end tests.native_claims.byte_range
