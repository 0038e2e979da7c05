import LeanProof.Types

/-!
Objects with state. A class is modelled by an initial state, a `step` and a `view`, and is compared
with the real one as a function from a list of calls to a `Trace`.
-/

namespace Py

variable {State Call Reply View : Type}

/-- The view of the new object, then for each call its outcome and the view that it left. -/
abbrev Trace (Reply View : Type) := View × List (Result Reply × View)

/-- One call, with the views around it. -/
structure Event (Call Reply View : Type) where
  before : View
  call : Call
  reply : Result Reply
  after : View

/-- What a clock shows, in seconds, when the object is made. -/
def clockStart : Int := 1000000000

/-- Go on with what `action` gives. If it raises, so does the call, which leaves `self`. -/
def tryCall {σ α β : Type} (self : σ) (action : Result α) (rest : α → Result β × σ) :
    Result β × σ :=
  match action with
  | .ok value => rest value
  | .error error => (.error error, self)

def steps (step : State → Call → Result Reply × State) (view : State → View) :
    State → List Call → List (Result Reply × View)
  | _, [] => []
  | state, call :: rest =>
    let done := step state call
    (done.1, view done.2) :: steps step view done.2 rest

/-- Make an object and call it. A call that raises leaves a state too, and the next call goes on. -/
def run (init : Result State) (step : State → Call → Result Reply × State) (view : State → View)
    (calls : List Call) : Result (Trace Reply View) :=
  match init with
  | .ok state => .ok (view state, steps step view state calls)
  | .error error => .error error

/-- The state that the calls lead to. -/
def stateAfter (step : State → Call → Result Reply × State) (state : State) (calls : List Call) :
    State :=
  calls.foldl (fun state call => (step state call).2) state

/-- Every view that the object has shown. -/
def views (trace : Trace Reply View) : List View := trace.1 :: trace.2.map (·.2)

/-- The view after the last call. -/
def lastView (trace : Trace Reply View) : View := trace.2.foldl (fun _ done => done.2) trace.1

/-- The history: each call with what came of it. -/
def events : List Call → Trace Reply View → List (Event Call Reply View)
  | call :: calls, (before, (reply, after) :: rest) =>
    ⟨before, call, reply, after⟩ :: events calls (after, rest)
  | _, _ => []

/-- Each way to take the next call of one thread, with the threads that it leaves. -/
def picks : List (List Call) → List (Call × List (List Call))
  | [] => []
  | [] :: others => picks others
  | (call :: rest) :: others =>
    (call, rest :: others) :: (picks others).map fun pick => (pick.1, (call :: rest) :: pick.2)

/--
Merge threads, each in its own order. Each number of the schedule says which of the unfinished
threads goes next. When the schedule ends, they finish one after another.
-/
def interleave : List Nat → List (List Call) → List Call
  | [], threads => threads.flatten
  | choice :: schedule, threads =>
    match (picks threads)[choice % (picks threads).length]? with
    | some (call, left) => call :: interleave schedule left
    | none => []

/-- The calls in another order. Each number of the schedule says which of those left goes next. -/
def shuffle (schedule : List Nat) (calls : List Call) : List Call :=
  interleave schedule (calls.map ([·]))

/-- Every interleaving of threads that hold up to this many calls. -/
def interleavings : Nat → List (List Call) → List (List Call)
  | 0, _ => [[]]
  | count + 1, threads =>
    match picks threads with
    | [] => [[]]
    | found => found.flatMap fun pick => (interleavings count pick.2).map (pick.1 :: ·)

end Py
