"""Types that Spec.lean declares: enums, dataclasses, NamedTuples and TypedDicts."""

import dataclasses
import enum
import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.types.base import Mismatch, OutsideDomain, PyType, Shape, Wire
from pytest_leanproof.differential.types.containers import Product
from pytest_leanproof.differential.types.scalars import is_own_wire

# Each constructor's name, with the names and types of its fields.
Constructors = Sequence[tuple[str, Sequence[tuple[str, PyType]]]]


class Declared(PyType):
    """On the wire: the number of the constructor, then its fields."""

    name: str

    def constructors(self) -> Constructors:
        raise NotImplementedError

    def labels(self) -> list[str]:
        """An enum's members or a record's fields. Lean's must have the same names."""
        raise NotImplementedError

    def python(self) -> str:
        return self.name

    def lean(self) -> str:
        return identifier(self.name)

    def shape(self) -> Shape:
        return ["Declared", self.name]


class EnumType(Declared):
    live = ("cls", "_members")

    def __init__(self, cls: type[enum.Enum]) -> None:
        self.cls, self.name = cls, cls.__name__
        self._members = list(cls)
        self.names = [member.name for member in cls]

    def constructors(self) -> Constructors:
        return [(name, ()) for name in self.names]

    def labels(self) -> list[str]:
        return self.names

    def encode(self, value: Any) -> Wire:
        if not isinstance(value, self.cls) or value._name_ not in self.names:
            raise Mismatch(value, f"a member of {self.name}")
        return [self.names.index(value._name_)]

    def decode(self, wire: Wire) -> Any:
        return self._members[wire[0]]

    def show(self, wire: Wire) -> str:
        return f"{self.name}.{self.names[wire[0]]}"

    def lean_value(self, wire: Wire) -> str:
        return f"{self.lean()}.{identifier(self.names[wire[0]])}"

    def simplest(self) -> Wire:
        return [0]

    def generate(self, draw: Draw) -> Wire:
        return [draw.below(len(self.names))]

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        return ([earlier] for earlier in range(wire[0]))

    def upto(self, bound: int) -> Iterator[Wire]:
        return ([number] for number in range(len(self.names)))


class RecordType(Declared, Product):
    """A dataclass or NamedTuple. `fields` is set once it exists, since it may hold itself."""

    live = ("cls", "_encoders", "_decoders", "_make")

    def __init__(self, cls: type, name: str) -> None:
        self.cls, self.name = cls, name
        self.fields: list[str] = []
        self.items: list[PyType] = []
        is_dataclass = dataclasses.is_dataclass(cls)
        self.computed = (
            {f.name for f in dataclasses.fields(cls) if not f.init} if is_dataclass else set()
        )

    def constructors(self) -> Constructors:
        return [("mk", list(zip(self.fields, self.items, strict=True)))]

    def labels(self) -> list[str]:
        return self.fields

    def split(self, wire: Wire) -> list[Wire]:
        parts: list[Wire] = wire[1:]
        return parts

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return [0, *parts]

    def generate(self, draw: Draw) -> Wire:
        draw.depth += 1
        wire = [0]
        for item in self.items:
            wire.append(item.generate(draw))
        draw.depth -= 1
        return wire

    def encode(self, value: Any) -> Wire:
        # A subclass may hold more than the model sees.
        if type(value) is not self.cls:
            raise Mismatch(value, f"a {self.name}")
        wire = [0]
        for name, encode in self._encoders:
            wire.append(encode(getattr(value, name)))
        return wire

    @functools.cached_property
    def _encoders(self) -> list[tuple[str, Callable[[Any], Wire]]]:
        return [(name, item.encode) for name, item in zip(self.fields, self.items, strict=True)]

    @functools.cached_property
    def _decoders(self) -> list[tuple[int, Callable[[Wire], Any]]]:
        return [
            (at, item.decode)
            for at, item in enumerate(self.items)
            if not is_own_wire(item) and self.fields[at] not in self.computed
        ]

    @functools.cached_property
    def _make(self) -> Callable[..., Any]:
        """Takes a value for each field. By position is twice as fast, where it means the same."""
        cls = self.cls
        given = [(at, name) for at, name in enumerate(self.fields) if name not in self.computed]
        taken = inspect.signature(cls, follow_wrapped=False).parameters.values()
        by_position = [each.name for each in taken if each.kind is each.POSITIONAL_OR_KEYWORD]
        if by_position == self.fields and not self.computed:
            return cls
        return lambda *values: cls(**{name: values[at] for at, name in given})

    def _given(self, wire: Wire) -> list[tuple[str, PyType, Wire]]:
        triples = list(zip(self.fields, self.items, wire[1:], strict=True))
        return [t for t in triples if t[0] not in self.computed] if self.computed else triples

    def decode(self, wire: Wire) -> Any:
        values = wire[1:]
        for at, decode in self._decoders:
            values[at] = decode(values[at])
        try:
            return self._make(*values)
        except Exception as error:
            raise OutsideDomain(f"{self.name} raised {error!r}") from error

    def show(self, wire: Wire) -> str:
        fields = (f"{name}={item.show(part)}" for name, item, part in self._given(wire))
        return f"{self.name}({', '.join(fields)})"

    def lean_value(self, wire: Wire) -> str:
        parts = ", ".join(item.lean_value(part) for item, part in self.parts(wire))
        return f"(⟨{parts}⟩ : {self.lean()})"

    def is_mutable(self) -> bool:
        return True


class TypedDictType(RecordType):
    """A key that may be absent is an `Option` field."""

    def __init__(self, cls: type, name: str) -> None:
        super().__init__(cls, name)
        self.optional: set[str] = set()

    def encode(self, value: Any) -> Wire:
        required = set(self.fields) - self.optional
        if not isinstance(value, dict) or not required <= value.keys() <= set(self.fields):
            raise Mismatch(value, f"a {self.name}")

        def field(name: str, item: PyType) -> Wire:
            if name not in self.optional:
                return item.encode(value[name])
            return [item.members()[0].encode(value[name])] if name in value else None

        return [0, *map(field, self.fields, self.items)]

    def _given(self, wire: Wire) -> list[tuple[str, PyType, Wire]]:
        given = super()._given(wire)
        return [(n, item, part) for n, item, part in given if n not in self.optional or part]

    def decode(self, wire: Wire) -> Any:
        return {name: item.decode(part) for name, item, part in self._given(wire)}

    def show(self, wire: Wire) -> str:
        fields = (f"{name!r}: {item.show(part)}" for name, item, part in self._given(wire))
        return f"{{{', '.join(fields)}}}"
