import harness.allowlist.rule_allows.Model

namespace harness.allowlist.rule_allows

theorem whole_command : Claim.whole_command model := by
  intro rule command
  simp only [model]
  try py_simp
  all_goals grind

theorem start_of_command : Claim.start_of_command model := by
  intro rule command
  simp only [model]
  try py_simp
  all_goals grind

end harness.allowlist.rule_allows
