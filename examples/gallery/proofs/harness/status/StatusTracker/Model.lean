-- Mirrors src/harness/status.py::StatusTracker
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (50eadd50).

import harness.status.StatusTracker.Spec

namespace harness.status.StatusTracker

structure State where
  attempt : Int
  status : Status

def Code.Status_value : Status → Int
  | .QUEUED => 0
  | .RUNNING => 1
  | .FAILED => 2
  | .DONE => 3

def Code.report (self : State) (attempt : Int) (status : Status) : Py.Result Reply × State :=
  if attempt > self.attempt then
    (.ok .report, { attempt := attempt, status := status })
  else if attempt = self.attempt ∧ Code.Status_value status > Code.Status_value self.status then
    (.ok .report, { self with status := status })
  else
    (.ok .report, self)

def init : Py.Result State := .ok { attempt := 0, status := Status.QUEUED }

def step (self : State) : Call → Py.Result Reply × State
  | .report attempt status => Code.report self attempt status

def view (self : State) : View where
  attempt := self.attempt
  status := self.status

def model : Sig := Py.run init step view

end harness.status.StatusTracker
