"""Learns which sizes of which arguments are too costly, so that the search avoids them."""

import bisect
from collections import Counter

from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.signature import Arguments
from pytest_leanproof.differential.types import Wire

_EDGES = (17, 64, 256, 1 << 11, 1 << 14, 1 << 17, 1 << 21, 1 << 26, 1 << 33, 1 << 63)

# An argument's position, whether it is below one, and how many of the edges it is past.
SizeClass = tuple[int, bool, int]


class Costs:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self._finished: Counter[SizeClass] = Counter()
        self._wasted: Counter[SizeClass] = Counter()

    def _classes(self, case: Wire) -> list[SizeClass]:
        found = []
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

    def admits(self, case: Wire, draw: Draw) -> bool:
        for each in self._classes(case) if self._wasted else ():
            if (wasted := self._wasted[each]) > 1:
                good = self._finished[each] + 1
                if draw.random() * (good + wasted * max(1, wasted / good)) > good:
                    return False
        return True

    def forget(self) -> None:
        self._wasted.clear()
