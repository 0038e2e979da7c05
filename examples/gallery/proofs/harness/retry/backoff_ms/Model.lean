-- Mirrors src/harness/retry.py::backoff_ms
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (ad771800).

import harness.retry.backoff_ms.Spec

namespace harness.retry.backoff_ms

def Code.MOST_DOUBLINGS : Int := 32

def model : Sig := fun attempt base_ms cap_ms => do
  let doublings : Int := min (max attempt 0) Code.MOST_DOUBLINGS
  let value : Int ← Py.shiftLeft base_ms doublings
  .ok (min value cap_ms)

end harness.retry.backoff_ms
