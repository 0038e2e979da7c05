import planted.allowlist.sandbox_pattern.Model

namespace planted.allowlist.sandbox_pattern

theorem bug_never_grants_more : ¬ Claim.never_grants_more model := by
  intro claim
  exact absurd (claim "\\\\" "\\") (by decide +kernel)

end planted.allowlist.sandbox_pattern
