from harness import scheduler as fixed
from planted import scheduler as planted


def run_after_a_late_cancel(scheduler):
    job = scheduler.schedule()
    scheduler.fire(job)
    assert scheduler.cancel(job)
    return scheduler.run_next()


def test_a_cancelled_job_runs_anyway():
    assert run_after_a_late_cancel(planted.Scheduler()) == 0
    assert run_after_a_late_cancel(fixed.Scheduler()) is None
