-- Mirrors src/harness/history.py::complete_records
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (dcc42edb).

import harness.history.complete_records.Spec

namespace harness.history.complete_records

def model : Sig := fun data => .ok (Py.sliceTo (Py.split data "\u000a") (-1))

end harness.history.complete_records
