import harness.history.fork.Model

namespace harness.history.fork

def step (point : Int) (log : List Entry) (entry : Entry) : Py.Step (List Entry) (List Entry) :=
  if entry.id = point then .exit (log ++ [entry]) else .next (log ++ [entry])

/-- Entries with other ids are copied. -/
theorem passes {point : Int} {before : List Entry} (others : ∀ entry ∈ before, entry.id ≠ point)
    (log rest : List Entry) :
    Py.forEach (step point) log (before ++ rest) = Py.forEach (step point) (log ++ before) rest := by
  induction before generalizing log with
  | nil => rw [List.append_nil, List.nil_append]
  | cons entry before ih =>
    obtain ⟨first, later⟩ := List.forall_mem_cons.mp others
    simp [Py.forEach, step, first, ih later]

/-- The model, with its loop's body named. -/
theorem model_eq (parent : List Entry) (point : Int) : model parent point =
    match Py.forEach (step point) [] parent with
    | .next _ => .error .KeyError
    | .exit log => .ok log := rfl

/-- The result ends at the first entry with the id, whatever follows that. -/
theorem found {parent : List Entry} {point : Int} (there : ∃ entry ∈ parent, entry.id = point) :
    ∃ before entry, before ++ [entry] <+: parent ∧ entry.id = point ∧
      (∀ other ∈ before, other.id ≠ point) ∧
      ∀ later, model (parent ++ later) point = .ok (before ++ [entry]) := by
  have : (parent.find? (·.id = point)).isSome := by simpa using there
  obtain ⟨entry, first⟩ := Option.isSome_iff_exists.mp this
  obtain ⟨here, before, after, rfl, others⟩ := List.find?_eq_some_iff_append.mp first
  replace here : entry.id = point := of_decide_eq_true here
  replace others : ∀ other ∈ before, other.id ≠ point := by simpa using others
  refine ⟨before, entry, by simp, here, others, fun later => ?_⟩
  simp [model_eq, passes others, Py.forEach, step, here]

/-- An id that no entry has raises `KeyError`. -/
theorem refuses_an_unknown_point : Claim.refuses_an_unknown_point model := by
  intro parent point others
  rw [model_eq, ← List.append_nil parent, passes others]
  rfl

/-- A fork is a prefix of its parent's log. -/
theorem starts_with_the_parent : Claim.starts_with_the_parent model := by
  intro parent point
  by_cases there : ∃ entry ∈ parent, entry.id = point
  · obtain ⟨_, _, starts, _, _, returns⟩ := found there
    exact .inl ⟨_, by simpa using returns [], ((Py.sliceTo_len_eq_iff ..).mpr starts).symm⟩
  · exact .inr (refuses_an_unknown_point parent point (by simpa using there))

/-- It ends with the first entry that has the id. -/
theorem ends_at_the_fork_point : Claim.ends_at_the_fork_point model := by
  intro parent point there
  obtain ⟨before, entry, _, here, others, returns⟩ := found there
  refine ⟨before ++ [entry], by simpa using returns [], ⟨entry, Py.get_last .., here⟩, ?_⟩
  simpa [Py.sliceTo_eq_dropLast] using others

/-- Later entries of the parent do not change it. -/
theorem ignores_what_the_parent_does_next : Claim.ignores_what_the_parent_does_next model := by
  intro parent later point there
  obtain ⟨_, _, _, _, _, returns⟩ := found there
  exact ⟨_, returns later, _, by simpa using returns [], rfl⟩

end harness.history.fork
