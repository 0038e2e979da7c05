import LeanProof.Machine

/-! From one step to every list of calls, and to every order of them. -/

namespace Py

variable {State Call Reply View : Type} {init : Result State}
  {step : State → Call → Result Reply × State} {view : State → View}
  {calls : List Call} {trace : Trace Reply View}

/-- The event of one call in one state. -/
abbrev eventOf (step : State → Call → Result Reply × State) (view : State → View) (state : State)
    (call : Call) : Event Call Reply View :=
  ⟨view state, call, (step state call).1, view (step state call).2⟩

theorem run_ok (ran : run init step view calls = .ok trace) :
    ∃ state, init = .ok state ∧ trace = (view state, steps step view state calls) := by
  cases init <;> simp_all [run]

@[simp] theorem stateAfter_nil (state : State) : stateAfter step state [] = state := rfl

@[simp] theorem stateAfter_cons (state : State) (call : Call) :
    stateAfter step state (call :: calls) = stateAfter step (step state call).2 calls := rfl

/-- The last view is that of the state that the calls lead to. -/
theorem run_last (ran : run init step view calls = .ok trace) :
    ∃ state, init = .ok state ∧ lastView trace = view (stateAfter step state calls) := by
  obtain ⟨state, made, rfl⟩ := run_ok ran
  refine ⟨state, made, ?_⟩
  clear ran made
  induction calls generalizing state with
  | nil => rfl
  | cons call rest ih => exact ih _

/-- An invariant: what holds at first and is kept by every call holds of every view. -/
theorem run_views {claim : View → Prop} (ran : run init step view calls = .ok trace)
    (invariant : State → Prop) (first : ∀ state, init = .ok state → invariant state)
    (kept : ∀ state call, invariant state → invariant (step state call).2)
    (suffices_ : ∀ state, invariant state → claim (view state)) :
    ∀ seen ∈ views trace, claim seen := by
  obtain ⟨state, made, rfl⟩ := run_ok ran
  have holds := first state made
  clear ran made
  induction calls generalizing state with
  | nil => simpa [views, steps] using suffices_ state holds
  | cons call rest ih =>
    exact List.forall_mem_cons.2 ⟨suffices_ state holds, ih _ (kept state call holds)⟩

/-- A whole history: the invariant speaks of the events so far, and of the state that they left. -/
theorem run_history (ran : run init step view calls = .ok trace)
    (invariant : List (Event Call Reply View) → State → Prop)
    (first : ∀ state, init = .ok state → invariant [] state)
    (kept : ∀ past state call, invariant past state →
      invariant (past ++ [eventOf step view state call]) (step state call).2) :
    ∃ state, invariant (events calls trace) state ∧ lastView trace = view state := by
  obtain ⟨state, made, rfl⟩ := run_ok ran
  suffices ∀ past state, invariant past state → ∃ last,
      invariant (past ++ events calls (view state, steps step view state calls)) last ∧
      lastView (view state, steps step view state calls) = view last from
    this [] state (first state made)
  clear ran
  induction calls with
  | nil => exact fun past state holds => ⟨state, by simpa [events] using holds, rfl⟩
  | cons call rest ih =>
    intro past state holds
    obtain ⟨last, holds, shown⟩ := ih _ _ (kept past state call holds)
    exact ⟨last, by simpa [events, steps] using holds, shown⟩

/-- A two-state rule: what every call does in a state that meets the invariant, every event does. -/
theorem run_events {claim : Event Call Reply View → Prop}
    (ran : run init step view calls = .ok trace)
    (invariant : State → Prop) (first : ∀ state, init = .ok state → invariant state)
    (kept : ∀ state call, invariant state → invariant (step state call).2)
    (suffices_ : ∀ state call, invariant state → claim (eventOf step view state call)) :
    ∀ event ∈ events calls trace, claim event := by
  obtain ⟨_, holds, _⟩ := run_history ran (fun past state => invariant state ∧ ∀ e ∈ past, claim e)
    (by simpa using first) (by grind)
  exact holds.2

/--
Any order: calls that commute lead to alike states, however they are permuted. `alike` is often
equality. It may be coarser, say to ignore the order of a dict, if every call respects it.
-/
theorem stateAfter_perm {others : List Call} (permuted : calls.Perm others)
    (alike : State → State → Prop) (trans : ∀ a b c, alike a b → alike b c → alike a c)
    (respected : ∀ call ∈ calls, ∀ a b, alike a b → alike (step a call).2 (step b call).2)
    (commute : ∀ one ∈ calls, ∀ other ∈ calls, ∀ state, alike state state →
      alike (step (step state one).2 other).2 (step (step state other).2 one).2)
    (state : State) (start : alike state state) :
    alike (stateAfter step state calls) (stateAfter step state others) := by
  have along : ∀ list : List Call, list ⊆ calls → ∀ a b, alike a b →
      alike (stateAfter step a list) (stateAfter step b list) := by
    intro list
    induction list with
    | nil => exact fun _ _ _ same => same
    | cons call rest ih =>
      exact fun within a b same => ih (by grind) _ _ (respected call (by grind) a b same)
  suffices ∀ xs ys : List Call, xs.Perm ys → xs ⊆ calls → ∀ state, alike state state →
      alike (stateAfter step state xs) (stateAfter step state ys) from
    this calls others permuted (fun _ h => h) state start
  intro xs ys same
  induction same with
  | nil => exact fun _ _ start => start
  | cons call _ ih =>
    exact fun within state start => ih (by grind) _ (respected call (by grind) _ _ start)
  | swap one other rest =>
    exact fun within state start =>
      along rest (by grind) _ _ (commute other (by grind) one (by grind) state start)
  | trans first _ ih₁ ih₂ =>
    exact fun within state start => trans _ _ _ (ih₁ within state start)
      (ih₂ (fun _ h => within (first.mem_iff.2 h)) state start)

/-- Any order: if the calls commute, two orders of them end in one view. -/
theorem run_perm {others : List Call} {second : Trace Reply View}
    (ran : run init step view calls = .ok trace) (again : run init step view others = .ok second)
    (permuted : calls.Perm others)
    (commute : ∀ one ∈ calls, ∀ other ∈ calls, ∀ state,
      (step (step state one).2 other).2 = (step (step state other).2 one).2) :
    lastView trace = lastView second := by
  obtain ⟨state, made, shown⟩ := run_last ran
  obtain ⟨same, rfl, shown'⟩ := run_last again
  cases made
  rw [shown, shown', stateAfter_perm permuted Eq (by grind) (by grind) (by grind) _ rfl]

theorem picks_perm {threads left : List (List Call)} {call : Call}
    (picked : (call, left) ∈ picks threads) : (call :: left.flatten).Perm threads.flatten := by
  fun_induction picks threads generalizing left with
  | case1 => cases picked
  | case2 others ih => exact ih picked
  | case3 first rest others ih =>
    simp only [List.mem_cons, List.mem_map, Prod.mk.injEq, Prod.exists] at picked
    obtain ⟨rfl, rfl⟩ | ⟨_, _, inner, rfl, rfl⟩ := picked
    · exact .refl _
    · exact List.perm_middle.symm.trans ((ih inner).append_left _)

theorem picks_eq_nil {threads : List (List Call)} : picks threads = [] ↔ threads.flatten = [] := by
  fun_induction picks threads <;> simp_all

private theorem picked_none {threads : List (List Call)} {choice : Nat}
    (none_ : (picks threads)[choice % (picks threads).length]? = none) : threads.flatten = [] := by
  have := Nat.mod_lt choice (y := (picks threads).length)
  exact picks_eq_nil.1 (List.eq_nil_of_length_eq_zero (by grind))

/-- An interleaving holds each call of each thread once. -/
theorem interleave_perm (schedule : List Nat) (threads : List (List Call)) :
    (interleave schedule threads).Perm threads.flatten := by
  fun_induction interleave schedule threads with
  | case1 => exact .refl _
  | case2 _ _ _ call left picked ih =>
    exact (ih.cons call).trans (picks_perm (List.mem_of_getElem? picked))
  | case3 _ _ _ none_ => rw [picked_none none_]

private theorem flatten_singletons (calls : List Call) : (calls.map ([·])).flatten = calls := by
  induction calls <;> simp_all

theorem shuffle_perm (schedule : List Nat) (calls : List Call) :
    calls.Perm (shuffle schedule calls) := by
  simpa only [flatten_singletons, shuffle] using (interleave_perm schedule (calls.map ([·]))).symm

private theorem picks_flatten {threads : List (List Call)} {pick : Call × List (List Call)}
    {others : List (Call × List (List Call))} (found : picks threads = pick :: others) :
    threads.flatten = pick.1 :: pick.2.flatten := by
  fun_induction picks threads <;> grind

private theorem mem_interleavings {threads left : List (List Call)} {call : Call} {count : Nat}
    (picked : (call, left) ∈ picks threads) (rest : calls ∈ interleavings count left) :
    call :: calls ∈ interleavings (count + 1) threads := by
  unfold interleavings
  split
  · simp_all
  · exact List.mem_flatMap.2 ⟨_, picked, List.mem_map.2 ⟨_, rest, rfl⟩⟩

/-- For a few short threads, a proof can go through the interleavings one by one. -/
theorem interleave_mem (schedule : List Nat) (threads : List (List Call)) :
    interleave schedule threads ∈ interleavings threads.flatten.length threads := by
  generalize counted : threads.flatten.length = count
  induction count generalizing schedule threads with
  | zero =>
    have := (interleave_perm schedule threads).length_eq
    simp only [interleavings, List.mem_singleton]
    exact List.eq_nil_of_length_eq_zero (by omega)
  | succ count ih =>
    have fewer {call left} (picked : (call, left) ∈ picks threads) : left.flatten.length = count := by
      have := (picks_perm picked).length_eq
      simp only [List.length_cons] at this
      omega
    cases schedule with
    | nil =>
      match found : picks threads with
      | [] => simp [picks_eq_nil.1 found] at counted
      | (call, left) :: _ =>
        have picked : (call, left) ∈ picks threads := by simp [found]
        rw [interleave, picks_flatten found]
        exact mem_interleavings picked (ih [] left (fewer picked))
    | cons choice schedule =>
      rw [interleave]
      split
      next picked =>
        have picked := List.mem_of_getElem? picked
        exact mem_interleavings picked (ih _ _ (fewer picked))
      next none_ => simp [picked_none none_] at counted

/-- Schedules leave nothing out: each choice of a next call is that of some number. -/
theorem interleave_complete {threads left : List (List Call)} {call : Call}
    (picked : (call, left) ∈ picks threads) (schedule : List Nat) :
    ∃ choice, interleave (choice :: schedule) threads = call :: interleave schedule left := by
  obtain ⟨choice, within, found⟩ := List.getElem_of_mem picked
  exact ⟨choice, by simp [interleave, Nat.mod_eq_of_lt within, List.getElem?_eq_getElem within, found]⟩

private theorem picks_single {threads : List (List Call)} {call : Call}
    (short : ∀ thread ∈ threads, thread.length ≤ 1) (within : call ∈ threads.flatten) :
    ∃ left, (call, left) ∈ picks threads ∧ ∀ thread ∈ left, thread.length ≤ 1 := by
  fun_induction picks threads with
  | case1 => cases within
  | case2 others ih => exact ih (by grind) (by simpa using within)
  | case3 first rest others ih =>
    obtain rfl : rest = [] := by simpa using short (first :: rest) (by simp)
    obtain rfl | later := List.mem_cons.1 (show call ∈ first :: others.flatten from within)
    · exact ⟨[] :: others, by simp, by grind⟩
    · obtain ⟨left, picked, _⟩ := ih (by grind) later
      exact ⟨[first] :: left, List.mem_cons_of_mem _ (List.mem_map.2 ⟨_, picked, rfl⟩), by grind⟩

/-- Every permutation is the shuffle by some schedule. -/
theorem shuffle_complete {others : List Call} (permuted : calls.Perm others) :
    ∃ schedule, shuffle schedule calls = others := by
  suffices ∀ threads : List (List Call), (∀ thread ∈ threads, thread.length ≤ 1) →
      threads.flatten.Perm others → ∃ schedule, interleave schedule threads = others from
    this _ (by simp) (by rwa [flatten_singletons])
  clear permuted
  induction others with
  | nil => exact fun threads _ empty => ⟨[], empty.eq_nil⟩
  | cons call rest ih =>
    intro threads short same
    obtain ⟨left, picked, short⟩ := picks_single short (same.mem_iff.2 List.mem_cons_self)
    obtain ⟨schedule, rfl⟩ := ih left short ((picks_perm picked).trans same).cons_inv
    obtain ⟨choice, chosen⟩ := interleave_complete picked schedule
    exact ⟨_, chosen⟩

end Py
