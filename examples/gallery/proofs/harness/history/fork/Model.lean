-- Mirrors src/harness/history.py::fork
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (6d5408b3).

import harness.history.fork.Spec

namespace harness.history.fork

def model : Sig := fun parent at' =>
  let outcome : Py.Step (List Entry) (List Entry) :=
    Py.forEach
      (fun (log : List Entry) (entry : Entry) =>
        let log : List Entry := log ++ [entry]
        if entry.id = at' then .exit log else .next log)
      [] parent
  match outcome with
  | .next log => .error .KeyError
  | .exit value => .ok value

end harness.history.fork
