-- Mirrors src/harness/tail.py::TailBuffer
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (06ac63b8).

import harness.tail.TailBuffer.Spec

namespace harness.tail.TailBuffer

structure State where
  limit : Int
  text : String
  dropped : Int

def Code.write (self : State) (chunk : String) : Py.Result Reply × State :=
  let text : String := self.text ++ chunk
  let excess : Int := max (Py.len text - self.limit) 0
  let text : String := Py.sliceFrom text excess
  let dropped : Int := self.dropped + excess
  (.ok .write, { self with text := text, dropped := dropped })

def init (limit : Int) : Py.Result State :=
  if limit < 0 then
    .error .ValueError
  else
    .ok { limit := limit, text := "", dropped := 0 }

def step (self : State) : Call → Py.Result Reply × State
  | .write chunk => Code.write self chunk

def view (self : State) : View where
  dropped := self.dropped
  limit := self.limit
  text := self.text

def model : Sig := fun limit => Py.run (init limit) step view

end harness.tail.TailBuffer
