import harness.caching.breakpoints.Model

namespace harness.caching.breakpoints

def marks (blocks : Int) : List Int :=
  [blocks - 1 - 60, blocks - 1 - 40, blocks - 1 - 20, blocks - 1 - 0].filter (· ≥ 0)

/-- The marks are four fixed distances from the end. -/
theorem model_eq (blocks : Int) : model blocks = .ok (marks blocks) := rfl

/-- Those before the first block are left out. -/
theorem mem_marks {blocks mark : Int} : mark ∈ marks blocks ↔ (mark = blocks - 1 - 60 ∨
    mark = blocks - 1 - 40 ∨ mark = blocks - 1 - 20 ∨ mark = blocks - 1) ∧ 0 ≤ mark := by
  simp [marks]

/-- The last mark is on the last block. -/
theorem last_mark {blocks : Int} (some : 1 ≤ blocks) : Py.get (marks blocks) (-1) = .ok (blocks - 1) := by
  rw [marks, show ∀ a b c d : Int, [a, b, c, d] = [a, b, c] ++ [d] from fun _ _ _ _ => rfl,
    List.filter_append, List.filter_cons_of_pos (l := []) (by simpa), Int.sub_zero]
  exact Py.get_last ..

/-- There are never more marks than the provider allows. -/
theorem within_the_limit : Claim.within_the_limit model := fun blocks =>
  ⟨_, model_eq blocks, Int.ofNat_le.mpr (List.length_filter_le ..)⟩

/-- Each mark is the position of a block. -/
theorem marks_real_blocks : Claim.marks_real_blocks model := fun blocks =>
  ⟨_, model_eq blocks, fun mark given => by have := mem_marks.mp given; omega⟩

/-- The last block is marked. -/
theorem caches_everything : Claim.caches_everything model := fun blocks some =>
  ⟨_, model_eq blocks, _, last_mark some, rfl⟩

/-- Some mark looks back to the end of the previous request, if that is under 80 blocks away. -/
theorem finds_the_previous_turn : Claim.finds_the_previous_turn model := fun before now near =>
  ⟨_, model_eq before, _, last_mark near.1, _, model_eq now,
    now - 1 - (now - before) / 20 * 20, mem_marks.mpr (by omega), by omega⟩

end harness.caching.breakpoints
