"""Learns which sizes of which arguments are too costly, so that the search avoids them."""

import bisect
from collections import Counter
from collections.abc import Sequence

from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.messages import MANY_STEPS
from pytest_leanproof.differential.signature import Arguments
from pytest_leanproof.differential.types import Wire

_EDGES = (17, 64, 256, 1 << 11, 1 << 14, 1 << 17, 1 << 21, 1 << 26, 1 << 33, 1 << 63)
_MOST_RECENT = 4000

# An argument's position, whether it is below one, and how many of the edges it is past.
SizeClass = tuple[int, bool, int]


class Costs:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self._finished: Counter[SizeClass] = Counter()
        self._wasted: Counter[SizeClass] = Counter()
        # By size class, with None for inputs that are small throughout.
        self._calls: Counter[SizeClass | None] = Counter()
        self._steps: Counter[SizeClass | None] = Counter()
        # One input is asked about several times. Holding it keeps its `id` from being reused.
        self._recent: dict[int, tuple[Wire, list[SizeClass]]] = {}

    def _classes(self, case: Wire) -> list[SizeClass]:
        if known := self._recent.get(id(case)):
            return known[1]
        if len(self._recent) > _MOST_RECENT:
            self._recent.clear()
        found: list[SizeClass] = []
        self._recent[id(case)] = case, found
        for at, (kind, wire) in enumerate(zip(self.arguments.items, case, strict=True)):
            rank = bisect.bisect(_EDGES, kind.magnitude(wire))
            low = type(wire) is int and wire <= 0
            if rank or low:  # a loop may never end for numbers below one, however small
                found.append((at, low, rank))
        return found

    def note_finished(self, cases: list[Wire]) -> None:
        if self._wasted:
            for case in cases:
                self._finished.update(self._classes(case))

    def note_costly(self, case: Wire, weight: int) -> None:
        """Blames the sizes with the worst record, and larger ones that have none yet."""
        classes = self._classes(case)
        least = min((self._finished[each] for each in classes), default=0)
        for at, low, rank in (each for each in classes if self._finished[each] <= least):
            for larger in range(rank, len(_EDGES) + 1):
                if larger == rank or not self._finished[at, low, larger]:
                    self._wasted[at, low, larger] += weight

    def note_steps(self, cases: list[Wire], steps: dict[int, int]) -> None:
        if steps or self._steps:
            for at, case in enumerate(cases):
                classes: Sequence[SizeClass | None] = self._classes(case) or [None]
                for each in classes:
                    self._calls[each] += 1
                    self._steps[each] += steps.get(at, 0)

    def thinned(self, cases: list[Wire], draw: Draw) -> list[Wire]:
        """For inputs that are mere guesses: the dearer their kind, the fewer are kept."""
        if not self._steps:
            return cases
        average = {each: self._steps[each] / calls for each, calls in self._calls.items()}
        fair = max(MANY_STEPS, 2 * average.get(None, 0))
        dearest = (
            max((average.get(c, 0) for c in self._classes(case)), default=0) for case in cases
        )
        return [
            case
            for case, steps in zip(cases, dearest, strict=True)
            if draw.random() * steps <= fair
        ]

    def admits(self, case: Wire, draw: Draw) -> bool:
        for each in self._classes(case) if self._wasted else ():
            if (wasted := self._wasted[each]) > 1:
                good = self._finished[each] + 1
                if draw.random() * (good + wasted * max(1, wasted / good)) > good:
                    return False
        return self.arguments.affords(case, draw)

    def doubt(self) -> None:
        """Inputs were noted as finished before the model had answered."""
        self._finished.clear()

    def forget(self) -> None:
        self._wasted.clear()
