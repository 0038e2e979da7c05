import harness.permissions.delegate.Model

namespace harness.permissions.delegate

theorem never_more_than_parent : Claim.never_more_than_parent model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

theorem never_more_than_asked : Claim.never_more_than_asked model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

theorem nesting_ends : Claim.nesting_ends model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

theorem grants_a_modest_request : Claim.grants_a_modest_request model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

end harness.permissions.delegate
