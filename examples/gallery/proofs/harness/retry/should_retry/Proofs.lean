import harness.retry.should_retry.Model

namespace harness.retry.should_retry

theorem stops : Claim.stops model := by
  intro status attempt max_attempts
  simp only [model]
  try py_simp
  all_goals grind

theorem never_repeats_a_refusal : Claim.never_repeats_a_refusal model := by
  intro status attempt max_attempts
  simp only [model]
  try py_simp
  all_goals grind

theorem rides_out_overload : Claim.rides_out_overload model := by
  intro status attempt max_attempts
  simp only [model]
  try py_simp
  all_goals grind

end harness.retry.should_retry
