import LeanProof

namespace planted.conversations.ConversationIndex

inductive Call where
  | read (name : String)
  | write (name : String)
  deriving DecidableEq, Repr, Inhabited

structure View where
  saved : (List String)
  deriving DecidableEq, Repr, Inhabited

inductive Reply where
  | read
  | write
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List Call → Py.Result (Py.Trace Reply View)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- none_lost; known_bug: 'planted: the last write wins'; interleaving: [START, START] -/
def Claim.none_lost (f : Sig) : Prop :=
  ∀ (name_1 : String) (name_2 : String) (schedule : List Nat),
    ∀ trace, f (Py.interleave schedule [[.read name_1, .write name_1], [.read name_2, .write name_2]]) = .ok trace →
    ∀ each ∈ ([name_1, name_2] : List String), each ∈ (Py.lastView trace).saved

end planted.conversations.ConversationIndex
