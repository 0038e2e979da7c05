import harness.transcript.Transcript.Model

namespace harness.transcript.Transcript

/-- Ids are places in the log, only earlier ones are deleted, and the live list is the log's. -/
structure Sound (s : State) : Prop where
  known : ∀ entry ∈ s.log, entry.id < s.log.length ∧ ∀ id, entry.deletes = some id → id < s.log.length
  live : s.messages = Code.resolve_deletions s.log

theorem resolve_eq (log : List Entry) : Code.resolve_deletions log =
    log.filter fun entry => entry.deletes = none ∧ ∀ other ∈ log, other.deletes ≠ some entry.id := by
  refine List.filter_congr fun entry _ => decide_eq_decide.2 ?_
  simp only [Py.Set.ofList]
  grind

theorem sound_at_first (s : State) : init = .ok s → Sound s := by
  rintro ⟨⟩
  exact ⟨nofun, rfl⟩

theorem sound_after (s : State) (call : Call) : Sound s → Sound (step s call).2 := by
  rintro ⟨known, live⟩
  rw [resolve_eq] at live
  cases call with
  | reload => exact ⟨known, rfl⟩
  | append text =>
    refine ⟨by simp only [step, Code.append, Py.len_list]; grind, ?_⟩
    simp only [step, Code.append, resolve_eq, live, List.filter_append, Py.len_list]
    congr 1
    · exact List.filter_congr (by grind)
    · exact (List.filter_eq_self.2 (by grind)).symm
  | delete message =>
    simp only [step, Code.delete, Py.len_list]
    split
    · exact ⟨known, live.trans (resolve_eq _).symm⟩
    refine ⟨by simp only; grind, ?_⟩
    simp only [resolve_eq, live, List.filter_append, List.filter_filter]
    rw [List.filter_cons_of_neg (by simp), List.filter_nil, List.append_nil]
    refine List.filter_congr fun entry _ => ?_
    simp only [List.forall_mem_append, List.forall_mem_singleton]
    grind

/-- A reload changes nothing, since the live list is always what the log resolves to. -/
theorem reload_equals_live : Claim.reload_equals_live model := fun _ _ ran =>
  Py.run_events ran Sound sound_at_first sound_after fun s call sound => by
    cases call <;> first | trivial | exact sound.live.symm

/-- The new id is the log's length, and every id in the log is less. -/
theorem id_is_new : Claim.id_is_new model := fun _ _ ran =>
  Py.run_events ran Sound sound_at_first sound_after fun s call sound => by
    cases call <;> first | trivial | exact fun entry there => Int.ne_of_lt (sound.known entry there).1

/-- A call appends to the log, or leaves it. -/
theorem log_only_grows : Claim.log_only_grows model := fun _ _ ran =>
  Py.run_events ran (fun _ => True) (by simp) (by simp) fun s call _ => by
    simp only [view, Py.sliceTo, Py.items_list, Py.build_list, Py.len_list,
      Py.take_bound _ (Int.natCast_nonneg _), Int.toNat_natCast]
    cases call <;> simp only [step, Code.append, Code.delete, Code.reload] <;> (try split) <;> simp

end harness.transcript.Transcript
