import harness.tokens.reply_allowance.Model

namespace harness.tokens.reply_allowance

/-- An allowance is positive, and fits in the window beside the prompt. -/
theorem fits_the_window : Claim.fits_the_window model := by
  intro window prompt wanted
  simp only [model]
  try py_simp
  all_goals grind

/-- The allowance is what was wanted, or else all that is left. -/
theorem cut_only_by_the_window : Claim.cut_only_by_the_window model := by
  intro window prompt wanted
  simp only [model]
  try py_simp
  all_goals grind

/-- There is no allowance just when the prompt fills the window. -/
theorem gives_up_only_when_full : Claim.gives_up_only_when_full model := by
  intro window prompt wanted
  simp only [model]
  try py_simp
  all_goals grind

end harness.tokens.reply_allowance
