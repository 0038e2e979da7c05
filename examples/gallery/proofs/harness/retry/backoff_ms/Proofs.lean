import harness.retry.backoff_ms.Model

namespace harness.retry.backoff_ms

/-- The delay is the base times a power of two, up to the cap. -/
theorem model_eq (attempt base cap : Int) :
    model attempt base cap = .ok (min (base * (2 ^ min attempt.toNat 32 : Nat)) cap) := by
  have doublings : (min (max attempt 0) 32).toNat = min attempt.toNat 32 := by omega
  simp only [model, Code.MOST_DOUBLINGS, Py.shiftLeft, doublings]
  rw [if_neg (by omega)]
  split <;> simp [*, bind, Except.bind]

/-- Each delay is twice the last, up to the cap. -/
theorem doubles : Claim.doubles model := by
  intro attempt base cap h
  refine ⟨_, model_eq .., _, model_eq .., ?_⟩
  rw [show min (attempt + 1).toNat 32 = min attempt.toNat 32 + 1 by omega, Nat.pow_succ,
    Int.natCast_mul, ← Int.mul_assoc]
  omega

/-- A later attempt waits at least as long. -/
theorem never_shrinks : Claim.never_shrinks model := by
  intro attempt later base cap h
  have grows : 2 ^ min attempt.toNat 32 ≤ 2 ^ min later.toNat 32 :=
    Nat.pow_le_pow_right (by decide) (by omega)
  have := Int.mul_le_mul_of_nonneg_left (Int.ofNat_le.mpr grows) h.2
  exact ⟨_, model_eq .., _, model_eq .., by omega⟩

/-- The delay lies between the base and the cap. -/
theorem capped : Claim.capped model := by
  intro attempt base_ms cap_ms
  simp only [model, Code.MOST_DOUBLINGS]
  py_paths
  all_goals (open Py.Products in grind)

/-- The first delay is the base, unless the cap is lower. -/
theorem starts_at_the_base : Claim.starts_at_the_base model := by
  intro attempt base_ms cap_ms
  simp only [model, Code.MOST_DOUBLINGS]
  py_paths
  all_goals grind

end harness.retry.backoff_ms
