-- Mirrors src/harness/queue.py::TaskQueue

import harness.queue.TaskQueue.Spec

namespace harness.queue.TaskQueue

structure Row where
  token : Option Int := none
  freeAt : Int := 0
  answer : Option String := none

/-- The table has the ids from 1 to `count`. Any other id gives a row of defaults. -/
structure State where
  now : Int := Py.clockStart
  count : Int := 0
  tokens : Int := 0
  rows : Int → Row := fun _ => {}

def State.update (s : State) (task : Int) (row : Row) : State :=
  { s with rows := fun id => if id = task then row else s.rows id }

def State.oldestFree (s : State) : Option Int :=
  (Py.range 1 (s.count + 1)).find? fun id => (s.rows id).answer = none ∧ (s.rows id).freeAt ≤ s.now

def step (s : State) : Call → Py.Result Reply × State
  | .add => (.ok (.add (s.count + 1)), { s with count := s.count + 1 })
  | .answer task => (.ok (.answer (s.rows task).answer), s)
  | .claim =>
    match s.oldestFree with
    | none => (.ok (.claim none), s)
    | some task =>
      let held := s.update task { s.rows task with token := some s.tokens, freeAt := s.now + 30 }
      (.ok (.claim (some ⟨task, s.tokens⟩)), { held with tokens := s.tokens + 1 })
  | .finish lease answer =>
    let row := s.rows lease.task
    if row.token = some lease.token ∧ row.answer = none then
      (.ok (.finish true), s.update lease.task { row with answer := some answer })
    else (.ok (.finish false), s)
  | .wait seconds => (.ok .wait, { s with now := s.now + seconds })

def view (s : State) : View := ⟨s.now⟩

def model : Sig := Py.run (.ok {}) step view

end harness.queue.TaskQueue
