import LeanProof.Lemmas.Control
import LeanProof.Lemmas.Dicts
import LeanProof.Lemmas.Machine
import LeanProof.Lemmas.Sequences

/-! The rules of `Lemmas/Machine.lean` in the form that automation takes apart, path by path. -/

namespace Py

variable {σ κ ρ ν : Type} {init : Result σ} {step : σ → κ → Result ρ × σ}
  {view : σ → ν} {calls : List κ} {trace : Trace ρ ν}

/-- What a call replies, and the state that it leaves, meet `p`. -/
def Leaves {σ ρ : Type} (done : ρ × σ) (p : ρ → σ → Prop) : Prop := p done.1 done.2

theorem Leaves.pair {σ ρ : Type} {reply : ρ} {next : σ} {p} :
    Leaves (reply, next) p ↔ p reply next := .rfl

theorem Leaves.branch {σ ρ : Type} {c : Prop} [Decidable c] {a b : ρ × σ} {p} :
    Leaves (if c then a else b) p ↔ (c → Leaves a p) ∧ (¬c → Leaves b p) := by
  split <;> simp [*]

theorem Leaves.tried {σ α ρ : Type} {self : σ} {action : Result α}
    {rest : α → Result ρ × σ} {p} :
    Leaves (tryCall self action rest) p ↔
      Ensures action (fun value => Leaves (rest value) p) fun e => p (.error e) self := by
  cases action <;> rfl

theorem Leaves.matched {α : Type} {action outcome : Result α} {goal : Prop}
    (matched : action = outcome)
    (each : Ensures action (fun value => Ensures outcome (value = · → goal) fun _ => True)
      fun error => Ensures outcome (fun _ => True) (error = · → goal)) : goal := by
  subst matched; cases action <;> exact each rfl

theorem Leaves.whatever {α : Type} {action : Result α} {p e}
    (returned : ∀ value, p value) (raised : ∀ error, e error) : Ensures action p e := by
  cases action <;> simp [*]

/-- A claim about the history so far holds at first, and each call keeps it and `also`. -/
@[elab_as_elim]
theorem Leaves.history
    {claim : List (Event κ ρ ν) → ν → Prop} (ran : run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (also : σ → List (Event κ ρ ν) → σ → Prop)
    (start : Ensures init (fun made => claim [] (view made) ∧ also made [] made) fun _ => True)
    (kept : ∀ past self call, allowed call → Ensures init (fun made =>
      claim past (view self) → also made past self → Leaves (step self call) fun reply next =>
        claim (past ++ [⟨view self, call, reply, view next⟩]) (view next) ∧
        also made (past ++ [⟨view self, call, reply, view next⟩]) next) fun _ => True) :
    claim (Py.events calls trace) (lastView trace) := by
  obtain ⟨made, rfl, rfl⟩ := run_ok ran
  suffices ∀ past self, claim past (view self) ∧ also made past self →
      claim (past ++ Py.events calls (view self, steps step view self calls))
        (lastView (view self, steps step view self calls)) from
    this [] made start
  clear ran
  induction calls with
  | nil => exact fun past self holds => (List.append_nil past).symm ▸ holds.1
  | cons call rest ih =>
    intro past self holds
    obtain ⟨one, others⟩ := List.forall_mem_cons.1 chosen
    have later := ih others _ _ (kept past self call one holds.1 holds.2)
    rwa [List.append_assoc] at later

/-- A claim about the view holds at first, and each call keeps it and `also`. -/
theorem Leaves.views
    {claim : ν → Prop} (ran : run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (also : σ → σ → Prop)
    (start : Ensures init (fun made => claim (view made) ∧ also made made) fun _ => True)
    (kept : ∀ self call, allowed call → Ensures init (fun made =>
      claim (view self) → also made self → Leaves (step self call) fun _ next =>
        claim (view next) ∧ also made next) fun _ => True) :
    ∀ seen ∈ Py.views trace, claim seen := by
  obtain ⟨made, rfl, rfl⟩ := run_ok ran
  suffices ∀ self, claim (view self) ∧ also made self →
      ∀ seen ∈ Py.views (view self, steps step view self calls), claim seen from
    this made start
  clear ran
  induction calls with
  | nil => exact fun self holds => List.forall_mem_singleton.2 holds.1
  | cons call rest ih =>
    obtain ⟨one, others⟩ := List.forall_mem_cons.1 chosen
    exact fun self holds => List.forall_mem_cons.2
      ⟨holds.1, ih others _ (kept self call one holds.1 holds.2)⟩

/-- `also` holds at first. Where it holds, each call meets the claim and keeps it. -/
theorem Leaves.events
    {claim : Event κ ρ ν → Prop} (ran : run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (also : σ → σ → Prop) (start : Ensures init (fun made => also made made) fun _ => True)
    (kept : ∀ self call, allowed call → Ensures init (fun made =>
      also made self → Leaves (step self call) fun reply next =>
        claim ⟨view self, call, reply, view next⟩ ∧ also made next) fun _ => True) :
    ∀ e ∈ Py.events calls trace, claim e := by
  obtain ⟨made, rfl, rfl⟩ := run_ok ran
  suffices ∀ self, also made self →
      ∀ e ∈ Py.events calls (view self, steps step view self calls), claim e from
    this made start
  clear ran
  induction calls with
  | nil => exact fun _ _ _ none => nomatch none
  | cons call rest ih =>
    intro self holds
    obtain ⟨one, others⟩ := List.forall_mem_cons.1 chosen
    obtain ⟨met, later⟩ := kept self call one holds
    exact List.forall_mem_cons.2 ⟨met, ih others _ later⟩

/-- Two orders of calls that commute end in states that are `alike`. -/
@[elab_as_elim]
theorem Leaves.shuffled
    {claim : ν → ν → Prop} {schedule : List Nat} {again : Trace ρ ν}
    (ran : run init step view calls = .ok trace)
    {allowed : κ → Prop} (chosen : ∀ call ∈ calls, allowed call)
    (reran : run init step view (shuffle schedule calls) = .ok again) (alike : σ → σ → Prop)
    (start : Ensures init (fun made => alike made made) fun _ => True)
    (ends : ∀ a b, alike a b → claim (view a) (view b) ∧ ∀ c, alike b c → alike a c)
    (respected : ∀ a b call, allowed call → alike a b →
      Leaves (step a call) fun _ a => Leaves (step b call) fun _ b => alike a b)
    (commute : ∀ self one other, allowed one → allowed other → alike self self →
      Leaves (step self one) fun _ a => Leaves (step a other) fun _ a =>
      Leaves (step self other) fun _ b => Leaves (step b one) fun _ b => alike a b) :
    claim (lastView trace) (lastView again) := by
  obtain ⟨made, ok, shown⟩ := run_last ran
  obtain ⟨_, rfl, reshown⟩ := run_last reran
  cases ok
  rw [shown, reshown]
  exact (ends _ _ (stateAfter_perm (shuffle_perm schedule calls) alike
    (fun a b c ab => (ends a b ab).2 c) (fun call h a b => respected a b call (chosen call h))
    (fun one h other k self => commute self one other (chosen one h) (chosen other k))
    made start)).1

/-- After the events `past`, these calls lead to a history and a view that meet `p`. -/
def Leaves.after (step : σ → κ → Result ρ × σ) (view : σ → ν)
    (p : List (Event κ ρ ν) → ν → Prop) : List κ → List (Event κ ρ ν) → σ → Prop
  | [], past, self => p past (view self)
  | call :: rest, past, self => Leaves (step self call) fun reply next =>
    Leaves.after step view p rest (past ++ [⟨view self, call, reply, view next⟩]) next

/-- A claim holds of one of some orders, if it holds of each. -/
@[elab_as_elim]
theorem Leaves.orders
    {claim : List (Event κ ρ ν) → ν → Prop} {orders : List (List κ)}
    (ran : run init step view calls = .ok trace) (among : calls ∈ orders)
    (each : ∀ order ∈ orders,
      Ensures init (Leaves.after step view claim order []) fun _ => True) :
    claim (Py.events calls trace) (lastView trace) := by
  obtain ⟨made, rfl, rfl⟩ := run_ok ran
  suffices ∀ past self, Leaves.after step view claim calls past self →
      claim (past ++ Py.events calls (view self, steps step view self calls))
        (lastView (view self, steps step view self calls)) from
    this [] made (each calls among)
  clear ran among
  induction calls with
  | nil => exact fun past self holds => (List.append_nil past).symm ▸ holds
  | cons call rest ih =>
    intro past self holds
    have later := ih _ _ holds
    rwa [List.append_assoc] at later

theorem Leaves.erased {κ ν : Type} [DecidableEq κ] (d : Dict κ ν) (key : κ) :
    (Dict.erase d key).length ≤ d.length ∧
      (key ∈ Dict.keys d → (Dict.erase d key).length < d.length) ∧
      ∀ value ∈ Dict.values (Dict.erase d key), value ∈ Dict.values d := by
  unfold Dict.erase
  induction d <;> grind

theorem Leaves.appended {κ ν : Type} [DecidableEq κ] (a b : Dict κ ν) (key : κ) :
    Dict.get? (a ++ b) key = (Dict.get? a key).or (Dict.get? b key) := by
  induction a <;> grind

theorem Leaves.defaulted {α : Type} (found : Option α) (other : α) :
    found = none ∧ found.getD other = other ∨ found = some (found.getD other) := by
  cases found <;> simp

theorem Leaves.popped {α : Type} (xs : List α) (i : Int) (x : α) :
    xs[position xs.length i]? = some x →
      (i = 0 → xs = x :: xs.eraseIdx (position xs.length i)) ∧
      (i = -1 → xs = xs.eraseIdx (position xs.length i) ++ [x]) := by
  refine fun found => ⟨fun first => ?_, fun last => ?_⟩
  · cases xs <;> simp_all [position]
  · rcases xs.eq_nil_or_concat with rfl | ⟨rest, y, rfl⟩
    · simp at found
    · have : position (rest.concat y).length i = rest.length := by grind
      simp_all [List.eraseIdx_append_of_length_le]

theorem Leaves.added {α : Type} [DecidableEq α] (s xs : List α) (x : α) :
    Set.union s (xs ++ [x]) = Set.add (Set.union s xs) x := by
  simp [Set.union]

/-! Only some models need these, and they slow `grind` down: `open Py.Erasing in grind`. -/

namespace Erasing
scoped grind_pattern Leaves.erased => Dict.erase d key
scoped grind_pattern Leaves.appended => Dict.get? (a ++ b) key
end Erasing

namespace Defaults
scoped grind_pattern Leaves.defaulted => found.getD other
end Defaults

namespace Popping
scoped grind_pattern Leaves.popped => xs.eraseIdx (position xs.length i), some x
end Popping

namespace Adding
scoped grind_pattern Leaves.added => Set.union s (xs ++ [x])
end Adding

end Py
