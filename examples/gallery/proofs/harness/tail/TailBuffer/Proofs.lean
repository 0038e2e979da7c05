import harness.tail.TailBuffer.Model

namespace harness.tail.TailBuffer

/-- What a call replies, and the state that it leaves, meet `p`. -/
def Leaves {σ ρ : Type} (done : ρ × σ) (p : ρ → σ → Prop) : Prop := p done.1 done.2

theorem Leaves.pair {σ ρ : Type} {reply : ρ} {next : σ} {p} :
    Leaves (reply, next) p ↔ p reply next := .rfl

theorem Leaves.branch {σ ρ : Type} {c : Prop} [Decidable c] {a b : ρ × σ} {p} :
    Leaves (if c then a else b) p ↔ (c → Leaves a p) ∧ (¬c → Leaves b p) := by
  split <;> simp [*]

/-- A claim about the view holds at first, and each call keeps it and `also`. -/
theorem Leaves.views {σ κ ρ ν : Type} {init : Py.Result σ} {step : σ → κ → Py.Result ρ × σ}
    {view : σ → ν} {calls : List κ} {trace : Py.Trace ρ ν}
    {claim : ν → Prop} (ran : Py.run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (also : σ → σ → Prop)
    (start : Py.Ensures init (fun made => claim (view made) ∧ also made made) fun _ => True)
    (kept : ∀ self call, allowed call → Py.Ensures init (fun made =>
      claim (view self) → also made self → Leaves (step self call) fun _ next =>
        claim (view next) ∧ also made next) fun _ => True) :
    ∀ seen ∈ Py.views trace, claim seen := by
  obtain ⟨made, rfl, rfl⟩ := Py.run_ok ran
  suffices ∀ self, claim (view self) ∧ also made self →
      ∀ seen ∈ Py.views (view self, Py.steps step view self calls), claim seen from
    this made start
  clear ran
  induction calls with
  | nil => exact fun self holds => List.forall_mem_singleton.2 holds.1
  | cons call rest ih =>
    obtain ⟨one, others⟩ := List.forall_mem_cons.1 chosen
    exact fun self holds => List.forall_mem_cons.2
      ⟨holds.1, ih others _ (kept self call one holds.1 holds.2)⟩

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

theorem bounded : Claim.bounded model := by
  intro limit calls trace ran
  refine Leaves.views ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.write, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind

theorem drops_only_when_full : Claim.drops_only_when_full model := by
  intro limit calls trace ran
  refine Leaves.views ran (fun _ _ => trivial) (fun made self => self.limit = made.limit) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.write, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind

theorem dropped_never_falls : Claim.dropped_never_falls model := by
  intro limit calls trace ran
  refine Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.write, false_implies, implies_true]
  all_goals repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Leaves.pair, ↓Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind

/-- What was written is what was dropped, and then the text. -/
theorem is_the_tail : Claim.is_the_tail model := by
  intro limit calls trace ran
  obtain ⟨s, ⟨_, gone, counted, whole⟩, shown⟩ := Py.run_history ran
    (fun past s => 0 ≤ s.limit ∧ ∃ gone : List Char, s.dropped = gone.length ∧
      (past.flatMap fun e => match e.call with | .write chunk => chunk.toList) = gone ++ s.text.toList)
    (by simp only [init]; split <;> rintro _ ⟨⟩; exact ⟨by simp only; omega, [], rfl, rfl⟩)
    (by
      rintro past s ⟨chunk⟩ ⟨positive, gone, counted, whole⟩
      simp only [step, Code.write, List.flatMap_append, whole, List.flatMap_singleton]
      refine ⟨positive, gone ++ (s.text ++ chunk).toList.take (max (Py.len (s.text ++ chunk) - s.limit) 0).toNat, ?_, ?_⟩
      · simp only [List.length_append, List.length_take, Py.len_string]
        omega
      · simp only [Py.sliceFrom, Py.build_string, Py.items_string, String.toList_ofList,
          Py.drop_bound _ (Int.le_max_right _ 0), List.append_assoc, List.take_append_drop]
        rw [String.toList_append])
  simp only [shown, view, counted, Int.toNat_natCast]
  exact (List.drop_left ..).symm.trans (congrArg _ whole.symm)

end harness.tail.TailBuffer
