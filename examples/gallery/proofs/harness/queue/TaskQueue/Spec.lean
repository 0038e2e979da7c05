import LeanProof

namespace harness.queue.TaskQueue

/-- Tokens are numbered in the order that the queue gives them out. -/
structure Lease where
  task : Int
  token : Int
  deriving DecidableEq, Repr, Inhabited

inductive Call where
  | add
  | answer (task : Int)
  | claim
  | finish (lease : Lease) (answer : String)
  | wait (seconds : Nat)

inductive Reply where
  | add (result : Int)
  | answer (result : Option String)
  | claim (result : Option Lease)
  | finish (result : Bool)
  | wait

structure View where
  now : Int

abbrev Sig := List Call → Py.Result (Py.Trace Reply View)

abbrev Event := Py.Event Call Reply View

/-- The lease that a successful `claim` gave. -/
def granted (event : Event) : Option Lease :=
  match event.reply with
  | .ok (.claim lease) => lease
  | _ => none

/-- The lease with which a `finish` succeeded. -/
def wroteWith (event : Event) : Option Lease :=
  match event.call, event.reply with
  | .finish lease _, .ok (.finish true) => some lease
  | _, _ => none

/-- Two claims of one task are at least 30 seconds apart. -/
def Claim.one_holder (f : Sig) : Prop :=
  ∀ calls trace last lease, f calls = .ok trace →
    (Py.events calls trace).getLast? = some last → granted last = some lease →
      ∀ earlier ∈ (Py.events calls trace).dropLast, ∀ other, granted earlier = some other →
        other.task = lease.task → earlier.after.now + 30 ≤ last.after.now

/-- `finish` succeeds only with the token of the task's latest claim. -/
def Claim.stale_worker_never_writes (f : Sig) : Prop :=
  ∀ calls trace last lease, f calls = .ok trace →
    (Py.events calls trace).getLast? = some last → wroteWith last = some lease →
      ((Py.events calls trace).dropLast.filterMap granted).reverse.find? (·.task = lease.task) =
        some lease

/-- After `finish` has succeeded for a task, no `claim` or `finish` of it does. -/
def Claim.finished_once (f : Sig) : Prop :=
  ∀ calls trace last lease, f calls = .ok trace →
    (Py.events calls trace).getLast? = some last → (granted last).or (wroteWith last) = some lease →
      ∀ earlier ∈ (Py.events calls trace).dropLast, ∀ other, wroteWith earlier = some other →
        other.task ≠ lease.task

end harness.queue.TaskQueue
