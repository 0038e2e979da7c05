import harness.caching.cached_length.Model

namespace harness.caching.cached_length

/-- The result is the length of a shared start, after which the lists end or differ. -/
theorem model_spec (previous current : List String) :
    ∃ shared old new, model previous current = .ok shared.length ∧
      previous = shared ++ old ∧ current = shared ++ new ∧
      (old = [] ∨ new = [] ∨ ∃ a b as bs, old = a :: as ∧ new = b :: bs ∧ a ≠ b) := by
  simp only [model]
  py_for (fun seen count => ∃ shared old new : List String,
    previous = shared ++ old ∧ current = shared ++ new ∧ count = shared.length ∧ seen = shared.zip shared)
  · exact ⟨[], _, _, rfl, rfl, rfl, rfl⟩
  · rintro _ ⟨a, b⟩ _ ⟨rest, whole⟩ ⟨shared, old, new, rfl, rfl, rfl, rfl⟩
    rw [List.zip_append rfl, List.append_right_inj] at whole
    obtain ⟨as, bs, rfl, rfl, -⟩ : ∃ as bs, old = a :: as ∧ new = b :: bs ∧ True := by
      cases old <;> cases new <;> simp_all
    by_cases differ : a = b
    · rw [if_neg (not_not_intro differ)]
      exact ⟨shared ++ [a], as, bs, by simp [differ, List.zip_append]⟩
    · rw [if_pos differ]
      exact ⟨shared, _, _, rfl, rfl, rfl, .inr (.inr ⟨_, _, _, _, rfl, rfl, differ⟩)⟩
  · rintro _ ⟨shared, old, new, rfl, rfl, rfl, whole⟩
    rw [List.zip_append rfl, List.append_right_eq_self, List.zip_eq_nil_iff] at whole
    exact ⟨shared, _, _, rfl, rfl, rfl, whole.imp_right .inl⟩

/-- Indexing just past the shared start gives the next block. -/
theorem get_after (shared rest : List String) (next : String) :
    Py.get (shared ++ next :: rest) shared.length = .ok next := by
  simp [Py.get, Py.orRaise, show ¬(shared.length : Int) < 0 by omega]

/-- The result is no longer than either request. -/
theorem in_range : Claim.in_range model := by
  intro previous current
  obtain ⟨shared, old, new, returns, rfl, rfl, -⟩ := model_spec previous current
  exact ⟨_, returns, by simp only [Py.len_list, List.length_append]; omega⟩

/-- The requests agree up to the result. -/
theorem is_shared : Claim.is_shared model := by
  intro previous current
  obtain ⟨shared, old, new, returns, rfl, rfl, -⟩ := model_spec previous current
  have starts (rest) := (Py.sliceTo_len_eq_iff shared _).mpr (List.prefix_append shared rest)
  exact ⟨_, returns, (starts old).trans (starts new).symm⟩

/-- There they differ, or one ends. -/
theorem longest : Claim.longest model := by
  intro previous current
  obtain ⟨shared, old, new, returns, rfl, rfl, ends⟩ := model_spec previous current
  refine ⟨_, returns, ?_⟩
  rcases ends with rfl | rfl | ⟨a, b, _, _, rfl, rfl, differ⟩
  · exact .inl (by simp only [Py.len_list, List.length_append, List.length_nil]; omega)
  · exact .inl (by simp only [Py.len_list, List.length_append, List.length_nil]; omega)
  · exact .inr ⟨a, get_after .., b, get_after .., differ⟩

end harness.caching.cached_length
