"""What a sub-agent is doing, from reports that may come late, twice, or out of order."""

from enum import IntEnum

from pytest_leanproof import proves


class Status(IntEnum):
    """Of two reports about one attempt, the greater is the later."""

    QUEUED = 0
    RUNNING = 1
    FAILED = 2
    DONE = 3


@proves("any_order", lambda one, other: one == other, permuting=["report"])
@proves("attempt_never_falls", lambda before, after: before.attempt <= after.attempt)
@proves(
    "never_goes_back",
    lambda before, after: before.attempt < after.attempt or before.status <= after.status,
)
class StatusTracker:
    def __init__(self) -> None:
        self.attempt = 0
        self.status = Status.QUEUED

    @proves(
        "a_later_attempt_wins",
        lambda attempt, status, after: after.attempt == attempt and after.status == status,
        assuming=lambda before, attempt: before.attempt < attempt,
    )
    def report(self, attempt: int, status: Status) -> None:
        if attempt > self.attempt:
            self.attempt, self.status = attempt, status
        elif attempt == self.attempt and status > self.status:
            self.status = status
