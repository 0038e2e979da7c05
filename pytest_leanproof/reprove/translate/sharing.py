"""Which values may be, or hold, the same mutable object.

Lean's values never change, so a mutation is translated as a new value for one variable. That is
faithful only if whatever else can see the object is not used again.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

# The number says when the mark was made, and the rest tells apart marks of one moment.
Mark: TypeAlias = tuple[int, Hashable]
# An object with this mark may be reachable in ways that are not tracked, so it must not change.
UNTRACKED: Mark = (-1, "untracked")


def variable_mark(key: Hashable) -> Mark:
    """Held by a generator that will read the variable later."""
    return (-1, key)


@dataclass(frozen=True)
class Sharing:
    """The marks of the object itself, and of all within it. A new object has none.

    `watched` is what an iterator or a view has yet to read.
    """

    own: frozenset[Mark] = frozenset()
    inner: frozenset[Mark] = frozenset()
    watched: frozenset[Mark] = frozenset()

    @property
    def marks(self) -> frozenset[Mark]:
        return self.own | self.inner | self.watched

    @property
    def roles(self) -> tuple[frozenset[Mark], ...]:
        return (self.own, self.inner, self.watched)

    def __or__(self, other: Sharing) -> Sharing:
        return Sharing(self.own | other.own, self.inner | other.inner, self.watched | other.watched)

    def of_item(self) -> Sharing:
        return Sharing(self.inner, self.inner, self.watched)

    def as_item(self) -> Sharing:
        """What a container gains by taking the object in. It may already hold it."""
        held = self.own | self.inner
        return Sharing(inner=held | {UNTRACKED} if held else held, watched=self.watched)


NEW = Sharing()
CONSTANT = Sharing(frozenset({UNTRACKED}), frozenset({UNTRACKED}))


def combined(parts: Iterable[Sharing]) -> Sharing:
    found = NEW
    for part in parts:
        found |= part
    return found
