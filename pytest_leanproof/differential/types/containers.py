"""list, tuple, set, dict, and the abstract types that they stand for."""

import itertools
from collections import abc
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pytest_leanproof.differential.draw import MAX_LENGTH, Draw
from pytest_leanproof.differential.types.base import (
    MAX_ITEMS,
    Mismatch,
    OutsideDomain,
    PyType,
    Shape,
    TooLarge,
    Wire,
    shorter,
    stretched,
)
from pytest_leanproof.differential.types.scalars import is_own_wire

_SETTLED = (list, tuple, set, frozenset, type({0: 0}.items()))


class ListType(PyType):
    """Any `declared` collection that Lean sees as a list. Arguments are made by `build`."""

    def __init__(
        self, item: PyType, declared: type = list, build: Callable[[Any], Any] = list
    ) -> None:
        self.item, self.declared, self.build = item, declared, build
        self._flat = is_own_wire(item)

    def python(self) -> str:
        rest = ", ..." if self.declared is tuple else ""
        return f"{self.declared.__name__}[{self.item.python()}{rest}]"

    def lean(self) -> str:
        return f"(List {self.item.lean()})"

    def shape(self) -> Shape:
        return ["List", self.item.shape()]

    def encode(self, value: Any) -> Wire:
        if not isinstance(value, self.declared):
            raise Mismatch(value, f"a {self.declared.__name__}")
        items = self._items(value)
        if type(items) in _SETTLED and len(items) <= MAX_ITEMS:
            return self.item.encode_all(list(items))
        # An iterator may change an item once it has given it.
        wire = list(map(self.item.encode, itertools.islice(items, MAX_ITEMS + 1)))
        if len(wire) > MAX_ITEMS:
            raise TooLarge
        return wire

    def _items(self, value: Any) -> Any:
        return value

    def decode(self, wire: Wire) -> Any:
        decode = self.item.decode
        values = wire[:] if self._flat else [decode(item) for item in wire]
        return values if self.build is list else self.build(values)

    def show(self, wire: Wire) -> str:
        if len(wire) > 12 and wire.count(wire[0]) == len(wire) and not self.item.is_mutable():
            return f"{self.show(wire[:1])} * {len(wire)}"
        items = ", ".join(map(self.item.show, wire))
        return f"({items}{',' * (len(wire) == 1)})" if self.build is tuple else f"[{items}]"

    def lean_value(self, wire: Wire) -> str:
        return f"[{', '.join(map(self.item.lean_value, wire))}]"

    def simplest(self) -> Wire:
        return []

    def generate(self, draw: Draw) -> Wire:
        length = draw.length()
        roll = draw.random()
        draw.depth += 1
        items = [self.item.generate(draw) for _ in range(min(length, 3 if roll < 0.15 else 70))]
        draw.depth -= 1
        if len(items) < length:
            items = draw.rng.choices(items, k=length)
        elif roll > 0.85 and items and type(items[0]) in (int, str):
            items.sort(reverse=roll > 0.96, key=lambda item: (type(item) is str, item))
        return self.assemble([], items)

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        cut = draw.below(len(wire) + 1)
        draw.depth += 1
        new = [draw.pick(wire) if wire and draw.random() < 0.4 else self.item.generate(draw)]
        draw.depth -= 1
        match draw.below(5):
            case 0:
                items = wire + new
            case 1:
                items = wire[:cut] + new + wire[cut:]
            case 2:
                items = wire[:cut] + wire[cut + 1 :]
            case 3:
                items = wire[cut:] + wire[:cut]
            case _:
                items = draw.rng.sample(wire, len(wire))
        return self.assemble(wire, items)

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        yield from shorter(wire)
        plain = self.with_measure([], len(wire))
        if len(wire) > 2 and plain != wire:
            yield plain

    def upto(self, bound: int) -> Iterator[Wire]:
        items = list(itertools.islice(self.item.upto(bound), MAX_ITEMS))
        for length in range(bound + 1):
            for chosen in map(list, itertools.product(items, repeat=length)):
                yield self.assemble([], chosen)

    def members(self) -> Sequence[PyType]:
        return (self.item,)

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return [(self.item, item) for item in wire]

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return parts

    def canonical(self, wire: Wire) -> Wire:
        # Not through `assemble`: a model that repeats a key must differ from the code.
        return wire if self._flat else list(map(self.item.canonical, wire))

    def magnitude(self, wire: Wire) -> int:
        return max(len(wire), *map(self.item.magnitude, wire)) if wire else 0

    def measure(self, wire: Wire) -> int:
        return len(wire)

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        if measure > MAX_LENGTH:
            return wire
        if 1 < len(wire) < measure and len(set(map(repr, wire))) == len(wire):
            return wire + [_numbered(self.item, number) for number in range(len(wire), measure)]
        return stretched(wire, [self.item.simplest()], measure)

    def is_mutable(self) -> bool:
        return self.build not in (tuple, frozenset) or self.item.is_mutable()


class _Distinct(ListType):
    """A collection that holds each key once."""

    def key_of(self, item: Wire) -> Wire:
        return item

    def item_numbered(self, number: int) -> Wire:
        return _numbered(self.item, number)

    def decode(self, wire: Wire) -> Any:
        try:
            value = super().decode(wire)
        except TypeError as error:
            raise OutsideDomain(str(error)) from error
        if len(value) != len(wire):  # such as 0.0 and -0.0, or 1 and True
            raise OutsideDomain("two keys are equal")
        return value

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        if self._flat:
            return list(dict.fromkeys(parts))
        return list({repr(self.key_of(item)): item for item in parts}.values())

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        if measure > MAX_LENGTH:
            return wire
        more = [self.item_numbered(number) for number in range(measure)]
        return self.assemble(wire, wire + more)[: max(measure, 0)]


def _numbered(kind: PyType, number: int) -> Wire:
    return str(number) if kind.shape() == "String" else kind.with_measure(kind.simplest(), number)


class SetType(_Distinct):
    def lean(self) -> str:
        return f"(Py.Set {self.item.lean()})"

    def encode(self, value: Any) -> Wire:
        return sorted(super().encode(value), key=ascii)

    def show(self, wire: Wire) -> str:
        items = f"{{{', '.join(map(self.item.show, wire))}}}" if wire else ""
        return f"frozenset({items})" if self.build is frozenset else items or "set()"

    def canonical(self, wire: Wire) -> Wire:
        return sorted(super().canonical(wire), key=ascii)


class DictType(_Distinct):
    def __init__(
        self, key: PyType, value: PyType, declared: type = dict, build: Callable[[Any], Any] = dict
    ) -> None:
        super().__init__(TupleType([key, value]), declared, build)
        self.key, self.value = key, value

    def python(self) -> str:
        return f"{self.declared.__name__}[{self.key.python()}, {self.value.python()}]"

    def lean(self) -> str:
        return f"(Py.Dict {self.key.lean()} {self.value.lean()})"

    def _items(self, value: abc.Mapping[Any, Any]) -> Any:
        return value.items()

    def key_of(self, item: Wire) -> Wire:
        return item[0]

    def item_numbered(self, number: int) -> Wire:
        return [_numbered(self.key, number), self.value.simplest()]

    def show(self, wire: Wire) -> str:
        return f"{{{', '.join(f'{self.key.show(k)}: {self.value.show(v)}' for k, v in wire)}}}"


class Product(PyType):
    """A fixed number of values. Subclasses say how they are laid out on the wire."""

    items: Sequence[PyType]

    def split(self, wire: Wire) -> list[Wire]:
        return list(wire)

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return parts

    def members(self) -> Sequence[PyType]:
        return self.items

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return list(zip(self.items, self.split(wire), strict=True))

    def magnitude(self, wire: Wire) -> int:
        return max([len(self.items), *self._magnitudes(wire)])

    def _magnitudes(self, wire: Wire) -> list[int]:
        items = self.items
        return [items[at].magnitude(part) for at, part in enumerate(self.split(wire))]

    def simplest(self) -> Wire:
        return self.assemble(None, [item.simplest() for item in self.items])

    def generate(self, draw: Draw) -> Wire:
        return self.assemble(None, [item.generate(draw) for item in self.items])

    def upto(self, bound: int) -> Iterator[Wire]:
        each = [list(itertools.islice(item.upto(bound), MAX_ITEMS)) for item in self.items]
        return (self.assemble(None, list(parts)) for parts in itertools.product(*each))

    def is_mutable(self) -> bool:
        return any(item.is_mutable() for item in self.items)


class TupleType(Product):
    """`tuple[A, B, C]` is Lean's `A × (B × C)`, so on the wire it is nested pairs."""

    def __init__(self, items: Sequence[PyType]) -> None:
        self.items = items

    def split(self, wire: Wire) -> list[Wire]:
        if len(self.items) == 2:
            return list(wire)
        parts = []
        for _ in self.items[1:]:
            first, wire = wire
            parts.append(first)
        return [*parts, wire] if self.items else []

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        if len(parts) == 2:
            return parts
        nested = parts[-1] if parts else None
        for part in parts[-2::-1]:
            nested = [part, nested]
        return nested

    def python(self) -> str:
        return f"tuple[{', '.join(item.python() for item in self.items) or '()'}]"

    def lean(self) -> str:
        return f"({' × '.join(item.lean() for item in self.items)})" if self.items else "Unit"

    def shape(self) -> Shape:
        shape = self.items[-1].shape() if self.items else "Unit"
        for item in self.items[-2::-1]:
            shape = ["Prod", item.shape(), shape]
        return shape

    def encode(self, value: Any) -> Wire:
        if not isinstance(value, tuple) or len(value) != len(self.items):
            raise Mismatch(value, f"a {self.python()}")
        items = self.items
        return self.assemble(None, [items[at].encode(part) for at, part in enumerate(value)])

    def decode(self, wire: Wire) -> Any:
        items = self.items
        if len(items) == 2:
            return items[0].decode(wire[0]), items[1].decode(wire[1])
        return tuple([item.decode(part) for item, part in self.parts(wire)])

    def show(self, wire: Wire) -> str:
        parts = [item.show(part) for item, part in self.parts(wire)]
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})"

    def lean_value(self, wire: Wire) -> str:
        return f"({', '.join(item.lean_value(part) for item, part in self.parts(wire))})"
