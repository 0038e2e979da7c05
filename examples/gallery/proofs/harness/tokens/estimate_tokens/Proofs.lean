import harness.tokens.estimate_tokens.Model

namespace harness.tokens.estimate_tokens

/-- The estimate is a quarter of the bytes, rounded up. -/
theorem rounds_up : Claim.rounds_up model := by
  intro text
  simp only [model, Code.BYTES_PER_TOKEN]
  try py_simp
  all_goals grind

/-- Adding the estimates of two parts never undercounts the whole. -/
theorem parts_cover_the_whole : Claim.parts_cover_the_whole model := by
  intro text second
  simp only [model, Code.BYTES_PER_TOKEN]
  try py_simp
  all_goals grind

end harness.tokens.estimate_tokens
