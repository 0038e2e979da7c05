import LeanProof

namespace toolbox.permissions.merge

inductive Access where
  | NONE
  | READ
  | WRITE
  deriving DecidableEq, Repr, Inhabited

structure Permissions where
  files : Access
  network : Bool
  tools : Py.Set String
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := Permissions → Permissions → Py.Result Permissions

def Access.rank : Access → Nat
  | .NONE => 0
  | .READ => 1
  | .WRITE => 2

/-- All that `a` allows, `b` allows. -/
def Within (a b : Permissions) : Prop :=
  a.files.rank ≤ b.files.rank ∧ (a.network → b.network) ∧ ∀ tool ∈ a.tools, tool ∈ b.tools

/-- The child gets no more than either side allows. -/
def Claim.never_more (f : Sig) : Prop :=
  ∀ parent requested, ∃ r, f parent requested = .ok r ∧ Within r parent ∧ Within r requested

/-- Whatever is within both sides is within the result. -/
def Claim.nothing_withheld (f : Sig) : Prop :=
  ∀ parent requested other, Within other parent → Within other requested →
    ∃ r, f parent requested = .ok r ∧ Within other r

end toolbox.permissions.merge
