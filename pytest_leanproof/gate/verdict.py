"""What the gate says of one function. All of it is plain data, fit for JSON."""

from dataclasses import dataclass, field
from typing import Any

# In order: a function's status is the first of these that applies.
FAILURES = (
    *("error", "orphaned", "rejected", "counterexample", "unapproved", "drift", "unproved"),
    *("unexercised", "unpinned"),
)
STATUSES = (*FAILURES, "known_bug", "revalidated", "verified")
OUTCOMES = ("proved", "bounded", "falsified", "open")


@dataclass(frozen=True)
class Problem:
    """`message` says what happened, and `remedy` what to do next."""

    status: str
    message: str
    remedy: str = ""
    claim: str | None = None
    path: str | None = None
    line: int | None = None
    # A call that shows it, as Python.
    call: str | None = None


@dataclass(frozen=True)
class ClaimReport:
    name: str
    outcome: str
    text: str = ""
    witness: str | None = None
    # The share of the inputs tried that met the claim's assumptions.
    met: float | None = None
    axioms: tuple[str, ...] = ()
    known_bug: str | None = None
    bounded_cases: int | None = None
    # What the claim rests on that nothing checks. Every report shows it.
    unchecked: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    name: str
    status: str
    problems: tuple[Problem, ...] = ()
    claims: tuple[ClaimReport, ...] = ()
    # Distinct inputs on which code and model were compared, and those that cost too much.
    cases: int = 0
    too_costly: int = 0
    notes: tuple[str, ...] = ()
    lean: str | None = None
    # What differs from the pin: names of code, and "the model".
    changes: tuple[str, ...] = ()
    cached: bool = False
    # What only the HTML page shows.
    details: dict[str, Any] = field(default_factory=dict)

    def as_data(self) -> dict[str, Any]:
        """Not `asdict`, whose deep copy costs more than finding the verdict in the cache."""
        return vars(self) | {
            "claims": [{**vars(each)} for each in self.claims],
            "problems": [{**vars(each)} for each in self.problems],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Verdict":
        claims = (
            ClaimReport(**each | {name: tuple(each[name]) for name in ("axioms", "unchecked")})
            for each in data["claims"]
        )
        problems = (Problem(**each) for each in data["problems"])
        lists = {
            "claims": claims,
            "problems": problems,
            "notes": data["notes"],
            "changes": data["changes"],
        }
        return cls(**{**data, **{name: tuple(items) for name, items in lists.items()}})
