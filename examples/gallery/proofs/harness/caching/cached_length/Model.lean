-- Mirrors src/harness/caching.py::cached_length
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (e8115d04).

import harness.caching.cached_length.Spec

namespace harness.caching.cached_length

def model : Sig := fun previous current =>
  let shared : Int := 0
  let shared : Int :=
    let outcome : Py.Step Int (Int × String × String) :=
      Py.forEach
        (fun (shared : Int) (x : String × String) =>
          let old : String := x.1
          let new : String := x.2
          if old ≠ new then
            .exit (shared, old, new)
          else
            let shared : Int := shared + 1
            .next shared)
        shared (List.zip previous current)
    match outcome with
    | .next shared => shared
    | .exit (shared, _, _) => shared
  .ok shared

end harness.caching.cached_length
