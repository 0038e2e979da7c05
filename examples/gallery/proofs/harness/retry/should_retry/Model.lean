-- Mirrors src/harness/retry.py::should_retry
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (e1d612c0).

import harness.retry.should_retry.Spec

namespace harness.retry.should_retry

def model : Sig := fun status attempt max_attempts =>
  let is_passing : Bool := decide (status = 408 ∨ status = 429 ∨ status ≥ 500)
  .ok (decide (is_passing ∧ attempt + 1 < max_attempts))

end harness.retry.should_retry
