import harness.status.StatusTracker.Model

namespace harness.status.StatusTracker

/-- Reports are ordered by their attempt, and then by their status. -/
abbrev Before (a b : State) : Prop :=
  a.attempt < b.attempt ∨ b.attempt = a.attempt ∧ Code.Status_value a.status < Code.Status_value b.status

/-- The tracker keeps the later of what it has and what it is told. -/
theorem report_eq (s : State) (attempt : Int) (status : Status) :
    step s (.report attempt status) =
      (.ok .report, if Before s ⟨attempt, status⟩ then ⟨attempt, status⟩ else s) := by
  simp only [step, Code.report, Before]
  split
  · rw [if_pos (.inl ‹_›)]
  split
  next same => rw [if_pos (.inr same), same.1]
  · rw [if_neg (by omega)]

theorem eq_of_neither {a b : State} (h : ¬Before a b ∧ ¬Before b a) : a = b := by
  obtain ⟨_, x⟩ := a
  obtain ⟨_, y⟩ := b
  have distinct : Code.Status_value x = Code.Status_value y → x = y := by cases x <;> cases y <;> decide
  simp only [Before] at h
  exact congr (congrArg _ (by omega)) (distinct (by omega))

/-- Taking the later of two is commutative. -/
theorem any_order : Claim.any_order model := fun calls schedule _ ran _ reran =>
  Py.run_perm ran reran (Py.shuffle_perm schedule calls) fun ⟨_, _⟩ _ ⟨_, _⟩ _ s => by
    simp only [report_eq]
    repeat' split
    all_goals first | rfl | exact eq_of_neither (by simp only [Before] at *; omega)

/-- What it keeps is never earlier than what it had. -/
theorem never_goes_back : Claim.never_goes_back model := fun _ _ ran =>
  Py.run_events ran (fun _ => True) (by simp) (by simp) fun s ⟨_, _⟩ _ => by
    show _ ∨ Code.Status_value _ ≤ Code.Status_value _
    simp only [report_eq, view]
    split <;> simp only [Before] at * <;> omega

/-- The same, of the attempt alone. -/
theorem attempt_never_falls : Claim.attempt_never_falls model := fun _ _ ran =>
  Py.run_events ran (fun _ => True) (by simp) (by simp) fun s ⟨_, _⟩ _ => by
    simp only [report_eq, view]
    split <;> simp only [Before] at * <;> omega

/-- A report about a later attempt is later, whatever its status. -/
theorem a_later_attempt_wins : Claim.a_later_attempt_wins model := fun _ _ ran =>
  Py.run_events ran (fun _ => True) (by simp) (by simp) fun s ⟨attempt, status⟩ _ later => by
    simp only [report_eq, if_pos (show Before s ⟨attempt, status⟩ from .inl later)]
    exact ⟨rfl, rfl⟩

end harness.status.StatusTracker
