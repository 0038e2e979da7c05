-- Mirrors src/toolbox/history.py::deduplicate

import toolbox.history.deduplicate.Spec

namespace toolbox.history.deduplicate

def add (kept : List String) (message : String) : List String :=
  if message ∈ kept then kept else kept ++ [message]

def model : Sig := fun messages => .ok (messages.foldl add [])

end toolbox.history.deduplicate
