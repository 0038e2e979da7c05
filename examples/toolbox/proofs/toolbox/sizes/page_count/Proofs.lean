import toolbox.sizes.page_count.Model

namespace toolbox.sizes.page_count

theorem just_enough : Claim.just_enough model := by
  intro items perPage positive
  refine ⟨_, if_neg (by omega), ?_⟩
  rw [Int.fdiv_eq_ediv_of_nonneg _ (by omega)]
  have := Int.ediv_mul_le (-items) (Int.ne_of_gt positive)
  have := Int.lt_ediv_add_one_mul_self (-items) positive
  grind

theorem refuses_empty_pages : Claim.refuses_empty_pages model :=
  fun _ _ small => if_pos small

end toolbox.sizes.page_count
