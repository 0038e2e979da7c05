import LeanProof

namespace planted.scheduler.Scheduler

inductive Call where
  | cancel (job : Int)
  | fire (job : Int)
  | run_next
  | schedule
  deriving DecidableEq, Repr, Inhabited

structure View where
  deriving DecidableEq, Repr, Inhabited

inductive Reply where
  | cancel (result : Bool)
  | fire
  | run_next (result : (Option Int))
  | schedule (result : Int)
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Call → Py.Result (Py.Trace Reply View)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- scheduler.cancelled_never_runs; known_bug: 'planted: cancel forgets a job whose timer has gone off' -/
def Claim.cancelled_never_runs (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    (let stopped : List Int := (
      List.map
        (fun (call' : (Int × Bool)) => call'.1)
        (List.filter
          (fun (call' : (Int × Bool)) => call'.2)
          (List.filterMap (β := (Int × Bool)) (fun e => match e.call, e.reply with
            | .cancel job, .ok (.cancel result) => some (job, result)
            | _, _ => none) (Py.events calls trace)))); ∀ job ∈ stopped, (let items : List ((Option Int)) := (
      List.filterMap (β := (Option Int)) (fun e => match e.call, e.reply with
        | .run_next, .ok (.run_next result) => some (result)
        | _, _ => none) (Py.events calls trace)); ∀ run ∈ items, run ≠ some job))

end planted.scheduler.Scheduler
