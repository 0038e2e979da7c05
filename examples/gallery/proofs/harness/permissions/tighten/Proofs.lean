import harness.permissions.tighten.Model

namespace harness.permissions.tighten

/-- More items never raise the least, as long as none of them is above the default. -/
theorem least_append {α : Type} (key : α → Int) (default : α) (old new : List α)
    (low : ∀ item ∈ new, key item ≤ key default) :
    key ((Py.minBy key (old ++ new)).getD default) ≤ key ((Py.minBy key old).getD default) := by
  cases before : Py.minBy key old with
  | none =>
    obtain rfl := (Py.minBy_eq_none ..).mp before
    cases after : Py.minBy key ([] ++ new) with
    | none => exact Int.le_refl _
    | some item => exact low item (Py.minBy_mem _ _ (.inl after))
  | some least =>
    have kept := List.mem_append_left new (Py.minBy_mem _ _ (.inl before))
    cases after : Py.minBy key (old ++ new) with
    | none => simp [(Py.minBy_eq_none ..).mp after] at kept
    | some item => exact Py.minBy_least after kept

/-- No tool is treated more leniently than before. -/
theorem never_approves : Claim.never_approves model := by
  refine fun rules untrusted tool => ⟨_, rfl, ?_⟩
  rw [List.filter_append, List.map_append]
  refine least_append (α := Decision) (fun | .DENY => 0 | .ASK => 1 | .ALLOW => 2) _ _ _ ?_
  intro decision added
  have restricts : decision ≠ .ALLOW := by grind
  revert restricts
  cases decision <;> decide

/-- Each untrusted rule that denies or asks is in the result. -/
theorem keeps_every_restriction : Claim.keeps_every_restriction model := by
  intro rules untrusted
  simp only [model]
  py_paths
  all_goals grind

/-- The result starts with the user's own rules. -/
theorem keeps_the_users_rules : Claim.keeps_the_users_rules model := by
  intro rules untrusted
  simp only [model]
  py_paths
  all_goals grind

end harness.permissions.tighten
