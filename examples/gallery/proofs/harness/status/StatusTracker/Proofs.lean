import harness.status.StatusTracker.Model

namespace harness.status.StatusTracker

/-- What a call replies, and the state that it leaves, meet `p`. -/
def Leaves {σ ρ : Type} (done : ρ × σ) (p : ρ → σ → Prop) : Prop := p done.1 done.2

theorem Leaves.pair {σ ρ : Type} {reply : ρ} {next : σ} {p} :
    Leaves (reply, next) p ↔ p reply next := .rfl

theorem Leaves.branch {σ ρ : Type} {c : Prop} [Decidable c] {a b : ρ × σ} {p} :
    Leaves (if c then a else b) p ↔ (c → Leaves a p) ∧ (¬c → Leaves b p) := by
  split <;> simp [*]

/-- Two orders of calls that commute end in states that are `alike`. -/
@[elab_as_elim]
theorem Leaves.shuffled {σ κ ρ ν : Type} {init : Py.Result σ} {step : σ → κ → Py.Result ρ × σ}
    {view : σ → ν} {calls : List κ} {trace : Py.Trace ρ ν}
    {claim : ν → ν → Prop} {schedule : List Nat} {again : Py.Trace ρ ν}
    (ran : Py.run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (reran : Py.run init step view (Py.shuffle schedule calls) = .ok again) (alike : σ → σ → Prop)
    (start : Py.Ensures init (fun made => alike made made) fun _ => True)
    (ends : ∀ a b, alike a b → claim (view a) (view b) ∧ ∀ c, alike b c → alike a c)
    (respected : ∀ a b call, allowed call → alike a b →
      Leaves (step a call) fun _ a => Leaves (step b call) fun _ b => alike a b)
    (commute : ∀ self one other, allowed one → allowed other → alike self self →
      Leaves (step self one) fun _ a => Leaves (step a other) fun _ a =>
      Leaves (step self other) fun _ b => Leaves (step b one) fun _ b => alike a b) :
    claim (Py.lastView trace) (Py.lastView again) := by
  obtain ⟨made, ok, shown⟩ := Py.run_last ran
  obtain ⟨_, rfl, reshown⟩ := Py.run_last reran
  cases ok
  rw [shown, reshown]
  exact (ends _ _ (Py.stateAfter_perm (Py.shuffle_perm schedule calls) alike
    (fun a b c ab => (ends a b ab).2 c) (fun call h a b => respected a b call (chosen call h))
    (fun one h other k self => commute self one other (chosen one h) (chosen other k))
    made start)).1

/-- `also` holds at first. Where it holds, each call meets the claim and keeps it. -/
theorem Leaves.events {σ κ ρ ν : Type} {init : Py.Result σ} {step : σ → κ → Py.Result ρ × σ}
    {view : σ → ν} {calls : List κ} {trace : Py.Trace ρ ν}
    {claim : Py.Event κ ρ ν → Prop} (ran : Py.run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (also : σ → σ → Prop) (start : Py.Ensures init (fun made => also made made) fun _ => True)
    (kept : ∀ self call, allowed call → Py.Ensures init (fun made =>
      also made self → Leaves (step self call) fun reply next =>
        claim ⟨view self, call, reply, view next⟩ ∧ also made next) fun _ => True) :
    ∀ e ∈ Py.events calls trace, claim e := by
  obtain ⟨made, rfl, rfl⟩ := Py.run_ok ran
  suffices ∀ self, also made self →
      ∀ e ∈ Py.events calls (view self, Py.steps step view self calls), claim e from
    this made start
  clear ran
  induction calls with
  | nil => exact fun _ _ _ none => nomatch none
  | cons call rest ih =>
    intro self holds
    obtain ⟨one, others⟩ := List.forall_mem_cons.1 chosen
    obtain ⟨met, later⟩ := kept self call one holds
    exact List.forall_mem_cons.2 ⟨met, ih others _ later⟩

theorem any_order : Claim.any_order model := by
  intro calls schedule trace ran again reran
  refine Leaves.shuffled ran (fun _ _ => trivial) reran (fun a b => a = b) ?_ ?_ ?respected ?commute
  all_goals clear ran reran trace again
  case' respected => intro a b call; cases call
  case' commute => intro self one other; cases one <;> cases other
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

theorem attempt_never_falls : Claim.attempt_never_falls model := by
  intro calls trace ran
  refine Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

theorem never_goes_back : Claim.never_goes_back model := by
  intro calls trace ran
  refine Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

theorem a_later_attempt_wins : Claim.a_later_attempt_wins model := by
  intro calls trace ran
  refine Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

end harness.status.StatusTracker
