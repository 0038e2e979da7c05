import harness.permissions.delegate.Model

namespace harness.permissions.delegate

/-- The parent's grant covers the child's. -/
theorem never_more_than_parent : Claim.never_more_than_parent model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

/-- The request covers the child's grant. -/
theorem never_more_than_asked : Claim.never_more_than_asked model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

/-- A child's depth is below its parent's, and at zero there is no child. -/
theorem nesting_ends : Claim.nesting_ends model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

/-- A request within the parent's grant is met in full. -/
theorem grants_a_modest_request : Claim.grants_a_modest_request model := by
  intro parent requested
  simp only [model]
  try py_simp
  all_goals grind [Code.Access_value]

end harness.permissions.delegate
