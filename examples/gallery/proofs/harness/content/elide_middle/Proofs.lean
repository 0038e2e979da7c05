import harness.content.elide_middle.Model

namespace harness.content.elide_middle

/-- The first lines stand before the marker, and the last ones after it. -/
theorem shows_both_ends : Claim.shows_both_ends model := by
  intro lines limit ⟨room, long⟩
  refine ⟨_, if_neg (Int.not_le.mpr long), decide_eq_true ?_⟩
  rw [Py.len_list] at long
  rw [show max (limit - 1) 0 = limit - 1 by omega, show limit - 1 - (limit - 1) / 2 = limit / 2 by omega,
    Py.sliceTo_eq_take lines (by omega), Py.sliceTo_eq_take _ (by omega),
    Py.sliceFrom_eq_drop (_ ++ _) (by omega)]
  constructor
  · rw [List.append_assoc, List.take_left' (by rw [List.length_take]; omega)]
  · exact List.drop_left' (by rw [List.length_append, List.length_take, List.length_singleton]; omega)

/-- The result is the lines shown and one more. -/
theorem length_elided (lines : List String) (line : String) {shown : Int}
    (h : 0 ≤ shown ∧ shown ≤ lines.length) :
    Py.len (Py.sliceTo lines (shown - shown / 2) ++ [line] ++
      Py.sliceFrom lines (Py.len lines - shown / 2)) = shown + 1 := by
  rw [Py.len_list lines, Py.sliceTo_eq_take _ (by omega), Py.sliceFrom_eq_drop _ (by omega)]
  simp only [Py.len_list, List.length_append, List.length_take, List.length_drop,
    List.length_singleton]
  omega

/-- The result has at most `limit` lines, the marker included. -/
theorem fits : Claim.fits model := by
  intro lines limit room
  by_cases short : Py.len lines ≤ limit
  · exact ⟨lines, if_pos short, short⟩
  refine ⟨_, if_neg short, ?_⟩
  rw [length_elided _ _ (by rw [Py.len_list] at short; omega)]
  omega

/-- The marker gives the true number of missing lines. -/
theorem counts_what_is_missing : Claim.counts_what_is_missing model := by
  intro lines limit long
  refine ⟨_, if_neg (Int.not_le.mpr long), ?_⟩
  rw [length_elided _ _ (by rw [Py.len_list] at long; omega), Int.add_sub_cancel]
  exact List.mem_append_left _ List.mem_concat_self

/-- Lines that fit are unchanged. -/
theorem leaves_what_fits : Claim.leaves_what_fits model := by
  intro lines limit
  simp only [model, Code.omission]
  try py_simp
  all_goals grind

end harness.content.elide_middle
