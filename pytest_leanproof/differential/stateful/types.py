"""The types that Spec.lean declares for a class: `Call`, `Reply` and `View`, and their trace."""

import itertools
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pytest_leanproof.checker.names import identifier, string_literal
from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.messages import RAISED, RETURNED
from pytest_leanproof.differential.signature import Arguments
from pytest_leanproof.differential.types import Mismatch, OutsideDomain, PyType, Shape, Wire
from pytest_leanproof.differential.types.containers import ListType, TupleType
from pytest_leanproof.differential.types.records import Constructors, Declared, RecordType
from pytest_leanproof.differential.types.scalars import IntType, NoneType


@dataclass(frozen=True)
class Method:
    """One kind of call. `label` names it in Lean, in `history` and in `examples`.

    `style` is "call", "get" or "set" for a property, or "wait" for the passing of time.
    """

    name: str
    label: str
    arguments: Arguments
    returns: PyType
    style: Literal["call", "get", "set", "wait"] = "call"
    is_async: bool = False

    @property
    def has_result(self) -> bool:
        return not isinstance(self.returns, NoneType)


class Encoded(NamedTuple):
    """A value that stays as it is on the wire until, or since, its moment in the sequence."""

    wire: Wire


class NaturalType(IntType):
    python_name, lean_name = "int >= 0", "Nat"

    def encode(self, value: Any) -> Wire:
        if (wire := super().encode(value)) < 0:
            raise Mismatch(value, "zero or more")
        return wire

    def generate(self, draw: Draw) -> Wire:
        return abs(draw.integer())

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        return abs(super().tweak(wire, draw))

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return abs(measure)

    def upto(self, bound: int) -> Iterator[Wire]:
        return iter(range(bound + 1))


class HandleType(PyType):
    """A value such as a random token, numbered in the order that the object gave them out.

    A negative number is a value that it never gave out. Claims see only the numbers.
    """

    live = ("issued",)

    def __init__(self, name: str, base: type) -> None:
        self.name, self.base_name = name, base.__name__
        # While an object lives: the values that it has given out.
        self.issued: list[Any] | None = None

    def python(self) -> str:
        return f"opaque {self.name}"

    def lean(self) -> str:
        return "Int"

    def shape(self) -> Shape:
        return "Int"

    def encode(self, value: Any) -> Wire:
        if self.issued is None:
            return IntType().encode(value)
        if self.base_name in _STRANGERS and value == self._stranger():
            return -1
        if value not in self.issued:
            self.issued.append(value)
        return self.issued.index(value)

    def decode(self, wire: Wire) -> Any:
        if self.issued is None:
            return wire
        if 0 <= wire < len(self.issued):
            return self.issued[wire]
        if wire != -1 or self.base_name not in _STRANGERS:
            raise OutsideDomain(f"no such {self.name} was given out")
        return self._stranger()

    def _stranger(self) -> object:
        return _STRANGERS[self.base_name]

    def variable(self, wire: Wire) -> str:
        return f"{self.name.lower()}_{wire}"

    def show(self, wire: Wire) -> str:
        return self.variable(wire) if wire >= 0 else repr(_STRANGERS.get(self.base_name))

    def lean_value(self, wire: Wire) -> str:
        return IntType().lean_value(wire)

    def simplest(self) -> Wire:
        return 0

    def generate(self, draw: Draw) -> Wire:
        return draw.pick((-1, 0, 0))

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        return iter(range(wire))

    def upto(self, bound: int) -> Iterator[Wire]:
        return iter(range(-1, bound))


_STRANGERS = {"str": "never issued", "bytes": b"never issued", "int": -1, "UUID": uuid.UUID(int=0)}


class _ByMethod(Declared):
    """An inductive type with a constructor for each method."""

    def __init__(self, name: str, methods: Sequence[Method]) -> None:
        self.name, self.methods = name, methods
        self._items = [[item for _, item in fields] for _, fields in self.constructors()]

    def labels(self) -> list[str]:
        return [
            " ".join([label, *(name for name, _ in fields)])
            for label, fields in self.constructors()
        ]

    def members(self) -> Sequence[PyType]:
        return list(itertools.chain(*self._items))

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return list(zip(self._items[wire[0]], wire[1:], strict=True))

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return [wire[0], *parts]

    def simplest(self) -> Wire:
        return [0, *(item.simplest() for item in self._items[0])]

    def generate(self, draw: Draw) -> Wire:
        tag = draw.below(len(self._items))
        return [tag, *(item.generate(draw) for item in self._items[tag])]

    def upto(self, bound: int) -> Iterator[Wire]:
        for tag, items in enumerate(self._items):
            for parts in itertools.product(*(item.upto(bound) for item in items)):
                yield [tag, *parts]

    def lean_value(self, wire: Wire) -> str:
        head = f"{self.lean()}.{identifier(self.methods[wire[0]].label)}"
        return f"({' '.join([head, *(item.lean_value(part) for item, part in self.parts(wire))])})"

    def decode(self, wire: Wire) -> Any:
        return Encoded(wire)


class CallType(_ByMethod):
    """A user writes one as a tuple of the method's name and its arguments."""

    def constructors(self) -> Constructors:
        return [
            (method.label, [(each.name, each.type) for each in method.arguments.parameters])
            for method in self.methods
        ]

    def python(self) -> str:
        return " | ".join(f"{each.label}({each.arguments.python()})" for each in self.methods)

    def encode(self, value: Any) -> Wire:
        if isinstance(value, Encoded):
            return self.assemble(value.wire, [_rebuilt(*each) for each in self.parts(value.wire)])
        name, *given = value if isinstance(value, tuple) and value else (value,)
        for tag, method in enumerate(self.methods):
            parameters = method.arguments.parameters
            left_out = [each.default for each in parameters[len(given) :]]
            fits = len(given) <= len(parameters) and all(left_out)
            if fits and name in (method.name, method.label):
                pairs = zip(parameters, given, strict=False)
                wires = (each.type.encode(part) for each, part in pairs)
                return [tag, *wires, *itertools.chain(*left_out)]
        raise Mismatch(value, f"a tuple of a method's name and its arguments: {self.python()}")

    def show(self, wire: Wire) -> str:
        shown = [
            str(p) if isinstance(item, HandleType) else item.show(p) for item, p in self.parts(wire)
        ]
        return f"({', '.join([repr(self.methods[wire[0]].label), *shown])}{',' * (not shown)})"

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        return iter(())


def _rebuilt(kind: PyType, wire: Wire) -> Wire:
    """The argument as the method would get it, where a constructor normalises it."""
    return wire if isinstance(kind.shape(), str) else kind.encode(kind.decode(wire))


class ReplyType(_ByMethod):
    def constructors(self) -> Constructors:
        return [(each.label, [("result", each.returns)] * each.has_result) for each in self.methods]

    def encode(self, value: Any) -> Wire:
        return value.wire

    def result(self, wire: Wire) -> Any:
        return next((item.decode(part) for item, part in self.parts(wire)), None)

    def show(self, wire: Wire) -> str:
        return next((item.show(part) for item, part in self.parts(wire)), "None")


class ResultType(PyType):
    """`Py.Result Reply`: what one call returned or raised."""

    def __init__(self, reply: ReplyType) -> None:
        self.reply = reply

    def python(self) -> str:
        return self.reply.python()

    def lean(self) -> str:
        return f"(Py.Result {self.reply.lean()})"

    def shape(self) -> Shape:
        return ["Except", "Py.Exception", self.reply.shape()]

    def encode(self, value: Any) -> Wire:
        return value.wire

    def decode(self, wire: Wire) -> Any:
        return Encoded(wire)

    def show(self, wire: Wire) -> str:
        return self.reply.show(wire[1]) if wire[0] == RETURNED else wire[1].removeprefix("custom ")

    def lean_value(self, wire: Wire) -> str:
        if wire[0] == RETURNED:
            return f"(.ok {self.reply.lean_value(wire[1])})"
        name = wire[1].removeprefix("custom ")
        return f"(.error {f'.{name}' if name == wire[1] else f'(.custom {string_literal(name)})'})"

    def simplest(self) -> Wire:
        return [RETURNED, self.reply.simplest()]

    def generate(self, draw: Draw) -> Wire:
        raises = draw.random() < 0.1
        return [RAISED, "ValueError"] if raises else [RETURNED, self.reply.generate(draw)]

    def members(self) -> Sequence[PyType]:
        return (self.reply,)

    def parts(self, wire: Wire) -> Sequence[tuple[PyType, Wire]]:
        return [(self.reply, wire[1])] if wire[0] == RETURNED else []

    def assemble(self, wire: Wire, parts: list[Wire]) -> Wire:
        return [RETURNED, *parts] if parts else wire


class ViewType(RecordType):
    """What is compared of the state. `spellings` say how Python reads each field of an object."""

    def __init__(self, cls: type, name: str, spellings: Sequence[str]) -> None:
        super().__init__(cls, name)
        self.spellings = spellings

    def show(self, wire: Wire) -> str:
        pairs = zip(self.spellings, self.parts(wire), strict=True)
        return ", ".join(f"{spelling} = {item.show(part)}" for spelling, (item, part) in pairs)


class TraceType(TupleType):
    """`Py.Trace`: the first view, then each call's outcome with the view that it left."""

    def __init__(self, reply: ReplyType, view: ViewType) -> None:
        super().__init__([view, ListType(TupleType([ResultType(reply), view]))])
        self.reply, self.view = reply, view

    def lean(self) -> str:
        return f"(Py.Trace {self.reply.lean()} {self.view.lean()})"

    def encode(self, value: Any) -> Wire:
        return value.wire

    def decode(self, wire: Wire) -> Any:
        return Encoded(wire)


def last_view(trace: Wire) -> Wire:
    return trace[1][-1][1] if trace[1] else trace[0]
