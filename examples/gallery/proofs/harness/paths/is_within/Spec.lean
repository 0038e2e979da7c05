import LeanProof

namespace harness.paths.is_within

abbrev Sig := String → String → Py.Result Bool

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- holds_its_children; assuming: is_name(name) -/
def Claim.holds_its_children (f : Sig) : Prop :=
  ∀ (root : String) (name : String),
    ¬(name = "" ∨ name = "." ∨ name = "..") ∧ ¬(Py.contains name "/") →
    (∃ result, f root root = .ok result ∧ result) ∧ (∃ result, f root (root ++ "/" ++ name) = .ok result ∧ result)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- excludes_its_siblings; assuming: is_name(name) and is_name(other) and (name != other) -/
def Claim.excludes_its_siblings (f : Sig) : Prop :=
  ∀ (parent : String) (name : String) (other : String),
    ¬(name = "" ∨ name = "." ∨ name = "..") ∧ ¬(Py.contains name "/") ∧ ¬(other = "" ∨ other = "." ∨ other = "..") ∧ ¬(Py.contains other "/") ∧ name ≠ other →
    ∃ result, f (parent ++ "/" ++ name) (parent ++ "/" ++ other) = .ok result ∧ ¬result

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- transitive -/
def Claim.transitive (f : Sig) : Prop :=
  ∀ (outer : String) (inner : String) (path : String),
    ∃ result, f outer path = .ok result ∧ (result ∨ (∃ result, f outer inner = .ok result ∧ ∃ value, (if result then f inner path else .ok false : Py.Result Bool) = .ok value ∧ ¬value))

end harness.paths.is_within
