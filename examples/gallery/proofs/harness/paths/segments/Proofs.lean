import harness.paths.Lemmas
import harness.paths.segments.Model

namespace harness.paths.segments

/-- The segments are a walk from the root. -/
theorem model_eq (path : String) : model path = .ok (walk [] path) := rfl

/-- No segment is empty, `.` or `..`, or holds a slash. -/
theorem only_leads_down : Claim.only_leads_down model := fun path =>
  ⟨_, model_eq path, walk_gives_names path⟩

/-- A path made of names gives those names. -/
theorem normal_is_left_alone : Claim.normal_is_left_alone model := fun _ normal =>
  ⟨_, model_eq _, walk_join [] normal⟩

/-- A last `..` takes away one name, if there is one. -/
theorem dots_step_back : Claim.dots_step_back model := by
  refine fun path => ⟨_, model_eq _, _, model_eq _, ?_⟩
  rw [show "/.." = "/" ++ ".." by decide, ← String.append_assoc, walk_slash, walk_part _ (by decide)]
  exact if_pos rfl

/-- `//` and `/./` mean the same as `/`. -/
theorem steps_in_place_are_dropped : Claim.steps_in_place_are_dropped model := by
  intro first second
  have skips (part : String) (stays : ∀ names, walk names part = names) :
      walk [] (first ++ ("/" ++ part ++ "/") ++ second) = walk [] (first ++ "/" ++ second) := by
    simp only [← String.append_assoc, walk_slash, stays]
  have empty : walk [] (first ++ "//" ++ second) = _ := skips "" walk_empty
  have dot : walk [] (first ++ "/./" ++ second) = _ := skips "." fun _ => by simp [walk_part, step]
  simp [model_eq, empty, dot, bind, Except.bind]

end harness.paths.segments
