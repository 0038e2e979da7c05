"""Makes a failing input as small as it can."""

import itertools
import time
from collections.abc import Callable, Iterator

from pytest_leanproof.differential.leaves import leaves, moved, with_part
from pytest_leanproof.differential.types import PyType, Wire

_BATCH = 32
_MOST_TRIES = 20_000
_MOST_SECONDS = 15


def size(kind: PyType, wire: Wire) -> tuple[int, int]:
    return len(repr(wire)), kind.magnitude(wire)


def shrink(kind: PyType, wire: Wire, fails: Callable[[list[Wire]], list[bool]]) -> Wire:
    tried = {repr(wire)}
    deadline = time.monotonic() + _MOST_SECONDS

    def untried(start: Wire) -> Iterator[Wire]:
        for candidate in itertools.chain(_simpler(kind, start), _simpler_together(kind, start)):
            if repr(candidate) not in tried:
                tried.add(repr(candidate))
                yield candidate

    candidates = untried(wire)
    while len(tried) < _MOST_TRIES and time.monotonic() < deadline:
        batch = list(itertools.islice(candidates, _BATCH))
        if not batch:
            break
        if failing := list(itertools.compress(batch, fails(batch))):
            tried.difference_update(map(repr, failing[1:]))
            wire = failing[0]
            candidates = untried(wire)
    return wire


def _simpler(kind: PyType, wire: Wire) -> Iterator[Wire]:
    yield from kind.simpler(wire)
    parts = kind.parts(wire)
    for at, (part_kind, part) in enumerate(parts[:100]):
        for simpler in _simpler(part_kind, part):
            yield kind.assemble(wire, [simpler if n == at else p for n, (_, p) in enumerate(parts)])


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
