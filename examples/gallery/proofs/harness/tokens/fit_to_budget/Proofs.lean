import harness.tokens.fit_to_budget.Model

namespace harness.tokens.fit_to_budget

def cost (messages : List Message) : Int := (messages.map (·.tokens)).sum

/-- The result ends the history, and the message before it would not have fitted. -/
theorem model_spec (history : List Message) (budget : Int) :
    ∃ dropped kept, model history budget = .ok kept ∧ history = dropped ++ kept ∧
      (0 ≤ budget → cost kept ≤ budget) ∧
      (dropped = [] ∨ ∃ older last, dropped = older ++ [last] ∧ budget < cost (last :: kept)) := by
  simp only [model]
  py_for (fun seen state =>
    state = (budget - cost seen.reverse, seen) ∧ (0 ≤ budget → cost seen.reverse ≤ budget))
  · simp [cost]
  · rintro seen message _ ⟨rest, whole⟩ ⟨rfl, fits⟩
    have split_up : history = rest.reverse ++ [message] ++ seen.reverse := by
      simpa [Py.reverse] using congrArg List.reverse whole
    have more : cost (message :: seen.reverse) = message.tokens + cost seen.reverse := rfl
    dsimp only
    split
    · exact ⟨_, seen.reverse, rfl, split_up, fits, .inr ⟨_, _, rfl, by omega⟩⟩
    · simp only [Py.Step.leaves_next, List.reverse_concat, more, Prod.mk.injEq, and_true]
      omega
  · rintro _ ⟨rfl, fits⟩
    exact ⟨[], _, rfl, by simp [Py.reverse], fits, .inl rfl⟩

/-- What is kept costs no more than the budget. -/
theorem fits : Claim.fits model := by
  intro history budget room
  obtain ⟨_, kept, returns, _, fits, _⟩ := model_spec history budget
  exact ⟨kept, returns, fits room⟩

/-- What is kept is the end of the history. -/
theorem keeps_the_newest : Claim.keeps_the_newest model := by
  intro history budget
  obtain ⟨dropped, kept, returns, rfl, _⟩ := model_spec history budget
  refine ⟨kept, returns, (List.drop_left' ?_).symm⟩
  simp only [Py.bound, Py.len_list, Py.items_list, List.length_append]
  split <;> omega

/-- One more message would break the budget. -/
theorem drops_no_more_than_needed : Claim.drops_no_more_than_needed model := by
  intro history budget
  obtain ⟨_, kept, returns, rfl, _, rfl | ⟨older, last, rfl, over⟩⟩ := model_spec history budget
  · exact ⟨kept, returns, .inl rfl⟩
  · refine ⟨kept, returns, .inr ?_⟩
    simp only [Py.sliceFrom, Py.items_list, Py.build_list, List.append_assoc]
    rw [List.drop_left']
    · exact over
    · simp only [Py.bound, Py.len_list, List.length_append, List.length_singleton]
      split <;> omega

end harness.tokens.fit_to_budget
