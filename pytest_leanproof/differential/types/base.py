"""What every type's description offers."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, TypeAlias, TypeVar

from pytest_leanproof.differential.draw import Draw

# A value as JSON, laid out like its Lean type. It is never changed in place.
Wire: TypeAlias = Any
# A Lean type as JSON, as the checker reports it.
Shape: TypeAlias = Any
Sliceable = TypeVar("Sliceable", str, list[Any])

MAX_ITEMS = 200_000
MAX_INT_BITS = 14_000  # Python refuses to print an int of over 4,300 digits


class Mismatch(Exception):
    """A value is not of its declared type."""

    def __init__(self, value: object, expected: str) -> None:
        super().__init__(f"{reprlib.repr(value)}, which is not {expected}")


class TooLarge(Exception):
    """A value is past the size that is compared."""


class OutsideDomain(Exception):
    """A generated value is not one that the parameter accepts."""


class PyType(ABC):
    """A Python type and its Lean counterpart.

    `encode` and `decode` run beside the real code. The rest also works on a pickled copy, which
    leaves out the attributes named in `live`, so that pytest itself imports none of the project.
    """

    live: ClassVar[tuple[str, ...]] = ()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self.live}

    @abstractmethod
    def python(self) -> str:
        """The type in Python's words. It stands for the input domain in approvals."""

    @abstractmethod
    def lean(self) -> str:
        """The Lean type, in parentheses unless it is one word."""

    @abstractmethod
    def shape(self) -> Shape: ...

    @abstractmethod
    def encode(self, value: Any) -> Wire:
        """Raises Mismatch or TooLarge."""

    @abstractmethod
    def decode(self, wire: Wire) -> Any:
        """A fresh Python value. Raises OutsideDomain."""

    @abstractmethod
    def show(self, wire: Wire) -> str:
        """Python source for the value."""

    @abstractmethod
    def lean_value(self, wire: Wire) -> str:
        """Lean source for the value, in parentheses unless it is one word."""

    @abstractmethod
    def simplest(self) -> Wire: ...

    @abstractmethod
    def generate(self, draw: Draw) -> Wire: ...

    def encode_all(self, values: list[Any]) -> list[Wire]:
        """May return `values` itself."""
        return [self.encode(value) for value in values]

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        """A value near this one."""
        return self.generate(draw)

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        """Values that are simpler at the top level, the boldest first."""
        if wire != self.simplest():
            yield self.simplest()

    def upto(self, bound: int) -> Iterator[Wire]:
        """Every value up to a size."""
        raise OutsideDomain(f"the values of {self.python()} cannot be listed")

    def members(self) -> Sequence["PyType"]:
        """The types that this one is made of."""
        return ()

    def parts(self, wire: Wire) -> Sequence[tuple["PyType", Wire]]:
        """The values that this one is made of."""
        return ()

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        """`wire` with other parts."""
        return wire

    def canonical(self, wire: Wire) -> Wire:
        """The same for values that Python cannot tell apart."""
        parts = self.parts(wire)
        return (
            self.assemble(wire, [kind.canonical(part) for kind, part in parts]) if parts else wire
        )

    def magnitude(self, wire: Wire) -> int:
        """The largest number or length in the value."""
        parts = self.parts(wire)
        largest = len(parts)
        for kind, part in parts:
            if (magnitude := kind.magnitude(part)) > largest:
                largest = magnitude
        return largest

    def measure(self, wire: Wire) -> int | None:
        """The number or length that a search may turn up or down."""
        return None

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return wire

    def is_mutable(self) -> bool:
        return False

    def walk(self) -> list["PyType"]:
        """This type and all within it, each once, members first."""
        seen: set[int] = set()

        def visit(kind: PyType) -> Iterator[PyType]:
            if id(kind) not in seen:
                seen.add(id(kind))
                for member in kind.members():
                    yield from visit(member)
                yield kind

        return list(visit(self))


def shorter(items: Sliceable) -> Iterator[Sliceable]:
    """`items` with a run removed: long runs first, and few of each length in a long value."""
    run = len(items)
    while run:
        starts = range(0, len(items), run)
        for start in starts if len(starts) <= 32 else (0, len(items) - run):
            yield items[:start] + items[start + run :]
        run //= 2


def stretched(items: Sliceable, filler: Sliceable, length: int) -> Sliceable:
    """`items` repeated or cut to a length, so that what it holds grows in proportion."""
    items, length = items or filler, max(length, 0)
    return (items * (length // len(items) + 1))[:length]
