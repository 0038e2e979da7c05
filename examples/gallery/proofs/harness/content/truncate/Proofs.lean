import harness.content.Lemmas
import harness.content.truncate.Model

namespace harness.content.truncate

/-- The result takes at most `limit` bytes, notice included. -/
theorem fits : Claim.fits model := by
  intro text limit notice room
  by_cases short : Code.size text ≤ limit
  · exact ⟨text, if_pos short, short⟩
  by_cases long : Code.size notice > limit
  · exact ⟨_, (if_neg short).trans (if_pos long), clipped_fits notice room⟩
  refine ⟨clipped text (limit - Code.size notice) ++ notice, (if_neg short).trans (if_neg long), ?_⟩
  have := clipped_fits text (limit := limit - Code.size notice) (by omega)
  have : Code.size notice = (Py.utf8 notice).length := rfl
  rw [Py.utf8_append, Py.len_list, List.length_append]
  omega

/-- A cut text is its longest prefix that fits beside the notice, then the notice. -/
theorem keeps_the_longest_start : Claim.keeps_the_longest_start model := by
  intro text limit notice ⟨room, long⟩
  have cut : clipped text (limit - Py.len (Py.utf8 notice)) ≠ text := fun whole => by
    have := clipped_fits text (Int.sub_nonneg_of_le room)
    rw [whole] at this
    simp only [Py.len_list] at this long
    omega
  have longest := clipped_longest _ _ cut
  have starts := List.prefix_iff_eq_take.mp (clipped_prefix text (limit - Py.len (Py.utf8 notice)))
  refine ⟨clipped text (limit - Py.len (Py.utf8 notice)) ++ notice,
    (if_neg (Int.not_le.mpr long)).trans (if_neg (Int.not_lt.mpr room)), ?_⟩
  generalize clipped text _ = kept at longest starts
  have length : Py.len (kept ++ notice) - Py.len notice = Py.len kept := by
    simp only [Py.len_string, String.toList_append, List.length_append]
    omega
  have same : Py.sliceTo text (Py.len kept) = kept :=
    String.toList_inj.mp ((toList_sliceTo text (Int.natCast_nonneg _)).trans starts.symm)
  simp only [length, same, if_true, decide_eq_true_eq, Py.utf8_append, Py.len_list,
    List.length_append] at longest ⊢
  omega

/-- A text that fits is unchanged. -/
theorem leaves_what_fits : Claim.leaves_what_fits model := by
  intro text limit notice
  simp only [model, Code.clip, Code.size]
  try py_simp
  all_goals grind

/-- If even the notice is too long, the result is its start. -/
theorem short_of_room_keeps_the_notice : Claim.short_of_room_keeps_the_notice model := by
  intro text limit notice
  simp only [model, Code.clip, Code.size]
  try py_simp
  all_goals grind

end harness.content.truncate
