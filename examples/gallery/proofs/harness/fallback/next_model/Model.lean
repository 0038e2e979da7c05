-- Mirrors src/harness/fallback.py::next_model
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (2423bb3a).

import harness.fallback.next_model.Spec

namespace harness.fallback.next_model

def model : Sig := fun chain failed =>
  .ok (List.findSome? (fun (model' : String) => List.head? (if model' ∉ failed then [model'] else [] : List String)) chain)

end harness.fallback.next_model
