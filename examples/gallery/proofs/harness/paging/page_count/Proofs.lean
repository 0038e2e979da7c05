import harness.paging.page_count.Model

namespace harness.paging.page_count

/-- `ValueError` is raised just for a size below one. -/
theorem refuses_empty_pages : Claim.refuses_empty_pages model := by
  intro items size
  by_cases small : size < 1
  · simpa only [model, if_pos small]
  · simp only [model, Py.floorDiv, if_neg small, if_neg (show size ≠ 0 by omega)]
    exact Int.not_lt.mp small

/-- The pages have room for every item. -/
theorem holds_everything : Claim.holds_everything model := by
  intro items size
  simp only [model]
  py_paths
  all_goals grind

/-- One page fewer would not do. -/
theorem no_empty_page : Claim.no_empty_page model := by
  intro items size
  simp only [model]
  py_paths
  all_goals grind

end harness.paging.page_count
