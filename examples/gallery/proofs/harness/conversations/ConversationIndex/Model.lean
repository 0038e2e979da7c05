-- Mirrors src/harness/conversations.py::ConversationIndex
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (b1665303).

import harness.conversations.ConversationIndex.Spec

namespace harness.conversations.ConversationIndex

structure State where
  saved : List String
  drafts : Py.Dict String (List String)

def Code.read (self : State) (name : String) : Py.Result Reply × State :=
  let drafts : Py.Dict String (List String) := Py.Dict.set self.drafts name (self.saved ++ [name])
  (.ok .read, { self with drafts := drafts })

def Code.write (self : State) (name : String) : Py.Result Reply × State :=
  let draft : List String := Option.getD (Py.Dict.get? self.drafts name) []
  let saved : List String :=
    self.saved ++ List.filter (fun (each : String) => decide (each ∉ self.saved)) draft
  (.ok .write, { self with saved := saved })

def init : Py.Result State := .ok { saved := [], drafts := [] }

def step (self : State) : Call → Py.Result Reply × State
  | .read name => Code.read self name
  | .write name => Code.write self name

def view (self : State) : View where
  saved := self.saved

def model : Sig := Py.run init step view

end harness.conversations.ConversationIndex
