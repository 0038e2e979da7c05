"""What the agent spent on one function. Plain data, fit for JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    name: str
    outcome: str
    tries: int
    seconds: float
    dollars: float
    transcript: str | None
    # Why the agent could not be used, if it could not.
    failure: str | None
