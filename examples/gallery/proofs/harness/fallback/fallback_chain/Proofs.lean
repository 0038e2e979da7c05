import harness.fallback.fallback_chain.Model

namespace harness.fallback.fallback_chain

/-- What holds of the chain whenever the loop tests its condition. -/
structure Walked (start : String) (table : Py.Dict String String) (current : String)
    (chain : List String) (unused : Py.Dict String String) : Prop where
  starts : ∃ rest, chain = start :: rest
  distinct : chain.Nodup
  linked : ∀ pair ∈ chain.zip chain.tail, table.get? pair.1 = some pair.2
  short : chain.length + unused.length ≤ table.length + 1
  genuine : ∀ one other, unused.get? one = some other → table.get? one = some other
  used : ∀ one other, table.get? one = some other → one ∈ unused.keys ∨ other ∈ chain
  reached : current ∈ chain
  waiting : ∀ one ∈ chain, one ∈ unused.keys → one = current ∧ chain.getLast? = some current

/-- Extending a chain adds one pair of neighbours. -/
theorem pairs_concat {chain : List String} {last : String} (ends : chain.getLast? = some last)
    (next : String) :
    (chain ++ [next]).zip (chain ++ [next]).tail = chain.zip chain.tail ++ [(last, next)] := by
  induction chain with
  | nil => cases ends
  | cons first rest ih =>
    cases rest with
    | nil => cases ends; rfl
    | cons second rest => exact congrArg ((first, second) :: ·) (ih ends)

/-- Using a fallback lowers the loop's measure. -/
theorem erase_shortens {unused : Py.Dict String String} {key : String} (h : key ∈ unused.keys) :
    (unused.erase key).length < unused.length := by
  obtain ⟨value, item⟩ := Py.Dict.mem_keys h
  exact List.length_filter_lt_length_iff_exists.mpr ⟨_, item, by simp⟩

/-- One pass keeps the invariant. -/
theorem Walked.step {start table current chain unused next}
    (h : Walked start table current chain unused) (there : current ∈ unused.keys)
    (found : unused.get? current = some next) :
    Walked start table next (if next ∈ chain then chain else chain ++ [next]) (unused.erase current) := by
  have shorter := erase_shortens there
  have link := h.genuine _ _ found
  have short := h.short
  have genuine (one other) (kept : (unused.erase current).get? one = some other) :=
    h.genuine one other (by rw [Py.Dict.get?_erase] at kept; split at kept <;> first | exact kept | cases kept)
  have spent (one) (earlier : one ∈ chain) : one ∉ (unused.erase current).keys := fun left =>
    have left := (Py.Dict.mem_keys_erase ..).mp left
    left.2 (h.waiting one earlier left.1).1
  have used (one other) (given : table.get? one = some other) :
      one ∈ (unused.erase current).keys ∨ other ∈ chain ∨ other = next := by
    by_cases same : one = current
    · exact .inr (.inr (Option.some.inj (given.symm.trans (same ▸ link))))
    · exact (h.used one other given).imp (fun left => (Py.Dict.mem_keys_erase ..).mpr ⟨left, same⟩) .inl
  split
  case isTrue again =>
    exact ⟨h.starts, h.distinct, h.linked, by omega, genuine,
      fun one other given => (used one other given).imp_right (·.elim id (· ▸ again)), again,
      fun one earlier left => absurd left (spent one earlier)⟩
  case isFalse fresh =>
    refine ⟨h.starts.elim fun rest whole => ⟨rest ++ [next], whole ▸ rfl⟩, ?_, ?_,
      by rw [List.length_append, List.length_singleton]; omega, genuine, by simpa using used,
      List.mem_concat_self, fun one given left => ⟨?_, List.getLast?_concat⟩⟩
    · exact (List.perm_append_singleton ..).nodup_iff.mpr (List.nodup_cons.mpr ⟨fresh, h.distinct⟩)
    · rw [pairs_concat (h.waiting _ h.reached there).2]
      exact List.forall_mem_append.mpr ⟨h.linked, List.forall_mem_singleton.mpr link⟩
    · exact List.mem_singleton.mp ((List.mem_append.mp given).resolve_left (spent one · left))

/-- The loop ends, at a model that has no unused fallback. -/
theorem model_spec (start : String) (table : Py.Dict String String) :
    ∃ chain, model start table = .ok chain ∧
      ∃ current unused, Walked start table current chain unused ∧ current ∉ Py.Dict.keys unused := by
  rw [Py.exists_ok_and]
  simp only [model, Py.ensures_bind]
  py_while (fun state => Walked start table state.1 state.2.1 state.2.2)
  · exact ⟨⟨[], rfl⟩, by simp, nofun, by simp [Nat.add_comm], fun _ _ => id,
      fun one other given => .inl (Py.Dict.mem_item ((Py.Dict.get?_facts ..).2 _ given).1).1,
      List.mem_singleton_self _, by simp⟩
  · rintro ⟨current, chain, unused⟩ walked
    simp only [Py.ensures_ite, Py.ensures_bind, Py.ensures_orRaise, Py.ensures_ok,
      Py.Step.leaves_next, Py.Step.leaves_exit, Py.len_list]
    refine ⟨fun there => ⟨fun none => (Py.Dict.get?_facts ..).1.mp none there, fun next found => ?_⟩,
      fun ends => ⟨_, _, walked, ends⟩⟩
    have shorter := erase_shortens there
    have step := walked.step there found
    exact ⟨fun fresh => ⟨by rwa [if_neg fresh] at step, by omega⟩,
      fun again => ⟨by rwa [if_pos (Decidable.not_not.mp again)] at step, by omega⟩⟩

/-- The chain ends, with at most one model for each fallback and the first choice. -/
theorem stops : Claim.stops model := fun start table _ =>
  have ⟨chain, returns, _, _, walked, _⟩ := model_spec start table
  ⟨chain, returns, by have := walked.short; simp only [Py.len_list]; omega⟩

/-- No model is tried twice. -/
theorem never_repeats : Claim.never_repeats model := fun start table _ =>
  have ⟨chain, returns, _, _, walked, _⟩ := model_spec start table
  ⟨chain, returns, walked.distinct⟩

/-- The chosen model comes first. -/
theorem starts_with_the_choice : Claim.starts_with_the_choice model := by
  intro start table _
  obtain ⟨chain, returns, _, _, walked, _⟩ := model_spec start table
  obtain ⟨rest, rfl⟩ := walked.starts
  exact ⟨_, returns, start, rfl, rfl⟩

/-- Each model is followed by its fallback. -/
theorem follows_the_table : Claim.follows_the_table model := fun start table _ =>
  have ⟨chain, returns, _, _, walked, _⟩ := model_spec start table
  ⟨chain, returns, walked.linked⟩

/-- The fallback of each model in the chain is in the chain too. -/
theorem tries_everything : Claim.tries_everything model := by
  intro start table _
  obtain ⟨chain, returns, _, _, walked, ends⟩ := model_spec start table
  refine ⟨chain, returns, fun one reached listed => ?_⟩
  cases given : table.get? one with
  | none => exact absurd listed ((Py.Dict.get?_facts ..).1.mp given)
  | some other =>
    exact ⟨other, by rw [Py.Dict.get, given]; rfl, (walked.used one other given).resolve_left
      fun left => ends ((walked.waiting one reached left).1 ▸ left)⟩

end harness.fallback.fallback_chain
