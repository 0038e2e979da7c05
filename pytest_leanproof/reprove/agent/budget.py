"""Counts tries, time and dollars, for one function and for the run."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_leanproof.reprove.agent.policy import Policy


class RunBudget:
    """Shared by the threads of one process. `share` is its part of the run, under xdist."""

    def __init__(self, policy: Policy, share: float = 1) -> None:
        self.policy, self.share = policy, share
        self.interrupted = threading.Event()
        self._changed = threading.Condition()
        self._dollars = policy.run.dollars * share  # neither spent nor set aside
        self._tries = self._open = 0
        self._started: float | None = None

    def interrupt(self) -> None:
        self.interrupted.set()
        with self._changed:
            self._changed.notify_all()

    @contextmanager
    def account(self) -> Iterator["Account"]:
        """Sets dollars aside first, so that conversations in parallel cannot overspend the run."""
        wanted = self.policy.function.dollars
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    self.interrupted.is_set()
                    or not self._open
                    or (self._open < self.policy.run.parallel and self._dollars >= wanted)
                )
            )
            self._started = self._started or time.monotonic()
            account = Account(self, max(min(wanted, self._dollars), 0))
            self._dollars -= account.granted
            self._open += 1
        try:
            yield account
        finally:
            with self._changed:
                self._dollars += account.granted - account.dollars
                self._open -= 1
                self._changed.notify_all()

    def take_try(self) -> bool:
        with self._changed:
            self._tries += 1
            return self._tries <= max(self.policy.run.tries * self.share, 1)

    def is_late(self) -> bool:
        return time.monotonic() - (self._started or 0) > 60 * self.policy.run.minutes


class Account:
    """What one function has spent."""

    def __init__(self, run: RunBudget, granted: float) -> None:
        self.run, self.granted = run, granted
        self.tries, self.dollars = 0, 0.0
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def why_stop_now(self) -> str | None:
        policy = self.run.policy
        if self.run.interrupted.is_set():
            return "interrupted"
        if self.seconds > 60 * policy.function.minutes:
            return _spent("function.minutes", policy.function.minutes)
        return _spent("run.minutes", policy.run.minutes) if self.run.is_late() else None

    def why_no_try(self) -> str | None:
        """The limit that forbids another try. If there is none, the try is counted."""
        policy = self.run.policy
        if reason := self.why_stop_now():
            return reason
        if self.dollars >= policy.function.dollars:
            return _spent("function.dollars", policy.function.dollars)
        if self.dollars >= self.granted:
            return _spent("run.dollars", policy.run.dollars)
        if self.tries >= policy.function.tries:
            return _spent("function.tries", policy.function.tries)
        if not self.run.take_try():
            return _spent("run.tries", policy.run.tries)
        self.tries += 1
        return None


def _spent(key: str, limit: float) -> str:
    return f"budget spent ({key} = {limit:g})"
