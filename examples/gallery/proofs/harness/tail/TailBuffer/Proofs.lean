import harness.tail.TailBuffer.Model

namespace harness.tail.TailBuffer

theorem bounded : Claim.bounded model := by
  intro limit calls trace ran
  refine Py.Leaves.views ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.write, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind

theorem drops_only_when_full : Claim.drops_only_when_full model := by
  intro limit calls trace ran
  refine Py.Leaves.views ran (fun _ _ => trivial) (fun made self => self.limit = made.limit) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.write, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind

theorem dropped_never_falls : Claim.dropped_never_falls model := by
  intro limit calls trace ran
  refine Py.Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.write, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind

/-- What was written is what was dropped, and then the text. -/
theorem is_the_tail : Claim.is_the_tail model := by
  intro limit calls trace ran
  obtain ⟨s, ⟨_, gone, counted, whole⟩, shown⟩ := Py.run_history ran
    (fun past s => 0 ≤ s.limit ∧ ∃ gone : List Char, s.dropped = gone.length ∧
      (past.flatMap fun e => match e.call with | .write chunk => chunk.toList) = gone ++ s.text.toList)
    (by simp only [init]; split <;> rintro _ ⟨⟩; exact ⟨by simp only; omega, [], rfl, rfl⟩)
    (by
      rintro past s ⟨chunk⟩ ⟨positive, gone, counted, whole⟩
      simp only [step, Code.write, List.flatMap_append, whole, List.flatMap_singleton]
      refine ⟨positive, gone ++ (s.text ++ chunk).toList.take (max (Py.len (s.text ++ chunk) - s.limit) 0).toNat, ?_, ?_⟩
      · simp only [List.length_append, List.length_take, Py.len_string]
        omega
      · simp only [Py.sliceFrom, Py.build_string, Py.items_string, String.toList_ofList,
          Py.drop_bound _ (Int.le_max_right _ 0), List.append_assoc, List.take_append_drop]
        rw [String.toList_append])
  simp only [shown, view, counted, Int.toNat_natCast]
  exact (List.drop_left ..).symm.trans (congrArg _ whole.symm)

end harness.tail.TailBuffer
