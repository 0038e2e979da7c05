import LeanProof

namespace harness.transcript.Transcript

inductive Call where
  | append (text : String)
  | delete (message : Int)
  | reload
  deriving DecidableEq, Repr, Inhabited

structure Entry where
  id : Int
  text : String
  deletes : (Option Int)
  deriving DecidableEq, Repr, Inhabited

structure View where
  log : (List Entry)
  messages : (List Entry)
  deriving DecidableEq, Repr, Inhabited

inductive Reply where
  | append (result : Int)
  | delete
  | reload
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Call → Py.Result (Py.Trace Reply View)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- after.log[:len(before.log)] == before.log -/
def Claim.log_only_grows (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    ∀ e ∈ Py.events calls trace, Py.sliceTo e.after.log (Py.len e.before.log) = e.before.log

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- append: all((entry.id != result for entry in before.log)) -/
def Claim.id_is_new (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    ∀ e ∈ Py.events calls trace,
      match e.call with
      | .append text =>
        match e.reply with
        | .ok (.append result) => ∀ entry ∈ e.before.log, entry.id ≠ result
        | _ => False
      | _ => True

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- reload: after.messages == before.messages -/
def Claim.reload_equals_live (f : Sig) : Prop :=
  ∀ (calls : List Call),
    ∀ trace, f calls = .ok trace →
    ∀ e ∈ Py.events calls trace,
      match e.call with
      | .reload =>
        match e.reply with
        | .ok .reload => e.after.messages = e.before.messages
        | _ => False
      | _ => True

end harness.transcript.Transcript
