-- Mirrors src/harness/caching.py::breakpoints
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (8a221bdb).

import harness.caching.breakpoints.Spec

namespace harness.caching.breakpoints

def Code.LOOKBACK : Int := 20

def Code.MOST_BREAKPOINTS : Int := 4

def model : Sig := fun blocks =>
  let marks : List Int := List.map (fun (step : Int) => blocks - 1 - step * Code.LOOKBACK) (Py.range 0 Code.MOST_BREAKPOINTS)
  .ok (List.filter (fun (mark : Int) => decide (mark ≥ 0)) (Py.reverse marks))

end harness.caching.breakpoints
