import harness.paths.Lemmas
import harness.paths.is_within.Model

namespace harness.paths.is_within

/-- The root's segments must be a prefix of the path's. -/
theorem model_eq (root path : String) : model root path = .ok (decide (walk [] root <+: walk [] path)) :=
  congrArg Except.ok (decide_eq_decide.mpr (Py.sliceTo_len_eq_iff ..))

/-- A folder holds itself and each name in it. -/
theorem holds_its_children : Claim.holds_its_children model := by
  intro root name plain
  simp [model_eq, walk_slash, walk_name _ plain]

/-- A folder does not hold a sibling, even one whose name starts alike. -/
theorem excludes_its_siblings : Claim.excludes_its_siblings model := by
  intro parent name other ⟨_, _, _, _, differ⟩
  simp [model_eq, walk_slash, walk_name _ (name := name) ⟨‹_›, ‹_›⟩,
    walk_name _ (name := other) ⟨‹_›, ‹_›⟩, differ]

/-- What lies in an inner folder lies in the outer one. -/
theorem transitive : Claim.transitive model := by
  intro outer inner path
  have := @List.IsPrefix.trans _ (walk [] outer) (walk [] inner) (walk [] path)
  by_cases walk [] outer <+: walk [] inner <;> by_cases walk [] inner <+: walk [] path <;>
    simp_all [model_eq]

end harness.paths.is_within
