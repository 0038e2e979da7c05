import toolbox.paths.normalise.Model

namespace toolbox.paths.normalise

theorem parts_have_no_slash (path : List Char) : ∀ part ∈ path.splitOn '/', '/' ∉ part := by
  induction path with
  | nil => simp
  | cons c rest ih =>
    rw [List.splitOn_cons_eq_if_modifyHead]
    cases h : rest.splitOn '/' <;> grind [List.modifyHead_cons, List.modifyHead_nil]

theorem fold_is_plain (parts done : List (List Char)) (h : ∀ part ∈ parts, '/' ∉ part)
    (plain : ∀ name ∈ done, Plain name) : ∀ name ∈ parts.foldl step done, Plain name := by
  induction parts generalizing done with
  | nil => exact plain
  | cons part rest ih =>
    refine ih _ (by grind) fun name member => ?_
    have := @List.dropLast_subset _ done name
    grind [step, Plain]

theorem fold_keeps_plain (parts done : List (List Char)) (plain : ∀ name ∈ parts, Plain name) :
    parts.foldl step done = done ++ parts := by
  induction parts generalizing done with
  | nil => simp
  | cons part rest ih =>
    obtain ⟨⟨_, _, _, _⟩, others⟩ := List.forall_mem_cons.mp plain
    simp [step, *, ih _ others]

theorem segments_are_plain (path : List Char) : ∀ name ∈ segments path, Plain name :=
  fold_is_plain _ [] (parts_have_no_slash path) (by simp)

theorem segments_of_joined (names : List (List Char)) (plain : ∀ name ∈ names, Plain name) :
    segments (['/'].intercalate names) = names := by
  by_cases empty : names = []
  · subst empty; rfl
  · rw [segments, List.splitOn_intercalate '/' (fun name h => (plain name h).2.2.2) empty]
    exact fold_keeps_plain names [] plain

theorem stays_under_root : Claim.stays_under_root model :=
  fun path => ⟨_, rfl, by simpa using segments_are_plain path.toList⟩

theorem idempotent : Claim.idempotent model := by
  rintro path _ ⟨⟩
  simp [model, Function.comp_def, segments_of_joined _ (segments_are_plain path.toList)]

end toolbox.paths.normalise
