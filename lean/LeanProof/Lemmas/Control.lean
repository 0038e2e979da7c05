import LeanProof.Sequences

/-! Reasoning about calls that can raise, and about loops by their invariants. -/

namespace Py

variable {α β σ ρ : Type}

/-- If `call` returns, its value meets `returned`. If it raises, the exception meets `raised`. -/
def Ensures (call : Result α) (returned : α → Prop) (raised : Exception → Prop) : Prop :=
  match call with
  | .ok value => returned value
  | .error e => raised e

section
variable {call : Result α} {P Q : α → Prop} {E F : Exception → Prop}

theorem exists_ok_and : (∃ r, call = .ok r ∧ P r) ↔ Ensures call P fun _ => False := by
  cases call <;> simp [Ensures]

theorem exists_ok : (∃ r, call = .ok r) ↔ Ensures call (fun _ => True) fun _ => False := by
  cases call <;> simp [Ensures]

theorem forall_ok : (∀ r, call = .ok r → P r) ↔ Ensures call P fun _ => True := by
  cases call <;> simp [Ensures]

theorem eq_ok {a : α} : call = .ok a ↔ Ensures call (· = a) fun _ => False := by
  cases call <;> simp [Ensures]

theorem eq_error {e : Exception} : call = .error e ↔ Ensures call (fun _ => False) (· = e) := by
  cases call <;> simp [Ensures]

theorem ensures_or :
    Ensures call P E ∨ Ensures call Q F ↔ Ensures call (fun a => P a ∨ Q a) fun e => E e ∨ F e := by
  cases call <;> rfl

@[simp, grind =] theorem ensures_ok {a : α} : Ensures (.ok a) P E ↔ P a := .rfl
@[simp, grind =] theorem ensures_error {e : Exception} : Ensures (.error e) P E ↔ E e := .rfl
@[simp] theorem ensures_pure {a : α} : Ensures (pure a) P E ↔ P a := .rfl

@[simp] theorem ensures_bind {rest : α → Result β} {R : β → Prop} :
    Ensures (call >>= rest) R E ↔ Ensures call (fun a => Ensures (rest a) R E) E := by
  cases call <;> rfl

theorem ensures_andThen {rest : α → Result β} {R : β → Prop} :
    Ensures (Except.bind call rest) R E ↔ Ensures call (fun a => Ensures (rest a) R E) E :=
  ensures_bind

@[simp] theorem ensures_map {f : α → β} {R : β → Prop} :
    Ensures (call.map f) R E ↔ Ensures call (fun a => R (f a)) E := by
  cases call <;> rfl

theorem ensures_ite {c : Prop} [Decidable c] {other : Result α} :
    Ensures (if c then call else other) P E ↔ (c → Ensures call P E) ∧ (¬c → Ensures other P E) := by
  split <;> simp [*]

theorem ensures_orRaise {value : Option α} {e : Exception} :
    Ensures (orRaise value e) P E ↔ (value = none → E e) ∧ ∀ a, value = some a → P a := by
  cases value <;> simp [orRaise]

theorem ensures_get {xs : List α} {i : Int} :
    Ensures (get xs i) P E ↔
      (i < -xs.length ∨ xs.length ≤ i → E .IndexError) ∧
      ∀ x, -xs.length ≤ i → xs[position xs.length i]? = some x → P x := by
  simp only [get, ensures_ite, ensures_orRaise, ensures_error, position]
  grind

theorem Ensures.weaken (h : Ensures call P E) (weaker : ∀ a, P a → Q a) : Ensures call Q E := by
  cases call <;> simp_all

theorem ensures_mapM {f : α → Result β} {xs : List α} {R : List β → Prop}
    (each : ∀ x ∈ xs, Ensures (f x) (fun _ => True) E)
    (all : ∀ ys : List β, ys.length = xs.length → (∀ y ∈ ys, ∃ x ∈ xs, f x = .ok y) → R ys) :
    Ensures (mapM f xs) R E := by
  induction xs generalizing R with
  | nil => simpa [mapM] using all []
  | cons x xs ih =>
    have first := each x (by simp)
    cases h : f x with
    | error e => simp_all [mapM]
    | ok y =>
      simp only [mapM, h, ensures_bind, ensures_ok, ensures_pure]
      exact ih (by grind) fun ys _ _ => all _ (by grind) (by grind)

end

/-- A loop over `xs` has passed `seen`, and `x` is next. -/
def IsNext (xs seen : List α) (x : α) : Prop := ∃ rest, xs = seen ++ x :: rest

/-- What a pass through a loop must achieve, by the way in which it ends. -/
def Step.Leaves (step : Step σ ρ) (again : σ → Prop) (out : ρ → Prop) : Prop :=
  match step with
  | .next state => again state
  | .exit value => out value

@[simp] theorem Step.leaves_next {s : σ} {P} {Q : ρ → Prop} : (Step.next s).Leaves P Q ↔ P s := .rfl
@[simp] theorem Step.leaves_exit {r : ρ} {P : σ → Prop} {Q} : (Step.exit r).Leaves P Q ↔ Q r := .rfl

/-- To prove something of a loop's outcome, give an invariant over the items seen and the state. -/
@[elab_as_elim]
theorem forEachM_rule {motive : Result (Step σ ρ) → Prop} (outcome : Result (Step σ ρ))
    {body : σ → α → Result (Step σ ρ)} {start : σ} {xs : List α}
    (h : forEachM body start xs = outcome) (invariant : List α → σ → Prop)
    (first : invariant [] start)
    (pass : ∀ seen x s, IsNext xs seen x → invariant seen s →
      Ensures (body s x) (·.Leaves (invariant (seen ++ [x])) fun r => motive (.ok (.exit r)))
        fun e => motive (.error e))
    (last : ∀ s, invariant xs s → motive (.ok (.next s))) : motive outcome := by
  suffices ∀ rest seen s, xs = seen ++ rest → invariant seen s → motive (forEachM body s rest) from
    h ▸ this xs [] start rfl first
  intro rest
  induction rest with
  | nil => intro seen s _ _; simp_all [forEachM]
  | cons x rest ih =>
    intro seen s whole holds
    have step := pass seen x s ⟨rest, whole⟩ holds
    unfold forEachM
    generalize body s x = passed at step
    match passed with
    | .ok (.next s) => exact ih (seen ++ [x]) s (by simp [whole]) step
    | .ok (.exit _) | .error _ => exact step

@[elab_as_elim]
theorem forEach_rule {motive : Step σ ρ → Prop} (outcome : Step σ ρ)
    {body : σ → α → Step σ ρ} {start : σ} {xs : List α}
    (h : forEach body start xs = outcome) (invariant : List α → σ → Prop)
    (first : invariant [] start)
    (pass : ∀ seen x s, IsNext xs seen x → invariant seen s →
      (body s x).Leaves (invariant (seen ++ [x])) fun r => motive (.exit r))
    (last : ∀ s, invariant xs s → motive (.next s)) : motive outcome := by
  have same : ∀ xs s, forEachM (fun s x => .ok (body s x)) s xs = .ok (forEach body s xs) := by
    intro xs
    induction xs <;> grind [forEach, forEachM]
  exact forEachM_rule (motive := (Ensures · motive fun _ => False)) _ (h ▸ same xs start)
    invariant first pass last

@[elab_as_elim]
theorem foldlM_rule {motive : Result σ → Prop} (outcome : Result σ)
    {body : σ → α → Result σ} {start : σ} {xs : List α}
    (h : List.foldlM body start xs = outcome) (invariant : List α → σ → Prop)
    (first : invariant [] start)
    (pass : ∀ seen x s, IsNext xs seen x → invariant seen s →
      Ensures (body s x) (invariant (seen ++ [x])) fun e => motive (.error e))
    (last : ∀ s, invariant xs s → motive (.ok s)) : motive outcome := by
  suffices ∀ rest seen s, xs = seen ++ rest → invariant seen s → motive (rest.foldlM body s) from
    h ▸ this xs [] start rfl first
  intro rest
  induction rest with
  | nil => intro seen s _ _; exact last s (by simp_all)
  | cons x rest ih =>
    intro seen s whole holds
    have step := pass seen x s ⟨rest, whole⟩ holds
    rw [List.foldlM_cons]
    generalize body s x = passed at step
    match passed with
    | .ok s => exact ih (seen ++ [x]) s (by simp [whole]) step
    | .error _ => exact step

@[elab_as_elim]
theorem foldl_rule {motive : σ → Prop} (outcome : σ) {body : σ → α → σ} {start : σ} {xs : List α}
    (h : List.foldl body start xs = outcome) (invariant : List α → σ → Prop)
    (first : invariant [] start)
    (pass : ∀ seen x s, IsNext xs seen x → invariant seen s → invariant (seen ++ [x]) (body s x))
    (last : ∀ s, invariant xs s → motive s) : motive outcome :=
  foldlM_rule (motive := (Ensures · motive fun _ => False)) (.ok outcome)
    (body := fun s x => pure (body s x)) (h ▸ List.foldlM_pure) invariant first pass last

/-- Each pass must also lower the measure, so no proof by this rule rests on running out of fuel. -/
@[elab_as_elim]
theorem whileLoop_rule {motive : Result ρ → Prop} (outcome : Result ρ)
    {measure : σ → Int} {body : σ → Result (Step σ ρ)} {start : σ}
    (h : whileLoop measure body start = outcome) (invariant : σ → Prop) (first : invariant start)
    (pass : ∀ s, invariant s → Ensures (body s)
      (·.Leaves (fun next => invariant next ∧ 0 < measure s ∧ measure next < measure s)
        fun r => motive (.ok r))
      fun e => motive (.error e)) : motive outcome := by
  suffices ∀ n s, (measure s).toNat < n → invariant s → motive (iterate body n s) from
    h ▸ this _ start (by simp [fuel]) first
  intro n
  induction n with
  | zero => omega
  | succ n ih =>
    intro s enough holds
    have step := pass s holds
    unfold iterate
    generalize body s = passed at step
    match passed with
    | .ok (.next next) => exact ih next (by have := step.2; omega) step.1
    | .ok (.exit _) | .error _ => exact step

theorem lt_depth (measure : Int) : measure.toNat < depth measure := by simp [depth]

section
variable {xs seen : List α} {x : α}

theorem IsNext.facts (h : IsNext xs seen x) :
    x ∈ xs ∧ seen.length < xs.length ∧ xs[seen.length]? = some x ∧ seen ++ [x] <+: xs ∧
      seen <+: xs := by
  obtain ⟨rest, rfl⟩ := h
  simp

theorem IsNext.mem {y : α} (h : IsNext xs seen x) (earlier : y ∈ seen) : y ∈ xs :=
  h.facts.2.2.2.2.mem earlier

grind_pattern IsNext.facts => IsNext xs seen x
grind_pattern IsNext.mem => IsNext xs seen x, y ∈ seen

theorem IsNext.fresh (h : IsNext xs seen x) (distinct : xs.Nodup) : x ∉ seen := by
  obtain ⟨rest, rfl⟩ := h
  grind

grind_pattern IsNext.fresh => IsNext xs seen x, xs.Nodup

end

end Py
