import harness.paging.read_page.Model

namespace harness.paging.read_page

/-- The page, and what follows its next offset, are all the lines from the offset on. -/
theorem nothing_skipped : Claim.nothing_skipped model := by
  intro lines offset size
  by_cases bad : offset < 0 ∨ size < 1
  · exact .inr (.inr (.inr (if_pos bad)))
  refine .inl ⟨_, if_neg bad, ?_⟩
  have ahead : ¬offset < 0 ∧ ¬offset + size < 0 ∧ ¬(lines.length : Int) < 0 := by omega
  by_cases more : offset + size < lines.length <;>
    simp [more, ahead, Py.slice, Py.sliceFrom, Py.bound]
  · rw [← List.drop_append_of_le_length (by simp; omega), List.take_append_drop]
  · rw [List.take_of_length_le (by omega)]

/-- A page never has more lines than were asked for. -/
theorem fits : Claim.fits model := by
  intro lines offset size
  simp only [model]
  try py_simp
  all_goals grind

/-- A next offset lies ahead and within the lines, so paging ends. -/
theorem advances : Claim.advances model := by
  intro lines offset size
  simp only [model]
  try py_simp
  all_goals grind

/-- `ValueError` is raised just for a negative offset or a size below one. -/
theorem refuses_only_bad_requests : Claim.refuses_only_bad_requests model := by
  intro lines offset size
  simp only [model]
  try py_simp
  all_goals grind

end harness.paging.read_page
