"""PLANTED BUG: a cancelled one-shot job runs anyway. The fix is `harness.scheduler.Scheduler`."""

from harness import scheduler

from pytest_leanproof import proves


@proves(
    "cancelled_never_runs",
    scheduler.cancelled_never_runs,
    unchecked=scheduler.LOCKED,
    known_bug="planted: cancel forgets a job whose timer has gone off",
)
class Scheduler(scheduler.Scheduler):
    def cancel(self, job: int) -> bool:
        was_live = job in self._live
        self._live = [each for each in self._live if each != job]
        return was_live
