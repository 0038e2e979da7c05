import LeanProof

namespace harness.permissions.delegate

inductive Access where
  | NONE
  | READ
  | WRITE
  deriving DecidableEq, Repr, Inhabited

structure Grant where
  files : Access
  network : Bool
  tools : (Py.Set String)
  depth : Int
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := Grant → Grant → Py.Result (Option Grant)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or parent.covers(result) -/
def Claim.never_more_than_parent (f : Sig) : Prop :=
  ∀ (parent : Grant) (requested : Grant),
    ∃ result, f parent requested = .ok result ∧ (∀ result', result = some result' → ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) result'.files ≤ ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) parent.files ∧ (parent.network ∨ ¬result'.network) ∧ result'.tools ⊆ parent.tools ∧ result'.depth ≤ parent.depth)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or requested.covers(result) -/
def Claim.never_more_than_asked (f : Sig) : Prop :=
  ∀ (parent : Grant) (requested : Grant),
    ∃ result, f parent requested = .ok result ∧ (∀ result', result = some result' → ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) result'.files ≤ ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) requested.files ∧ (requested.network ∨ ¬result'.network) ∧ result'.tools ⊆ requested.tools ∧ result'.depth ≤ requested.depth)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or (parent.depth > 0 and result.depth < parent.depth) -/
def Claim.nesting_ends (f : Sig) : Prop :=
  ∀ (parent : Grant) (requested : Grant),
    ∃ result, f parent requested = .ok result ∧ (∀ result', result = some result' → parent.depth > 0 ∧ result'.depth < parent.depth)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is not None and result.covers(requested); assuming: parent.covers(requested) and 0 <= requested.depth < parent.depth -/
def Claim.grants_a_modest_request (f : Sig) : Prop :=
  ∀ (parent : Grant) (requested : Grant),
    ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) requested.files ≤ ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) parent.files ∧ (parent.network ∨ ¬requested.network) ∧ requested.tools ⊆ parent.tools ∧ requested.depth ≤ parent.depth ∧ 0 ≤ requested.depth ∧ requested.depth < parent.depth →
    ∃ result, f parent requested = .ok result ∧ (result = none → False) ∧ (∀ result', result = some result' → ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) requested.files ≤ ((fun | .NONE => 0 | .READ => 1 | .WRITE => 2) : Access → Int) result'.files ∧ (result'.network ∨ ¬requested.network) ∧ requested.tools ⊆ result'.tools ∧ requested.depth ≤ result'.depth)

end harness.permissions.delegate
