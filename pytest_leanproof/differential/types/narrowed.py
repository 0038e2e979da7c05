"""Types that keep their Lean type but admit fewer values: `Literal` and `Annotated`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.types.base import (
    Mismatch,
    OutsideDomain,
    PyType,
    Shape,
    Wire,
)


class Alias(PyType):
    """Behaves as `base`, but a search sees no parts to change."""

    def __init__(self, base: PyType, description: str) -> None:
        self.base, self.description = base, description

    def python(self) -> str:
        return self.description

    def lean(self) -> str:
        return self.base.lean()

    def shape(self) -> Shape:
        return self.base.shape()

    def encode(self, value: Any) -> Wire:
        return self.base.encode(value)

    def decode(self, wire: Wire) -> Any:
        return self.base.decode(wire)

    def show(self, wire: Wire) -> str:
        return self.base.show(wire)

    def lean_value(self, wire: Wire) -> str:
        return self.base.lean_value(wire)

    def simplest(self) -> Wire:
        return self.base.simplest()

    def generate(self, draw: Draw) -> Wire:
        return self.base.generate(draw)

    def members(self) -> Sequence[PyType]:
        return (self.base,)

    def canonical(self, wire: Wire) -> Wire:
        return self.base.canonical(wire)

    def magnitude(self, wire: Wire) -> int:
        return self.base.magnitude(wire)

    def is_mutable(self) -> bool:
        return self.base.is_mutable()


class Listed(Alias):
    """Only these values: a `Literal`, or what a Hypothesis strategy drew."""

    def __init__(self, base: PyType, description: str, values: list[Wire], *, closed: bool) -> None:
        super().__init__(base, description)
        self.values, self.closed = values, closed

    def encode(self, value: Any) -> Wire:
        wire = self.base.encode(value)
        if self.closed and wire not in self.values:
            raise Mismatch(value, f"a {self.description}")
        return wire

    def decode(self, wire: Wire) -> Any:
        if self.closed and wire not in self.values:
            raise OutsideDomain(f"not a {self.description}")
        return self.base.decode(wire)

    def simplest(self) -> Wire:
        return self.values[0]

    def generate(self, draw: Draw) -> Wire:
        return draw.pick(self.values)

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        return iter(self.values[: self.values.index(wire)] if wire in self.values else ())

    def upto(self, bound: int) -> Iterator[Wire]:
        return iter(self.values) if self.closed else super().upto(bound)


class Constrained(Alias):
    """The values of `base` that pass `checks`. `low` and `high` bound its number or length."""

    live = ("checks",)

    def __init__(
        self,
        base: PyType,
        description: str,
        checks: Sequence[Callable[[Any], object]] = (),
        bounds: tuple[int | None, int | None] = (None, None),
        step: int = 1,
    ) -> None:
        super().__init__(base, description)
        self.checks, self.step = checks, step
        self.low, self.high = bounds

    def decode(self, wire: Wire) -> Any:
        value = self.base.decode(wire)
        if self._fitted(wire) != wire or not all(check(value) for check in self.checks):
            raise OutsideDomain(f"not a {self.description}")
        return value

    def _fitted(self, wire: Wire) -> Wire:
        measure = self.base.measure(wire)
        if measure is None:
            return wire
        fitted, low, high = measure, self.low, self.high
        if low is not None and high is not None and low <= high and not low <= measure <= high:
            fitted = high - abs(measure) % (high - low + 1)
        elif low is not None and measure < low:
            fitted = low + abs(measure)
        elif high is not None and measure > high:
            fitted = high - abs(measure)
        fitted -= fitted % self.step
        return wire if fitted == measure else self.base.with_measure(wire, fitted)

    def simplest(self) -> Wire:
        return self._fitted(self.base.simplest())

    def generate(self, draw: Draw) -> Wire:
        wire, edge = self.base.generate(draw), draw.pick((self.low, self.high))
        if edge is not None and draw.random() < 0.05:
            wire = self.base.with_measure(wire, edge)
        return self._fitted(wire)

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        return self._fitted(self.base.tweak(wire, draw))

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        return (other for other in self.base.simpler(wire) if self._fitted(other) == other)

    def upto(self, bound: int) -> Iterator[Wire]:
        return (wire for wire in self.base.upto(bound) if self._fitted(wire) == wire)

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return self.base.parts(wire)

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return self.base.assemble(wire, parts)

    def measure(self, wire: Wire) -> int | None:
        return self.base.measure(wire)

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return self._fitted(self.base.with_measure(wire, measure))


class Converted(Alias):
    """A user's own type, modelled as `base`."""

    live = ("cls", "to_base", "from_base")

    def __init__(
        self,
        cls: type,
        base: PyType,
        to_base: Callable[[Any], Any],
        from_base: Callable[[Any], Any],
    ) -> None:
        super().__init__(base, f"{cls.__name__} as {base.python()}")
        self.cls, self.to_base, self.from_base = cls, to_base, from_base
        self.name = cls.__name__

    def encode(self, value: Any) -> Wire:
        if not isinstance(value, self.cls):
            raise Mismatch(value, f"a {self.name}")
        return self.base.encode(self.to_base(value))

    def decode(self, wire: Wire) -> Any:
        plain = self.base.decode(wire)
        try:
            return self.from_base(plain)
        except Exception as error:
            raise OutsideDomain(f"{self.name} raised {error!r}") from error

    def show(self, wire: Wire) -> str:
        return f"{self.name}({self.base.show(wire)})"

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return [(self.base, wire)]

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return parts[0]

    def upto(self, bound: int) -> Iterator[Wire]:
        return self.base.upto(bound)

    def is_mutable(self) -> bool:
        return True
