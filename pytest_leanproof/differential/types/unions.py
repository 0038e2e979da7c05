"""`X | None` is an `Option`; other unions are sums, in the order written."""

from collections.abc import Iterator, Sequence
from typing import Any

from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.types.base import Mismatch, PyType, Shape, Wire


class OptionType(PyType):
    def __init__(self, item: PyType) -> None:
        self.item = item

    def python(self) -> str:
        return f"{self.item.python()} | None"

    def lean(self) -> str:
        return f"(Option {self.item.lean()})"

    def shape(self) -> Shape:
        return ["Option", self.item.shape()]

    def encode(self, value: Any) -> Wire:
        return None if value is None else [self.item.encode(value)]

    def decode(self, wire: Wire) -> Any:
        return None if wire is None else self.item.decode(wire[0])

    def show(self, wire: Wire) -> str:
        return "None" if wire is None else self.item.show(wire[0])

    def lean_value(self, wire: Wire) -> str:
        return "none" if wire is None else f"(some {self.item.lean_value(wire[0])})"

    def simplest(self) -> Wire:
        return None

    def generate(self, draw: Draw) -> Wire:
        return None if draw.random() < 0.25 or draw.depth > 4 else [self.item.generate(draw)]

    def upto(self, bound: int) -> Iterator[Wire]:
        yield None
        yield from ([item] for item in self.item.upto(bound))

    def members(self) -> Sequence[PyType]:
        return (self.item,)

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return () if wire is None else [(self.item, wire[0])]

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return parts

    def is_mutable(self) -> bool:
        return self.item.is_mutable()


class SumType(PyType):
    """`left | right`, where `right` may be a further sum. A value of both counts as `left`."""

    def __init__(self, left: PyType, right: PyType) -> None:
        self.sides = (left, right)
        self.width: int = 1 + (right.width if isinstance(right, SumType) else 1)

    def python(self) -> str:
        return " | ".join(side.python() for side in self.sides)

    def lean(self) -> str:
        return f"({' ⊕ '.join(side.lean() for side in self.sides)})"

    def shape(self) -> Shape:
        return ["Sum", *(side.shape() for side in self.sides)]

    def encode(self, value: Any) -> Wire:
        for tag, side in enumerate(self.sides):
            try:
                return [tag, side.encode(value)]
            except Mismatch:
                continue
        raise Mismatch(value, f"a {self.python()}")

    def decode(self, wire: Wire) -> Any:
        return self.sides[wire[0]].decode(wire[1])

    def show(self, wire: Wire) -> str:
        return self.sides[wire[0]].show(wire[1])

    def lean_value(self, wire: Wire) -> str:
        return f"(.{('inl', 'inr')[wire[0]]} {self.sides[wire[0]].lean_value(wire[1])})"

    def simplest(self) -> Wire:
        return [0, self.sides[0].simplest()]

    def generate(self, draw: Draw) -> Wire:
        if draw.depth > 8:
            return self.simplest()
        tag = int(draw.below(self.width) > 0)
        return [tag, self.sides[tag].generate(draw)]

    def upto(self, bound: int) -> Iterator[Wire]:
        for tag, side in enumerate(self.sides):
            yield from ([tag, value] for value in side.upto(bound))

    def members(self) -> Sequence[PyType]:
        return self.sides

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return [(self.sides[wire[0]], wire[1])]

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return [wire[0], *parts]

    def is_mutable(self) -> bool:
        return any(side.is_mutable() for side in self.sides)


def union_of(members: Sequence[PyType]) -> PyType:
    return members[0] if len(members) == 1 else SumType(members[0], union_of(members[1:]))
