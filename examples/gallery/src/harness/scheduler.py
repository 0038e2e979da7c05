"""One-shot jobs, such as a reminder. A timer moves those that are due to a worker's queue."""

from typing import Any

from pytest_leanproof import proves

LOCKED = "each call holds the scheduler's lock"


def cancelled_never_runs(history: Any) -> bool:
    stopped = [call.job for call in history.cancel if call.result]
    return all(run.result != job for job in stopped for run in history.run_next)


@proves("cancelled_never_runs", cancelled_never_runs, unchecked=LOCKED)
@proves("runs_once", "run_next never gives one job twice", unchecked=LOCKED)
class Scheduler:
    def __init__(self) -> None:
        self._count = 0
        self._live: list[int] = []  # neither run nor cancelled
        self._due: list[int] = []

    def schedule(self) -> int:
        job = self._count
        self._count += 1
        self._live.append(job)
        return job

    def fire(self, job: int) -> None:
        """The job's timer has gone off."""
        if job in self._live:
            self._due.append(job)

    def cancel(self, job: int) -> bool:
        """True if that has stopped the job."""
        was_live = job in self._live
        self._forget(job)
        return was_live

    def run_next(self) -> int | None:
        """The job that the worker is to run."""
        if not self._due:
            return None
        job = self._due[0]
        self._forget(job)
        return job

    def _forget(self, job: int) -> None:
        self._live = [each for each in self._live if each != job]
        self._due = [each for each in self._due if each != job]
