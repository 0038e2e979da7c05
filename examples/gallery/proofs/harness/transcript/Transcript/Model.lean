-- Mirrors src/harness/transcript.py::Transcript
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (40bc1899).

import harness.transcript.Transcript.Spec

namespace harness.transcript.Transcript

structure State where
  log : List Entry
  messages : List Entry

def Code.append (self : State) (text : String) : Py.Result Reply × State :=
  let entry : Entry := { id := Py.len self.log, text := text, deletes := none }
  let log : List Entry := self.log ++ [entry]
  let messages : List Entry := self.messages ++ [entry]
  (.ok (.append entry.id), { log := log, messages := messages })

def Code.delete (self : State) (message : Int) : Py.Result Reply × State :=
  if ∀ entry ∈ self.messages, entry.id ≠ message then
    (.error .KeyError, self)
  else
    let log : List Entry :=
      self.log ++ ([{ id := Py.len self.log, text := "", deletes := some message }] : List Entry)
    let messages : List Entry := List.filter (fun (entry : Entry) => decide (entry.id ≠ message)) self.messages
    (.ok .delete, { log := log, messages := messages })

def Code.resolve_deletions (log : List Entry) : List Entry :=
  let deleted : Py.Set (Option Int) := Py.Set.ofList (List.map (fun (entry : Entry) => entry.deletes) log)
  List.filter
    (fun (entry : Entry) => decide (entry.deletes = none ∧ some entry.id ∉ deleted))
    log

def Code.reload (self : State) : Py.Result Reply × State :=
  let log : List Entry := self.log
  let messages : List Entry := Code.resolve_deletions log
  (.ok .reload, { self with messages := messages })

def init : Py.Result State := .ok { log := [], messages := [] }

def step (self : State) : Call → Py.Result Reply × State
  | .append text => Code.append self text
  | .delete message => Code.delete self message
  | .reload => Code.reload self

def view (self : State) : View where
  log := self.log
  messages := self.messages

def model : Sig := Py.run init step view

end harness.transcript.Transcript
