import planted.content.truncate.Model

namespace planted.content.truncate

theorem bug_fits : ¬ Claim.fits model := by
  intro claim
  exact absurd (claim "é" 1 "") (by decide +kernel)

end planted.content.truncate
