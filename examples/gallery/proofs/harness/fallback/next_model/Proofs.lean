import harness.fallback.next_model.Model

namespace harness.fallback.next_model

/-- The result is the first model that has not failed. -/
theorem model_eq (chain failed : List String) : model chain failed = .ok (chain.find? (· ∉ failed)) := by
  rw [List.find?_eq_findSome?_guard]
  refine congrArg (fun test => Except.ok (chain.findSome? test)) (funext fun name => ?_)
  by_cases name ∈ failed <;> simp [Option.guard, *]

/-- A model that has failed is not chosen. -/
theorem never_repeats : Claim.never_repeats model := fun chain failed _ =>
  ⟨_, model_eq chain failed, fun _ found => by simpa using List.find?_some found⟩

/-- There is no result just when every model has failed. -/
theorem gives_up_last : Claim.gives_up_last model := by
  refine fun chain failed _ => ⟨_, model_eq chain failed, by simp, fun name found => ?_⟩
  simpa using ⟨name, List.mem_of_find?_eq_some found, by simpa using List.find?_some found⟩

/-- Every model before the chosen one has failed. -/
theorem takes_the_best_left : Claim.takes_the_best_left model := by
  refine fun chain failed _ => ⟨_, model_eq chain failed, fun name found => ?_⟩
  obtain ⟨fresh, before, after, rfl, tried⟩ := List.find?_eq_some_iff_append.mp found
  have first : name ∉ before := fun earlier => by simpa [fresh] using tried name earlier
  refine ⟨Py.len before, by simp [Py.indexOf, List.idxOf_append, first], ?_⟩
  rw [(Py.sliceTo_len_eq_iff ..).mpr (List.prefix_append ..)]
  simpa using tried

end harness.fallback.next_model
