import LeanProof

namespace harness.tail.TailBuffer

inductive Call where
  | write (chunk : String)
  deriving DecidableEq, Repr, Inhabited

structure View where
  dropped : Int
  limit : Int
  text : String
  deriving DecidableEq, Repr, Inhabited

inductive Reply where
  | write
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := Int → List Call → Py.Result (Py.Trace Reply View)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(self.text) <= self.limit -/
def Claim.bounded (f : Sig) : Prop :=
  ∀ (limit : Int) (calls : List Call),
    ∀ trace, f limit calls = .ok trace →
    ∀ self ∈ Py.views trace, Py.len self.text ≤ self.limit

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- self.dropped == 0 or len(self.text) == self.limit -/
def Claim.drops_only_when_full (f : Sig) : Prop :=
  ∀ (limit : Int) (calls : List Call),
    ∀ trace, f limit calls = .ok trace →
    ∀ self ∈ Py.views trace, self.dropped = 0 ∨ Py.len self.text = self.limit

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- before.dropped <= after.dropped -/
def Claim.dropped_never_falls (f : Sig) : Prop :=
  ∀ (limit : Int) (calls : List Call),
    ∀ trace, f limit calls = .ok trace →
    ∀ e ∈ Py.events calls trace, e.before.dropped ≤ e.after.dropped

/-- text is all that was written, without its first `dropped` characters -/
def Claim.is_the_tail (f : Sig) : Prop :=
  ∀ limit calls trace, f limit calls = .ok trace →
    let written := (Py.events calls trace).flatMap fun e => match e.call with | .write chunk => chunk.toList
    (Py.lastView trace).text.toList = written.drop (Py.lastView trace).dropped.toNat

end harness.tail.TailBuffer
