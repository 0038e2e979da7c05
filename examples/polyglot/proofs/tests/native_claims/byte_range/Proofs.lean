import tests.native_claims.byte_range.Model

namespace tests.native_claims.byte_range

theorem within_file : Claim.within_file model := by
  intro size offset length
  simp only [model]
  try py_simp
  all_goals grind

theorem whole_request : Claim.whole_request model := by
  intro size offset length
  simp only [model]
  try py_simp
  all_goals grind

end tests.native_claims.byte_range
