import harness.conversations.ConversationIndex.Model

namespace harness.conversations.ConversationIndex

theorem saved_after_write (s : State) (name each : String) :
    each ∈ (step s (.write name)).2.saved ↔
      each ∈ s.saved ∨ each ∈ (Py.Dict.get? s.drafts name).getD [] := by
  simp only [step, Code.write]
  grind

theorem keeps_saved (s : State) (call : Call) {name : String} (saved : name ∈ s.saved) :
    name ∈ (step s call).2.saved := by
  cases call
  · exact saved
  · exact (saved_after_write ..).2 (.inl saved)

/-- A read leaves the list, and a write only adds to it. -/
theorem never_forgets : Claim.never_forgets model := fun _ _ ran =>
  Py.run_events ran (fun _ => True) (by simp) (by simp) fun s call _ _ => keeps_saved s call

/-- The conversation's draft has its name. -/
def Drafted (name : String) (s : State) : Prop := name ∈ (Py.Dict.get? s.drafts name).getD []

theorem drafted_after (s : State) (call : Call) (name : String)
    (reason : call = .read name ∨ Drafted name s) : Drafted name (step s call).2 := by
  cases call <;> simp only [Drafted, step, Code.read, Code.write] at * <;> grind

/-- A name is saved if its read comes before its write, whatever else happens. -/
theorem saved_in_the_end (name : String) (calls : List Call) (s : State)
    (reason : name ∈ s.saved ∨ Drafted name s ∧ .write name ∈ calls ∨
      [.read name, .write name].Sublist calls) : name ∈ (Py.stateAfter step s calls).saved := by
  induction calls generalizing s with
  | nil => simpa using reason
  | cons call rest ih =>
    refine ih _ ?_
    obtain saved | ⟨drafted, writes⟩ | both := reason
    · exact .inl (keeps_saved s call saved)
    · obtain rfl | later := List.mem_cons.1 writes
      · exact .inl ((saved_after_write ..).2 (.inr drafted))
      · exact .inr (.inl ⟨drafted_after _ _ _ (.inr drafted), later⟩)
    · cases both with
      | cons _ later => exact .inr (.inr later)
      | cons_cons _ later => exact .inr (.inl ⟨drafted_after _ _ _ (.inl rfl), later.subset (.head _)⟩)

/-- Each of the six interleavings keeps each read before its write. -/
theorem none_lost : Claim.none_lost model := by
  intro a b schedule trace ran name started
  obtain ⟨s, -, shown⟩ := Py.run_last ran
  rw [shown]
  refine saved_in_the_end name _ s (.inr (.inr ?_))
  have order := Py.interleave_mem schedule [[Call.read a, .write a], [.read b, .write b]]
  generalize Py.interleave _ _ = calls at order
  simp [Py.interleavings, Py.picks] at order started
  rcases started with rfl | rfl <;> rcases order with rfl | rfl | rfl | rfl | rfl | rfl <;>
    repeat first | exact List.nil_sublist _ | apply List.Sublist.cons_cons | apply List.Sublist.cons

end harness.conversations.ConversationIndex
