-- Mirrors src/harness/history.py::resolve_deletions
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (1ae7b0ca).

import harness.history.resolve_deletions.Spec

namespace harness.history.resolve_deletions

def model : Sig := fun log =>
  let deleted : Py.Set (Option Int) := Py.Set.ofList (List.map (fun (entry : Entry) => entry.deletes) log)
  .ok (List.filter
    (fun (entry : Entry) => decide (entry.deletes = none ∧ some entry.id ∉ deleted))
    log)

end harness.history.resolve_deletions
