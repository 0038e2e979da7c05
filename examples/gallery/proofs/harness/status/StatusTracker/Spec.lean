import LeanProof

namespace harness.status.StatusTracker

inductive Status where
  | QUEUED
  | RUNNING
  | FAILED
  | DONE
  deriving DecidableEq, Repr, Inhabited

inductive Call where
  | report (attempt : Int) (status : Status)
  deriving DecidableEq, Repr, Inhabited

structure View where
  attempt : Int
  status : Status
  deriving DecidableEq, Repr, Inhabited

inductive Reply where
  | report
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Call → Py.Result (Py.Trace Reply View)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- one == other; permuting: ['report'] -/
def Claim.any_order (f : Sig) : Prop :=
  ∀ (calls : List Call) (schedule : List Nat),
    ∀ trace, f calls = .ok trace →
    ∀ again, f (Py.shuffle schedule calls) = .ok again →
    (Py.lastView trace) = (Py.lastView again)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- before.attempt <= after.attempt -/
def Claim.attempt_never_falls (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    ∀ e ∈ Py.events calls trace, e.before.attempt ≤ e.after.attempt

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- before.attempt < after.attempt or before.status <= after.status -/
def Claim.never_goes_back (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    ∀ e ∈ Py.events calls trace,
      e.before.attempt < e.after.attempt ∨ ((fun | .QUEUED => 0 | .RUNNING => 1 | .FAILED => 2 | .DONE => 3) : Status → Int) e.before.status ≤ ((fun | .QUEUED => 0 | .RUNNING => 1 | .FAILED => 2 | .DONE => 3) : Status → Int) e.after.status

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- report: after.attempt == attempt and after.status == status; assuming: before.attempt < attempt -/
def Claim.a_later_attempt_wins (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    ∀ e ∈ Py.events calls trace,
      match e.call with
      | .report attempt status =>
        e.before.attempt < attempt →
          match e.reply with
          | .ok .report => e.after.attempt = attempt ∧ e.after.status = status
          | _ => False

end harness.status.StatusTracker
