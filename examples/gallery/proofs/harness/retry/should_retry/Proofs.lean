import harness.retry.should_retry.Model

namespace harness.retry.should_retry

/-- The last attempt is never followed by another. -/
theorem stops : Claim.stops model := by
  intro status attempt max_attempts
  simp only [model]
  try py_simp
  all_goals grind

/-- A status that will not pass by itself is not retried. -/
theorem never_repeats_a_refusal : Claim.never_repeats_a_refusal model := by
  intro status attempt max_attempts
  simp only [model]
  try py_simp
  all_goals grind

/-- A passing failure is retried while attempts are left. -/
theorem rides_out_overload : Claim.rides_out_overload model := by
  intro status attempt max_attempts
  simp only [model]
  try py_simp
  all_goals grind

end harness.retry.should_retry
