import harness.caching.deduplicate.Model

namespace harness.caching.deduplicate

/-- What is sent for an output depends only on those before it. -/
def block (shortest : Int) (earlier : List String) (output : String) : Block :=
  if output ∈ earlier ∧ shortest ≤ Py.len output then ⟨"", some (earlier.idxOf output)⟩
  else ⟨output, none⟩

def blocks (shortest : Int) (outputs : List String) : List Block :=
  outputs.mapIdx fun i => block shortest (outputs.take i)

/-- Later outputs only add blocks. -/
theorem blocks_append (shortest : Int) (history later : List String) :
    blocks shortest (history ++ later) = blocks shortest history ++
      later.mapIdx fun i => block shortest ((history ++ later).take (i + history.length)) := by
  rw [blocks, List.mapIdx_append, List.append_left_inj]
  exact List.mapIdx_eq_mapIdx_iff.mpr fun i h => by rw [List.take_append_of_le_length (by omega)]

/-- The block of each output. -/
theorem blocks_at (shortest : Int) {outputs : List String} {i : Nat} (h : i < outputs.length) :
    (blocks shortest outputs)[i]? = some (block shortest (outputs.take i) outputs[i]) := by
  simp [blocks, h]

/-- The loop's table holds the first position of each long output. -/
theorem model_eq (outputs : List String) (shortest : Int) :
    model outputs shortest = .ok (blocks shortest outputs) := by
  rw [Py.eq_ok]
  simp only [model, Py.ensures_bind]
  py_for (fun seen state => state.1 = blocks shortest seen ∧ ∀ output, state.2.get? output =
    if output ∈ seen ∧ shortest ≤ Py.len output then some (seen.idxOf output : Int) else none)
  · exact ⟨rfl, by simp⟩
  · rintro seen output ⟨_, first⟩ - ⟨rfl, positions⟩
    have grows : blocks shortest (seen ++ [output]) = blocks shortest seen ++ [block shortest seen output] := by
      simp [blocks_append]
    have known := (Py.Dict.get?_facts first output).1
    have length : Py.len (blocks shortest seen) = seen.length := by simp [blocks]
    dsimp only at positions ⊢
    rw [grows, block, length]
    by_cases repeats : output ∈ seen ∧ shortest ≤ Py.len output
    · rw [positions, if_pos repeats] at known
      rw [if_pos (by simpa using known), if_pos repeats, Py.Dict.get, positions, if_pos repeats]
      refine ⟨rfl, fun other => ?_⟩
      by_cases earlier : other ∈ seen
      · simp [positions, earlier, List.idxOf_append]
      · simp [positions, earlier, show other ≠ output from fun same => earlier (same ▸ repeats.1)]
    · rw [positions, if_neg repeats] at known
      rw [if_neg (known.mp rfl), if_neg repeats]
      refine ⟨rfl, fun other => ?_⟩
      rw [apply_ite (Py.Dict.get? · other), Py.Dict.get?_set, positions, List.idxOf_append]
      by_cases same : output = other
      · subst same
        by_cases long : shortest ≤ Py.len output
        · have fresh : output ∉ seen := fun earlier => repeats ⟨earlier, long⟩
          simp [-Py.len_string, long, fresh]
        · simp only [long, and_false, if_false]
      · by_cases earlier : other ∈ seen <;> simp [same, Ne.symm same, earlier]
  · exact fun _ holds => holds.1

/-- The result for a history is a prefix of the result for any longer one. -/
theorem prefix_stable : Claim.prefix_stable model := by
  refine fun history later shortest => ⟨_, model_eq .., _, model_eq .., ?_⟩
  rw [blocks_append, Py.len_list, Py.sliceTo_eq_take _ (Int.natCast_nonneg _)]
  exact List.take_left' List.length_mapIdx

/-- A reference points back to a block that has the full text. -/
theorem loses_nothing : Claim.loses_nothing model := by
  refine fun outputs shortest => ⟨_, model_eq .., List.length_mapIdx, fun i h => ?_⟩
  rw [blocks_at shortest h, block]
  split
  case isFalse => exact .inl rfl
  case isTrue repeats =>
    have before := List.idxOf_lt_length_of_mem repeats.1
    have there := List.getElem_idxOf before
    have first (k) (lt : k < (outputs.take i).idxOf outputs[i]) := List.not_of_lt_findIdx lt
    rw [List.getElem_take] at there
    rw [List.length_take] at before
    refine .inr ⟨_, by omega, rfl, ?_⟩
    rw [blocks_at shortest (by omega), there, block, if_neg]
    rintro ⟨earlier, -⟩
    obtain ⟨k, lt, same⟩ := List.mem_take_iff_getElem.mp earlier
    simpa [same] using first k (by omega)

/-- An output is replaced just when it is a long repeat. -/
theorem replaces_exactly_the_long_repeats : Claim.replaces_exactly_the_long_repeats model := by
  refine fun outputs shortest => ⟨_, model_eq .., fun i h => ?_⟩
  rw [blocks_at shortest h, block]
  split
  · exact iff_of_true rfl ‹_›
  · exact iff_of_false nofun ‹_›

end harness.caching.deduplicate
