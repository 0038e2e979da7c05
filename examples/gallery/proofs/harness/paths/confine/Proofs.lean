import harness.paths.Lemmas
import harness.paths.confine.Model

namespace harness.paths.confine

/-- The result joins the two walks. -/
theorem model_eq (root path : String) :
    model root path = .ok ("/" ++ Py.join "/" (walk [] root ++ walk [] path)) := rfl

/-- Reading the result gives those walks back. -/
theorem walk_confined (root path : String) :
    walk [] ("/" ++ Py.join "/" (walk [] root ++ walk [] path)) = walk [] root ++ walk [] path := by
  have := walk_slash [] "" (Py.join "/" (walk [] root ++ walk [] path))
  rwa [String.empty_append, walk_empty,
    walk_join _ (List.forall_mem_append.mpr ⟨walk_gives_names root, walk_gives_names path⟩)] at this

/-- The result lies within the root. -/
theorem stays_under_root : Claim.stays_under_root model := fun root path =>
  ⟨_, model_eq root path, decide_eq_true
    ((Py.sliceTo_len_eq_iff (walk [] root) (walk [] _)).mpr ⟨_, (walk_confined root path).symm⟩)⟩

/-- It leads to the root, then down the path. -/
theorem leads_to_the_path : Claim.leads_to_the_path model := fun root path =>
  ⟨_, model_eq root path, walk_confined root path⟩

/-- It is absolute, and normalising it changes nothing. -/
theorem is_normal : Claim.is_normal model := fun root path =>
  ⟨_, model_eq root path, congrArg ("/" ++ Py.join "/" ·) (walk_confined root path).symm⟩

end harness.paths.confine
