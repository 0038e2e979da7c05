import LeanProof

namespace toolbox.paths.normalise

abbrev Sig := String → Py.Result (List String)

/-- A name that leads one level down. -/
def Plain (name : List Char) : Prop := name ≠ [] ∧ name ≠ ['.'] ∧ name ≠ ['.', '.'] ∧ '/' ∉ name

/-- No segment can leave the root. -/
def Claim.stays_under_root (f : Sig) : Prop :=
  ∀ path, ∃ r, f path = .ok r ∧ ∀ segment ∈ r, Plain segment.toList

/-- The result, joined by slashes, is already normal. -/
def Claim.idempotent (f : Sig) : Prop :=
  ∀ path r, f path = .ok r → f (String.ofList (['/'].intercalate (r.map String.toList))) = .ok r

end toolbox.paths.normalise
