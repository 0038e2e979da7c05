"""All that the reports of one run are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pytest_leanproof.gate.verdict import Verdict

if TYPE_CHECKING:
    from pytest_leanproof.gate.promises import Comparison
    from pytest_leanproof.reprove.agent.effort import Effort


@dataclass(frozen=True)
class Place:
    """Where a function and its claims are. `path` starts from the project's root."""

    nodeid: str
    path: str
    line: int
    claims: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class RunOutcome:
    """A function fails if its verdict has problems, also those of `--leanproof-locked`."""

    verdicts: Sequence[Verdict]
    places: Mapping[str, Place]
    left_out: int = 0
    efforts: Mapping[str, "Effort"] = field(default_factory=dict)
    comparison: "Comparison | None" = None
