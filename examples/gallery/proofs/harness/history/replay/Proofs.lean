import harness.history.replay.Model

namespace harness.history.replay

def apply (settings : Py.Dict String String) (change : Change) : Py.Dict String String :=
  match change.value with
  | none => settings.erase change.key
  | some value => settings.set change.key value

/-- The model, with its loop's body named. -/
theorem model_eq (snapshot : Py.Dict String String) (log : List Change) :
    model snapshot log = .ok (log.foldl apply snapshot) := rfl

/-- A key has the value of its last change, or else that of the snapshot. -/
theorem lookup (snapshot : Py.Dict String String) (log : List Change) (key : String) :
    (log.foldl apply snapshot).get? key =
      ((log.reverse.find? (·.key = key)).map (·.value)).getD (snapshot.get? key) := by
  rw [← List.foldr_reverse]
  induction log.reverse with
  | nil => rfl
  | cons change earlier ih =>
    obtain ⟨changed, _ | value⟩ := change <;> rw [List.foldr_cons, apply] <;>
      by_cases same : changed = key <;> simp [Py.Dict.get?_erase, Py.Dict.get?_set, same, ih]

/-- Replaying from a snapshot gives the same as replaying the whole log. -/
theorem snapshots_are_safe : Claim.snapshots_are_safe model := fun _ _ _ _ =>
  ⟨_, model_eq .., _, model_eq .., _, model_eq .., by simp [Py.Set.same]⟩

/-- A key has the value of its last change. -/
theorem last_write_wins : Claim.last_write_wins model := fun _ _ _ _ =>
  ⟨_, model_eq .., by rw [lookup]; simp⟩

/-- A key that no change names keeps its value. -/
theorem touches_nothing_else : Claim.touches_nothing_else model := by
  refine fun _ _ _ _ => Decidable.or_iff_not_imp_left.mpr fun untouched => ⟨_, model_eq .., ?_⟩
  rw [lookup, List.find?_eq_none.mpr (by simpa using untouched)]
  rfl

/-- Replaying a log twice, as after a crash, does no harm. -/
theorem twice_is_once : Claim.twice_is_once model := fun _ _ _ _ =>
  ⟨_, model_eq .., _, model_eq .., by
    rw [lookup, lookup, List.reverse_append, List.find?_append, Option.or_self]⟩

end harness.history.replay
