import harness.history.resolve_deletions.Model

namespace harness.history.resolve_deletions

def visible (log : List Entry) : List Entry :=
  log.filter fun entry => entry.deletes = none ∧ some entry.id ∉ Py.Set.ofList (log.map (·.deletes))

/-- An entry is kept just when it is a message that nothing deletes. -/
theorem mem_visible {log : List Entry} {entry : Entry} : entry ∈ visible log ↔
    entry ∈ log ∧ entry.deletes = none ∧ ∀ other ∈ log, other.deletes ≠ some entry.id := by
  simp [visible, Py.Set.ofList]

/-- Resolving again changes nothing. -/
theorem idempotent : Claim.idempotent model := by
  refine fun log => ⟨visible log, rfl, visible (visible log), rfl, visible log, rfl, ?_⟩
  refine List.filter_eq_self.mpr fun entry kept => (List.mem_filter.mp (mem_visible.mpr ?_)).2
  exact ⟨kept, (mem_visible.mp kept).2.1, fun other also => by simp [(mem_visible.mp also).2.1]⟩

/-- What is kept stays in order. -/
theorem never_reorders : Claim.never_reorders model := fun _ => ⟨_, rfl, List.filter_sublist⟩

/-- No entry deletes one that is kept. -/
theorem deleted_stays_deleted : Claim.deleted_stays_deleted model := fun log =>
  ⟨visible log, rfl, fun _ kept => (mem_visible.mp kept).2.2⟩

/-- No deletion is kept. -/
theorem only_messages : Claim.only_messages model := fun log =>
  ⟨visible log, rfl, fun _ kept => (mem_visible.mp kept).2.1⟩

/-- A message is missing only if an entry deletes it. -/
theorem keeps_the_rest : Claim.keeps_the_rest model := fun log =>
  ⟨visible log, rfl, fun _ given message => Decidable.or_iff_not_imp_right.mpr fun undeleted =>
    mem_visible.mpr ⟨given, message, fun other also deletes => undeleted ⟨other, also, deletes⟩⟩⟩

end harness.history.resolve_deletions
