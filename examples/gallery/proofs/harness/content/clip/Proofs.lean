import harness.content.Lemmas
import harness.content.clip.Model

namespace harness.content.clip

/-- One more character would not fit. -/
theorem longest : Claim.longest model := fun text limit =>
  ⟨clipped text limit, rfl, Decidable.or_iff_not_imp_left.mpr (clipped_longest text limit)⟩

/-- The result takes at most `limit` bytes. -/
theorem fits : Claim.fits model := by
  intro text limit
  simp only [model]
  try py_simp
  all_goals grind

/-- The result is a prefix of the text. -/
theorem whole_characters : Claim.whole_characters model := by
  intro text limit
  simp only [model]
  try py_simp
  all_goals grind

end harness.content.clip
