-- Mirrors src/harness/caching.py::deduplicate
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (053f4c4d).

import harness.caching.deduplicate.Spec

namespace harness.caching.deduplicate

def model : Sig := fun outputs shortest => do
  let (blocks, first_seen) : List Block × Py.Dict String Int ←
    List.foldlM
      (fun ((blocks, first_seen) : List Block × Py.Dict String Int) (output : String) => do
        if output ∈ Py.Dict.keys first_seen then
          let item : Int ← Py.Dict.get first_seen output
          let blocks : List Block := blocks ++ ([{ text := "", same_as := some item }] : List Block)
          .ok (blocks, first_seen)
        else
          let first_seen : Py.Dict String Int := if Py.len output ≥ shortest then Py.Dict.set first_seen output (Py.len blocks) else first_seen
          let blocks : List Block := blocks ++ ([{ text := output, same_as := none }] : List Block)
          .ok (blocks, first_seen))
      ([], []) outputs
  .ok blocks

end harness.caching.deduplicate
