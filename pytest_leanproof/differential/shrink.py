"""Makes a failing input as small as it can."""

import itertools
import time
from collections.abc import Callable, Iterator

from pytest_leanproof.differential.leaves import leaves, moved, with_part
from pytest_leanproof.differential.types import PyType, Wire

_BATCH = 32
# Characters of input that one shrinking may try, so that a long input cannot make it slow.
_MOST_WORK = 600_000
_MOST_SECONDS = 15


def size(kind: PyType, wire: Wire) -> tuple[int, int]:
    return len(repr(wire)), kind.magnitude(wire)


def shrink(kind: PyType, wire: Wire, fails: Callable[[list[Wire]], list[bool]]) -> Wire:
    """Passes over the simpler values until one whole pass finds none that fails.

    `fails` answers for each value in turn, and may stop after the first that does.
    """
    passing: set[str] = set()
    taken = {repr(wire)}
    work, deadline = 0, time.monotonic() + _MOST_SECONDS

    def candidates(start: int) -> Iterator[tuple[int, str, Wire]]:
        every = enumerate(itertools.chain(_simpler(kind, wire), _simpler_together(kind, wire)))
        for at, candidate in itertools.islice(every, start, None):
            if (key := repr(candidate)) not in passing and key not in taken:
                yield at, key, candidate

    start, remaining = 0, candidates(0)
    while work < _MOST_WORK and time.monotonic() < deadline:
        batch = list(itertools.islice(remaining, _BATCH if len(repr(wire)) < 500 else 4))
        if not batch and start == 0:
            break
        work += sum(len(key) + 20 for _, key, _ in batch)
        failing = fails([candidate for *_, candidate in batch]) if batch else []
        passing.update(key for (_, key, _), bad in zip(batch, failing, strict=False) if not bad)
        if any(failing):
            at, key, wire = batch[failing.index(True)]
            taken.add(key)
            # What came long before this has just passed, and most likely still does.
            start = max(at - _BATCH // 2, 0)
            remaining = candidates(start)
        elif not batch:
            start, remaining = 0, candidates(0)
    return wire


def _simpler(kind: PyType, wire: Wire) -> Iterator[Wire]:
    yield from kind.simpler(wire)
    parts = kind.parts(wire)
    values = [value for _, value in parts]
    for at, (part_kind, part) in enumerate(parts[:100]):
        for simpler in _simpler(part_kind, part):
            yield kind.assemble(wire, [*values[:at], simpler, *values[at + 1 :]])


def _simpler_together(kind: PyType, wire: Wire) -> Iterator[Wire]:
    """Values that fail only while they keep in step, such as a length and its limit."""
    found = leaves(kind, wire, 12)
    for first, second in itertools.combinations(found, 2):
        if first.path == second.path[: len(first.path)]:
            continue
        if first.kind.shape() == second.kind.shape() == "String":
            for char in list(dict.fromkeys(first.wire))[:8]:
                for other in ("", "a") if char != "a" else ("",):
                    both = with_part(kind, wire, first.path, first.wire.replace(char, other))
                    yield with_part(kind, both, second.path, second.wire.replace(char, other))
        a, b = first.kind.measure(first.wire), second.kind.measure(second.wire)
        if a is None or b is None:
            continue
        step = min(abs(a), abs(b))
        while step:
            toward_zero = moved(kind, wire, first.path, -step if a > 0 else step)
            for ratio in (1, 2, 3, 4):
                if step * ratio <= abs(b):
                    yield moved(kind, toward_zero, second.path, step * ratio * (-1 if b > 0 else 1))
            step //= 2
    for count in (len(found), 3):
        group = [leaf for leaf in found[:count] if leaf.kind.shape() == "Int" and leaf.wire]
        step = min((abs(leaf.wire) for leaf in group), default=0) if len(group) > 2 else 0
        while step:
            shifted = wire
            for leaf in group:
                shifted = moved(kind, shifted, leaf.path, -step if leaf.wire > 0 else step)
            yield shifted
            step //= 2
