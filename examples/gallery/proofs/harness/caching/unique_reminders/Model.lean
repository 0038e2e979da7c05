-- Mirrors src/harness/caching.py::unique_reminders
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (558a35da).

import harness.caching.unique_reminders.Spec

namespace harness.caching.unique_reminders

def model : Sig := fun reminders => .ok (Py.Dict.keys (Py.Dict.ofList (List.map (Prod.mk · ()) reminders)))

end harness.caching.unique_reminders
