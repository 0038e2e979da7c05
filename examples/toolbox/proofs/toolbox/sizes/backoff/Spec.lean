import LeanProof

namespace toolbox.sizes.backoff

abbrev Sig := Int → Int → Int → Py.Result Int

/-- The delay is never negative and never above the cap. -/
def Claim.capped (f : Sig) : Prop :=
  ∀ attempt base cap, 0 ≤ base → 0 ≤ cap → ∃ r, f attempt base cap = .ok r ∧ 0 ≤ r ∧ r ≤ cap

/-- A later attempt waits at least as long. -/
def Claim.never_shrinks (f : Sig) : Prop :=
  ∀ early late base cap a b, 0 ≤ base → early ≤ late →
    f early base cap = .ok a → f late base cap = .ok b → a ≤ b

end toolbox.sizes.backoff
