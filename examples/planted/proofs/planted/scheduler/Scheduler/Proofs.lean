import planted.scheduler.Scheduler.Model

namespace planted.scheduler.Scheduler

theorem bug_cancelled_never_runs : ¬ Claim.cancelled_never_runs model := by
  intro claim
  exact absurd (claim [(Call.schedule), (Call.fire 0), (Call.cancel 0), (Call.run_next)]) (by decide +kernel)

end planted.scheduler.Scheduler
