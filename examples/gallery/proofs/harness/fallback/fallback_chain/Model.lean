-- Mirrors src/harness/fallback.py::fallback_chain
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (035b0036).

import harness.fallback.fallback_chain.Spec

namespace harness.fallback.fallback_chain

def model : Sig := fun model' fallbacks => do
  let chain : List String := [model']
  let unused : Py.Dict String String := fallbacks
  let (_, chain, _) : String × List String × Py.Dict String String ←
    Py.whileLoop
      (fun ((model', chain, unused) : String × List String × Py.Dict String String) => Py.len unused)
      (fun ((model', chain, unused) : String × List String × Py.Dict String String) => do
        if model' ∈ Py.Dict.keys unused then
          let model'' : String ← Py.orRaise (Py.Dict.get? unused model') .KeyError
          let unused : Py.Dict String String := Py.Dict.erase unused model'
          if model'' ∉ chain then
            let chain : List String := chain ++ [model'']
            .ok (.next (model'', chain, unused))
          else
            .ok (.next (model'', chain, unused))
        else
          .ok (.exit (model', chain, unused)))
      (model', chain, unused)
  .ok chain

end harness.fallback.fallback_chain
