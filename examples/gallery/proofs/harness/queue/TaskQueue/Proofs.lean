import harness.Histories
import harness.queue.TaskQueue.Model

namespace harness.queue.TaskQueue

/-- All that a call can do: grant a free task, write with the row's own token, or neither. -/
theorem step_cases (s : State) (call : Call) :
    let event := Py.eventOf step view s call
    let rows := (step s call).2.rows
    (granted event = none ∧ wroteWith event = none ∧ rows = s.rows) ∨
    (∃ lease, granted event = some lease ∧ wroteWith event = none ∧ event.after.now = s.now ∧
      (s.rows lease.task).answer = none ∧ (s.rows lease.task).freeAt ≤ s.now ∧
      rows = (s.update lease.task ⟨some lease.token, s.now + 30, none⟩).rows) ∨
    (∃ lease answer, granted event = none ∧ wroteWith event = some lease ∧
      (s.rows lease.task).token = some lease.token ∧ (s.rows lease.task).answer = none ∧
      rows = (s.update lease.task { s.rows lease.task with answer := some answer }).rows) := by
  cases call with
  | claim =>
    simp only [Py.eventOf, step]
    split
    · exact .inl ⟨rfl, rfl, rfl⟩
    next found =>
      have free := List.find?_some (State.oldestFree.eq_1 s ▸ found)
      rw [decide_eq_true_eq] at free
      exact .inr (.inl ⟨_, rfl, rfl, rfl, free.1, free.2, by simp only [free.1]⟩)
  | finish lease answer =>
    simp only [Py.eventOf, step]
    split
    next holds => exact .inr (.inr ⟨lease, answer, rfl, rfl, holds.1, holds.2, rfl⟩)
    · exact .inl ⟨rfl, rfl, rfl⟩
  | _ => exact .inl ⟨rfl, rfl, rfl⟩

/-- A row is not free before 30 seconds after each claim of it. -/
theorem one_holder : Claim.one_holder model := by
  intro calls trace last lease ran latest
  refine run_latest (claim := fun past last => granted last = some lease → ∀ earlier ∈ past,
      ∀ other, granted earlier = some other → other.task = lease.task →
        earlier.after.now + 30 ≤ last.after.now) ran
    (fun past s => ∀ e ∈ past, ∀ l, granted e = some l → e.after.now + 30 ≤ (s.rows l.task).freeAt)
    (by simp) (fun past s call fits => ?_) last latest
  have := step_cases s call
  generalize Py.eventOf step view s call = event at *
  generalize (step s call).2.rows = rows at *
  simp only [State.update, List.forall_mem_append, List.forall_mem_singleton] at *
  rcases this with ⟨_, _, rfl⟩ | ⟨_, _, _, _, _, _, rfl⟩ | ⟨_, _, _, _, _, _, rfl⟩ <;> grind

/-- A row holds the token of its latest claim. -/
theorem stale_worker_never_writes : Claim.stale_worker_never_writes model := by
  intro calls trace last lease ran latest
  refine run_latest (claim := fun past last => wroteWith last = some lease →
      (past.filterMap granted).reverse.find? (·.task = lease.task) = some lease) ran
    (fun past s => ∀ l : Lease, (s.rows l.task).token = some l.token →
      (past.filterMap granted).reverse.find? (·.task = l.task) = some l)
    (by rintro _ ⟨⟩ _ ⟨⟩) (fun past s call fits => ?_) last latest
  have := step_cases s call
  generalize Py.eventOf step view s call = event at *
  generalize (step s call).2.rows = rows at *
  have same (a b : Lease) : a.task = b.task → a.token = b.token → a = b := by
    cases a; cases b; simp +contextual
  rcases this with ⟨g, w, rfl⟩ | ⟨_, g, w, _, _, _, rfl⟩ | ⟨_, _, g, w, _, _, rfl⟩ <;>
    simp only [State.update, List.filterMap_append, List.filterMap_cons, List.filterMap_nil, g, w,
      List.append_nil, List.reverse_concat, List.find?_cons] <;>
    generalize (past.filterMap granted).reverse = leases at * <;> grind

/-- A finished row keeps its answer, and neither call touches a row that has one. -/
theorem finished_once : Claim.finished_once model := by
  intro calls trace last lease ran latest
  refine run_latest (claim := fun past last => (granted last).or (wroteWith last) = some lease →
      ∀ earlier ∈ past, ∀ other, wroteWith earlier = some other → other.task ≠ lease.task) ran
    (fun past s => ∀ e ∈ past, ∀ l, wroteWith e = some l → (s.rows l.task).answer ≠ none)
    (by simp) (fun past s call fits => ?_) last latest
  have := step_cases s call
  generalize Py.eventOf step view s call = event at *
  generalize (step s call).2.rows = rows at *
  simp only [State.update, List.forall_mem_append, List.forall_mem_singleton] at *
  rcases this with ⟨_, _, rfl⟩ | ⟨_, _, _, _, _, _, rfl⟩ | ⟨_, _, _, _, _, _, rfl⟩ <;> grind

end harness.queue.TaskQueue
