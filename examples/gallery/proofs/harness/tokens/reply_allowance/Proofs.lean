import harness.tokens.reply_allowance.Model

namespace harness.tokens.reply_allowance

theorem fits_the_window : Claim.fits_the_window model := by
  intro window prompt wanted
  simp only [model]
  try py_simp
  all_goals grind

theorem cut_only_by_the_window : Claim.cut_only_by_the_window model := by
  intro window prompt wanted
  simp only [model]
  try py_simp
  all_goals grind

theorem gives_up_only_when_full : Claim.gives_up_only_when_full model := by
  intro window prompt wanted
  simp only [model]
  try py_simp
  all_goals grind

end harness.tokens.reply_allowance
