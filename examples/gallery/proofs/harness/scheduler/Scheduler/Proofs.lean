import harness.scheduler.Scheduler.Model

namespace harness.scheduler.Scheduler

abbrev Event := Py.Event Call Reply View

/-- The job that a call has taken out of the scheduler, by running it or by cancelling it. -/
def ended (e : Event) : Option Int :=
  match e.call, e.reply with
  | _, .ok (.run_next job) => job
  | .cancel job, .ok (.cancel true) => some job
  | _, _ => none

/-- A due job is live, and a job that has ended is neither live nor yet to be scheduled. -/
structure Sound (gone : List Int) (s : State) : Prop where
  once : gone.Nodup
  due : ∀ job ∈ s.due, job ∈ s.live
  live : ∀ job ∈ s.live, job < s.count
  gone : ∀ job ∈ gone, job < s.count ∧ job ∉ s.live

theorem sound_after {gone : List Int} {s : State} (call : Call) (sound : Sound gone s) :
    Sound (gone ++ (ended (Py.eventOf step view s call)).toList) (step s call).2 := by
  obtain ⟨_, _, _, _⟩ := sound
  cases call with
  | schedule => constructor <;> simp only [step, Code.schedule, ended] <;> grind
  | fire job => simp only [Py.eventOf, step, Code.fire]; constructor <;> grind [ended]
  | cancel job =>
    by_cases live : job ∈ s.live <;> constructor <;>
      simp only [step, Code.cancel, Code.forget, ended, live, decide_true, decide_false] <;> grind
  | run_next =>
    obtain ⟨_, _, _ | ⟨job, due⟩⟩ := s
    · exact (List.append_nil gone).symm ▸ ⟨‹_›, ‹_›, ‹_›, ‹_›⟩
    · show Sound (gone ++ [job]) ⟨_, List.filter (· ≠ job) _, List.filter (· ≠ job) _⟩
      constructor <;> simp only at * <;> grind

/-- No job ends twice. -/
theorem ends_once {calls trace} (ran : model calls = .ok trace) :
    (Py.events calls trace).Pairwise fun a b => ∀ job, ended a = some job → ended b ≠ some job := by
  obtain ⟨_, sound, _⟩ := Py.run_history ran (fun past => Sound (past.filterMap ended))
    (by rintro _ ⟨⟩; exact ⟨.nil, nofun, nofun, nofun⟩)
    (fun past s call sound => by
      have := sound_after call sound
      cases found : ended (Py.eventOf step view s call) <;> simpa [found] using this)
  exact (List.pairwise_filterMap.1 sound.once).imp fun differ job a b => differ job a job b rfl

/-- Two runs of one job would both end it. -/
theorem runs_once : Claim.runs_once model := fun _ _ ran =>
  List.pairwise_filterMap.2 <| (ends_once ran).imp fun {a b} differ => by grind [ended]

/-- So would a cancellation and a run. -/
theorem cancelled_never_runs : Claim.cancelled_never_runs model := by
  intro calls trace ran
  have once := ends_once ran
  simp only [List.forall_mem_map, List.mem_filter, List.mem_filterMap]
  rintro ⟨job, _⟩ ⟨⟨cancel, cancelled, said⟩, rfl⟩ _ ⟨run, there, gave⟩ rfl
  have : ended cancel = some job ∧ ended run = some job ∧ cancel ≠ run := by grind [ended]
  refine List.Pairwise.forall_of_forall_of_flip
    (R := fun a b => a ≠ b → ended a = some job → ended b ≠ some job) (fun _ _ same => absurd rfl same)
    (once.imp fun differ _ => differ job) (once.imp fun differ _ b a => differ job a b)
    cancelled there this.2.2 this.1 this.2.1

end harness.scheduler.Scheduler
