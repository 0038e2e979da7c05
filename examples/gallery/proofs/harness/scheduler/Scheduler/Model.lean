-- Mirrors src/harness/scheduler.py::Scheduler
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (48db8adc).

import harness.scheduler.Scheduler.Spec

namespace harness.scheduler.Scheduler

structure State where
  count : Int
  live : List Int
  due : List Int

def Code.forget (self : State) (job : Int) : List Int × List Int :=
  let live : List Int := List.filter (fun (each : Int) => decide (each ≠ job)) self.live
  let due : List Int := List.filter (fun (each : Int) => decide (each ≠ job)) self.due
  (live, due)

def Code.cancel (self : State) (job : Int) : Py.Result Reply × State :=
  let was_live : Bool := decide (job ∈ self.live)
  let (live, due) : List Int × List Int := Code.forget self job
  (.ok (.cancel was_live), { self with live := live, due := due })

def Code.fire (self : State) (job : Int) : Py.Result Reply × State :=
  if job ∈ self.live then
    let due : List Int := self.due ++ [job]
    (.ok .fire, { self with due := due })
  else
    (.ok .fire, self)

def Code.run_next (self : State) : Py.Result Reply × State :=
  if self.due = [] then
    (.ok (.run_next none), self)
  else
    Py.tryCall self (Py.get self.due 0) fun (job : Int) =>
    let (live, due) : List Int × List Int := Code.forget self job
    (.ok (.run_next (some job)), { self with live := live, due := due })

def Code.schedule (self : State) : Py.Result Reply × State :=
  let job : Int := self.count
  let count : Int := self.count + 1
  let live : List Int := self.live ++ [job]
  (.ok (.schedule job), { self with count := count, live := live })

def init : Py.Result State :=
  .ok { count := 0, live := [], due := [] }

def step (self : State) : Call → Py.Result Reply × State
  | .cancel job => Code.cancel self job
  | .fire job => Code.fire self job
  | .run_next => Code.run_next self
  | .schedule => Code.schedule self

def view (self : State) : View := {}

def model : Sig := Py.run init step view

end harness.scheduler.Scheduler
