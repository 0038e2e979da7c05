"""Finds inputs at which a comparison flips, by moving numbers and lengths and watching it."""

import itertools
import math
from collections.abc import Generator, Iterator
from fractions import Fraction

from pytest_leanproof.differential.leaves import Path, leaves, moved, with_part
from pytest_leanproof.differential.messages import Distance
from pytest_leanproof.differential.types import PyType, Wire

# Yields inputs, and is sent the comparison's distance on each: None where it was not reached.
Steps = Generator[list[Wire], list[Distance | None], bool]
Direction = tuple[tuple[Path, int], ...]

_MOST_STEPS = 40


def approach(kind: PyType, case: Wire, distance: Distance, turn: int) -> Steps:
    """True if it got there. `turn` varies which part of the input is tried first."""
    if isinstance(distance, tuple):
        yield list(_with_operand_swapped(kind, case, *distance))
        return True
    for direction in _directions(kind, case, turn):
        if (yield from _along(kind, case, Fraction(distance), direction)):
            return True
    return False


def _with_operand_swapped(kind: PyType, case: Wire, left: str, right: str) -> Iterator[Wire]:
    """Where one side of a comparison of strings shows in the input, put the other side there."""
    for leaf in leaves(kind, case, 16):
        if leaf.kind.shape() == "String" and leaf.kind.measure(leaf.wire) is not None:
            for seen, wanted in ((left, right), (right, left)):
                if seen in leaf.wire:
                    before, _, after = leaf.wire.rpartition(seen) if seen else (leaf.wire, "", "")
                    for text in (leaf.wire.replace(seen, wanted, 1), before + wanted + after):
                        yield with_part(kind, case, leaf.path, text)
                yield with_part(kind, case, leaf.path, wanted)


def _directions(kind: PyType, case: Wire, turn: int) -> Iterator[Direction]:
    paths = [
        leaf.path for leaf in leaves(kind, case, 10) if leaf.kind.measure(leaf.wire) is not None
    ]
    turn %= len(paths) or 1
    paths = paths[turn:] + paths[:turn]
    yield from (((path, 1),) for path in paths)
    # Two at once, so that an earlier condition on both of them stays true.
    for first, second in itertools.combinations(paths[:3], 2):
        yield from (((first, 1), (second, sign)) for sign in (1, -1))


def _along(kind: PyType, case: Wire, start: Fraction, direction: Direction) -> Steps:
    """The secant method on whole numbers, with bisection once the sign has changed."""

    def at(amount: int) -> Wire:
        wire = case
        for path, sign in direction:
            wire = moved(kind, wire, path, sign * amount)
        return wire

    known = {0: start}

    def learn(amounts: list[int]) -> Generator[list[Wire], list[Distance | None], bool]:
        distances = yield [at(amount) for amount in amounts]
        found = {
            amount: Fraction(distance)
            for amount, distance in zip(amounts, distances, strict=True)
            if isinstance(distance, int | float) and math.isfinite(distance)
        }
        known.update(found)
        return any(distance != start for distance in found.values())

    # A wide step gets past the flat stretches of a floor division.
    for probe in ([1, -1], [37, -37], [100_003]):
        if (yield from learn(probe)):
            break
    else:
        return False
    for step in range(_MOST_STEPS):
        best, *others = sorted(known, key=lambda amount: (abs(known[amount]), abs(amount)))
        across = [amount for amount in others if known[amount] * known[best] < 0]
        other = min(across, key=lambda amount: abs(amount - best), default=None)
        if known[best] == 0 or (other is not None and abs(other - best) == 1):
            yield from learn([best - 1, best + 1])
            return known[best] == 0 or known[best].denominator > 1
        if other is not None:  # the nearest point on this side bounds the crossing better
            inside = (a for a in known if min(best, other) <= a <= max(best, other) and a != other)
            best = min(inside, key=lambda amount: abs(amount - (other or 0)))
            if abs(other - best) == 1:
                return False
        partner = other if other is not None else next(a for a in others if known[a] != known[best])
        guess = round(best - known[best] * (partner - best) / (known[partner] - known[best]))
        if other is not None and (step % 3 == 2 or guess in known):
            guess = (best + other) // 2
        if guess in known or guess.bit_length() > 600:
            return False
        yield from learn([guess])
        if guess not in known or (
            other is None and step > 3 and abs(known[guess]) >= abs(known[best])
        ):
            return False
    return False
