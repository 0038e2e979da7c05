import toolbox.sizes.backoff.Model

namespace toolbox.sizes.backoff

theorem factor_grows {early late : Int} (h : early ≤ late) : factor early ≤ factor late :=
  Nat.pow_le_pow_right (by decide) (by omega)

theorem capped : Claim.capped model := by
  intro attempt base cap positive _
  have := Int.mul_nonneg positive (Int.natCast_nonneg (factor attempt))
  exact ⟨_, rfl, by omega, by omega⟩

theorem never_shrinks : Claim.never_shrinks model := by
  rintro early late base cap _ _ positive later ⟨⟩ ⟨⟩
  have := Int.mul_le_mul_of_nonneg_left (Int.ofNat_le.mpr (factor_grows later)) positive
  omega

end toolbox.sizes.backoff
