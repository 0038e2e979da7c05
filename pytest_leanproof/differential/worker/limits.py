"""Ends a call that takes too long or too much memory. pytest kills what cannot be ended here."""

import signal
import sys
import time
from types import FrameType

import psutil

from pytest_leanproof.differential.messages import Budget

# For a call whose steps are not to be limited.
ANY_STEPS = 1 << 60
_TICK_SECONDS = 0.05
_EXTRA_MEMORY = 1 << 30
# Positions in the memory that is shared with pytest. PIPES_CLEAN is 1 while the end of the child
# would leave no part of a message behind, and none on its way.
POSITION, HEARTBEAT, PIPES_CLEAN = SHARED = range(3)


def wall_seconds(budget: Budget) -> float:
    """For a call that waits in place of working. Generous, since the machine may be busy."""
    return 3 + 3 * budget.seconds


class OverBudget(BaseException):
    """Not an Exception, so that few handlers swallow it. `Meter.overrun` is set even then."""


class Meter:
    def __init__(self, progress: memoryview) -> None:
        self.progress = progress
        self.budget = Budget()
        self.steps = self.turns = 0
        self.running = False
        # "costly" or "slow", once the current call has run out.
        self.overrun = ""
        self._started: tuple[float, float] | None = None
        if sys.platform != "win32":
            import resource

            most = psutil.Process().memory_info().vms + _EXTRA_MEMORY
            soft, hard = resource.getrlimit(resource.RLIMIT_AS)
            if sys.platform == "linux" and not 0 <= soft < most:
                resource.setrlimit(resource.RLIMIT_AS, (most, hard))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.signal(signal.SIGALRM, self._tick)
            signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)

    def begin(self, position: int, steps: int) -> None:
        self.progress[POSITION] = position
        self.progress[HEARTBEAT] += 1
        self.steps, self.overrun, self._started = steps, "", None
        self.running = True

    def step(self) -> None:
        self.steps -= 1
        if self.steps < 0 and self.running:
            self.overrun = "costly"
            raise OverBudget

    def turn(self) -> None:
        """A step of a `while` loop."""
        self.turns += 1
        self.step()

    def _tick(self, signal_number: int, frame: FrameType | None) -> None:
        if not self.running or _is_importing(frame):
            self.progress[HEARTBEAT] += 1
            self._started = None
            return
        now = time.process_time(), time.monotonic()
        cpu, wall = self._started = self._started or now
        if now[0] - cpu > self.budget.seconds or now[1] - wall > wall_seconds(self.budget):
            self.overrun = "slow"
            raise OverBudget


def _is_importing(frame: FrameType | None) -> bool:
    """A late import is paid once, and half an import would break every later call."""
    while frame and frame.f_code.co_name != "guarded":
        if frame.f_code.co_name == "_find_and_load":
            return True
        frame = frame.f_back
    return False
