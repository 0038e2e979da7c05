-- Mirrors src/harness/paging.py::page_count
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (9112ac9d).

import harness.paging.page_count.Spec

namespace harness.paging.page_count

def model : Sig := fun items size => do
  if size < 1 then
    .error .ValueError
  else
    let quotient : Int ← Py.floorDiv (-items) size
    .ok (-quotient)

end harness.paging.page_count
