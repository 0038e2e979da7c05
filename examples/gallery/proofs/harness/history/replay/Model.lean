-- Mirrors src/harness/history.py::replay
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (b6141e3b).

import harness.history.replay.Spec

namespace harness.history.replay

def model : Sig := fun snapshot log =>
  let settings : Py.Dict String String := snapshot
  let settings : Py.Dict String String :=
    List.foldl
      (fun (settings : Py.Dict String String) (change : Change) =>
        match change.value with
        | none => Py.Dict.erase settings change.key
        | some value => Py.Dict.set settings change.key value)
      settings log
  .ok settings

end harness.history.replay
