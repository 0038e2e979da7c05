import toolbox.history.deduplicate.Model

namespace toolbox.history.deduplicate

theorem fold_nodup (messages kept : List String) (h : kept.Nodup) :
    (messages.foldl add kept).Nodup := by
  induction messages generalizing kept with
  | nil => exact h
  | cons message rest ih => exact ih _ (by grind [add])

theorem mem_fold (messages kept : List String) (m : String) :
    m ∈ messages.foldl add kept ↔ m ∈ kept ∨ m ∈ messages := by
  induction messages generalizing kept <;> grind [add]

theorem fold_extends (messages kept : List String) : kept <+: messages.foldl add kept := by
  induction messages generalizing kept with
  | nil => simp
  | cons message rest ih => exact .trans (by unfold add; split <;> simp) (ih (add kept message))

theorem no_repeats : Claim.no_repeats model :=
  fun messages => ⟨_, rfl, fold_nodup messages [] .nil, by simp [mem_fold]⟩

theorem prefix_stable : Claim.prefix_stable model := by
  rintro messages more _ _ ⟨⟩ ⟨⟩
  rw [List.foldl_append]
  exact fold_extends more _

end toolbox.history.deduplicate
