import LeanProof

/-! A claim about the last call of every sequence is a claim about every call and its past. -/

namespace harness

variable {State Call Reply View : Type} {init : Py.Result State}
  {step : State → Call → Py.Result Reply × State} {view : State → View}
  {calls : List Call} {trace : Py.Trace Reply View}

/-- What a call does in each state that fits its past, the last call of a run does. -/
theorem run_latest {claim : List (Py.Event Call Reply View) → Py.Event Call Reply View → Prop}
    (ran : Py.run init step view calls = .ok trace)
    (fits : List (Py.Event Call Reply View) → State → Prop)
    (first : ∀ state, init = .ok state → fits [] state)
    (next : ∀ past state call, fits past state →
      fits (past ++ [Py.eventOf step view state call]) (step state call).2 ∧
        claim past (Py.eventOf step view state call)) :
    ∀ last, (Py.events calls trace).getLast? = some last →
      claim (Py.events calls trace).dropLast last := by
  obtain ⟨_, holds, _⟩ := Py.run_history ran
    (fun past state => fits past state ∧ ∀ last, past.getLast? = some last → claim past.dropLast last)
    (by simpa using first) (fun past state call holds => by simpa using next past state call holds.1)
  exact holds.2

end harness
