"""Addresses the values within a value."""

from collections.abc import Callable
from typing import NamedTuple

from pytest_leanproof.differential.types import PyType, Wire

Path = tuple[int, ...]


class Leaf(NamedTuple):
    path: Path
    kind: PyType
    wire: Wire


def leaves(kind: PyType, wire: Wire, most: int) -> list[Leaf]:
    """The value's parts at every depth, the outermost first. Of a long list, only its ends."""
    found = [Leaf((), kind, wire)]
    for path, owner, value in found:
        if len(found) > most:
            break
        if parts := owner.parts(value):
            for at in range(len(parts)) if len(parts) <= 8 else (0, 1, len(parts) - 1):
                found.append(Leaf((*path, at), *parts[at]))
    return found[1 : most + 1]


def replaced(kind: PyType, wire: Wire, path: Path, change: Callable[[PyType, Wire], Wire]) -> Wire:
    """`wire` with the part at `path` changed, or as it is if it has no such part."""
    if not path:
        return change(kind, wire)
    parts = kind.parts(wire)
    if path[0] >= len(parts):
        return wire
    values = [value for _, value in parts]
    values[path[0]] = replaced(*parts[path[0]], path[1:], change)
    return kind.assemble(wire, values)


def with_part(kind: PyType, wire: Wire, path: Path, part: Wire) -> Wire:
    return replaced(kind, wire, path, lambda *_: part)


def moved(kind: PyType, wire: Wire, path: Path, amount: int) -> Wire:
    """`wire` with a number or a length within it changed by `amount`."""

    def move(part_kind: PyType, part: Wire) -> Wire:
        measure = part_kind.measure(part)
        return part if measure is None else part_kind.with_measure(part, measure + amount)

    return replaced(kind, wire, path, move)
