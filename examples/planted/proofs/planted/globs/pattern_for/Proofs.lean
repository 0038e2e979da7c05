import planted.globs.pattern_for.Model

namespace planted.globs.pattern_for

theorem bug_matches_only_its_path : ¬ Claim.matches_only_its_path model := by
  intro claim
  exact absurd (claim "\\a" "a") (by decide +kernel)

end planted.globs.pattern_for
