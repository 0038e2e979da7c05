-- Mirrors src/harness/tokens.py::fit_to_budget
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (cf693b97).

import harness.tokens.fit_to_budget.Spec

namespace harness.tokens.fit_to_budget

def model : Sig := fun history budget =>
  let (_, kept) : Int × List Message :=
    let outcome : Py.Step (Int × List Message) (Int × List Message × Message) :=
      Py.forEach
        (fun ((budget, kept) : Int × List Message) (message : Message) =>
          if message.tokens > budget then
            .exit (budget, kept, message)
          else
            let budget : Int := budget - message.tokens
            let kept : List Message := kept ++ [message]
            .next (budget, kept))
        (budget, []) (Py.reverse history)
    match outcome with
    | .next (budget, kept) => (budget, kept)
    | .exit (budget, kept, _) => (budget, kept)
  .ok (Py.reverse kept)

end harness.tokens.fit_to_budget
