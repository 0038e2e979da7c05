import harness.caching.unique_reminders.Model

namespace harness.caching.unique_reminders

/-- The keys of the dict are the reminders in order of first appearance. -/
theorem model_eq (reminders : List String) : model reminders = .ok (Py.Set.union [] reminders) := by
  refine congrArg Except.ok ?_
  rw [Py.Dict.ofList, Py.Dict.update, List.foldl_map]
  exact (List.foldl_hom Py.Dict.keys fun seen next => (Py.Dict.keys_set seen next ()).symm).symm

/-- The result for a history is a prefix of the result for any longer one. -/
theorem prefix_stable : Claim.prefix_stable model := by
  refine fun history later => ⟨_, model_eq _, _, model_eq _, (Py.sliceTo_len_eq_iff ..).mpr ?_⟩
  rw [Py.Set.union.eq_1 _ (_ ++ _), List.foldl_append]
  exact (Py.Set.union_facts ..).2.2.2

/-- No reminder comes twice. -/
theorem no_repeats : Claim.no_repeats model := fun reminders =>
  ⟨_, model_eq reminders, (Py.Set.union_facts ..).1 .nil⟩

/-- The result has the same reminders as the input. -/
theorem none_lost_or_invented : Claim.none_lost_or_invented model := fun reminders =>
  ⟨_, model_eq reminders, by simp [Py.Set.same, Py.Set.ofList]⟩

end harness.caching.unique_reminders
