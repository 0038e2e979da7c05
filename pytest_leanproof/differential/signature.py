"""A function's parameters and result, as types that Lean can hold."""

import dataclasses
import inspect
import typing
from collections import abc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.types import Mismatch, PyType, Shape, TooLarge, Wire
from pytest_leanproof.differential.types.annotations import TypeReader, Unsupported
from pytest_leanproof.differential.types.containers import ListType, Product
from pytest_leanproof.differential.types.records import Declared, RecordType
from pytest_leanproof.differential.types.scalars import is_own_wire
from pytest_leanproof.differential.types.unions import OptionType
from pytest_leanproof.errors import LeanProofError

ADAPTER = "put @proves on a small typed adapter in your tests folder that calls this function"
OUTCOME = "Outcome"

_Kind = inspect.Parameter


@dataclass(frozen=True)
class Parameter:
    name: str
    type: PyType
    positional_only: bool = False
    keyword_only: bool = False
    variadic: bool = False
    default: tuple[Wire, ...] = ()  # one value, or none


class Arguments(Product):
    """The inputs of one call, or of one claim. On the wire, a list."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.parameters = parameters
        self.items = [parameter.type for parameter in parameters]
        self.are_positional = not any(p.default or p.variadic or p.keyword_only for p in parameters)
        self._converted = [at for at, item in enumerate(self.items) if not is_own_wire(item)]
        self._can_skip = not any(each.variadic or each.positional_only for each in parameters)

    def python(self) -> str:
        return ", ".join(item.python() for item in self.items)

    def lean(self) -> str:
        return "".join(f"{item.lean()} → " for item in self.items)

    def shape(self) -> Shape:
        return [item.shape() for item in self.items]

    def encode(self, value: Any) -> Wire:
        return [item.encode(part) for item, part in zip(self.items, value, strict=True)]

    def decode(self, wire: Wire) -> list[Any]:
        values = list(wire)
        for at in self._converted:
            values[at] = self.items[at].decode(values[at])
        return values

    def show(self, wire: Wire) -> str:
        by_position = any(parameter.variadic for parameter in self.parameters)
        shown = []
        for parameter, part in zip(self.parameters, wire, strict=True):
            prefix = "" if by_position or parameter.positional_only else f"{parameter.name}="
            if parameter.variadic:
                prefix, by_position = "*", False
            shown.append(prefix + parameter.type.show(part))
        return ", ".join(shown)

    def as_passed(
        self, wire: Wire, values: Sequence[Any], always: abc.Collection[str] = ()
    ) -> tuple[list[Any], dict[str, Any]]:
        """By position and by name. One that equals its default is left out, as a caller would."""
        if self.are_positional:
            return list(values), {}
        positional, named, by_name = [], {}, False
        for parameter, part, value in zip(self.parameters, wire, values, strict=True):
            if self._can_skip and parameter.default == (part,) and parameter.name not in always:
                by_name = True
            elif parameter.variadic:
                positional.extend(value)
            elif by_name or parameter.keyword_only:
                named[parameter.name] = value
            else:
                positional.append(value)
        return positional, named

    def as_python(self) -> inspect.Signature:
        """For telling which argument of a call is which."""

        def kind(each: Parameter) -> Any:
            if each.variadic or each.keyword_only:
                return _Kind.VAR_POSITIONAL if each.variadic else _Kind.KEYWORD_ONLY
            return _Kind.POSITIONAL_ONLY if each.positional_only else _Kind.POSITIONAL_OR_KEYWORD

        return inspect.Signature(
            [
                _Kind(e.name, kind(e), default=_Kind.empty if e.variadic else None)
                for e in self.parameters
            ]
        )

    def lean_value(self, wire: Wire) -> str:
        return " ".join(item.lean_value(part) for item, part in self.parts(wire))

    def generate(self, draw: Draw) -> Wire:
        draw.begin_case()
        return [
            each.default[0] if each.default and draw.random() < 0.2 else each.type.generate(draw)
            for each in self.parameters
        ]

    def opening(self) -> list[Wire]:
        """The inputs that a search starts with."""
        return [self.simplest()]

    def affords(self, case: Wire, draw: Draw) -> bool:
        """Whether the search may spend on this input what its size will cost."""
        return True

    def made_up_result(self, case: Wire, kind: PyType, draw: Draw) -> Wire:
        """Any result that a call with these arguments could have."""
        return kind.generate(draw)

    def learn(self, case: Wire, outcome: Wire) -> None:
        """Told of each input that the search has tried, so that later ones can build on it."""

    def magnitude(self, wire: Wire) -> int:
        return max([0, *self._magnitudes(wire)])


@dataclass(frozen=True)
class Signature:
    """`changed` names the parameters whose final values the model gives beside its result."""

    arguments: Arguments
    returns: PyType
    changed: tuple[str, ...] = ()

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self.arguments.parameters

    def changing(self, names: abc.Collection[str]) -> "Signature":
        ordered = tuple(each.name for each in self.parameters if each.name in names)
        return dataclasses.replace(self, changed=ordered)

    def result(self) -> PyType:
        """What the model's `.ok` holds."""
        if not self.changed:
            return self.returns
        outcome = RecordType(object, OUTCOME)
        outcome.fields = ["result", *self.changed]
        outcome.items = [self.returns, *(p.type for p in self.parameters if p.name in self.changed)]
        return outcome

    def call_text(self, name: str, case: Wire, outcome: Wire = None) -> str:
        """Python source for the call. That of a class is a script, with what each call gave."""
        return f"{name}({self.arguments.show(case)})"

    def say_result(self, value: Wire, *, past: bool) -> str:
        return f"{'returned' if past else 'returns'} {self.result().show(value)}"

    def declared(self) -> list[Declared]:
        """The types that Spec.lean must declare, each after those that it holds."""
        within = (kind for top in (self.arguments, self.result()) for kind in top.walk())
        return list({kind.name: kind for kind in within if isinstance(kind, Declared)}.values())

    def lean(self) -> str:
        """The body of `Sig`."""
        parts = [_bare(item.lean()) for item in self.arguments.items]
        return " → ".join([*parts, f"Py.Result {self.result().lean()}"])

    def lean_binders(self) -> str:
        return " ".join(identifier(parameter.name) for parameter in self.parameters)

    def domain(self) -> str:
        """The inputs on which the code is tied to the model."""
        inputs = self.arguments.walk()
        fields = (
            f"; {kind.name}({', '.join(item.python() for item in kind.members())})"
            for kind in inputs
            if isinstance(kind, RecordType)
        )
        return self.arguments.python() + "".join(fields)


def _bare(lean_type: str) -> str:
    return lean_type[1:-1] if lean_type.startswith("(") else lean_type


def read_signature(function: Callable[..., Any], reader: TypeReader, *, bound: bool) -> Signature:
    """`bound` says that Python supplies the first parameter, as for a class method."""
    hints = hints_of(function)
    found = list(inspect.signature(function).parameters.values())[bound:]
    parameters = [read_parameter(each, reader, hints) for each in found]
    return Signature(Arguments(parameters), _read(reader, hints, "return"))


def hints_of(annotated: object) -> dict[str, Any]:
    try:
        return typing.get_type_hints(annotated, include_extras=True)
    except Exception as error:
        raise LeanProofError(
            f"its annotations cannot be evaluated: {error}\n"
            f"Import those names outside `if TYPE_CHECKING`, or {ADAPTER}."
        ) from error


def _read(reader: TypeReader, hints: dict[str, Any], name: str) -> PyType:
    subject = "the result" if name == "return" else f"parameter {name}"
    if name not in hints:
        raise LeanProofError(f"{subject} has no type annotation\nAdd one, or {ADAPTER}.")
    try:
        return reader.read(hints[name])
    except (Unsupported, NameError, RecursionError) as error:
        raise LeanProofError(
            f"{subject} has an unsupported type: {error} has no Lean counterpart\n"
            f"Use a supported type, implement pytest_leanproof_type in conftest.py, or {ADAPTER}."
        ) from error


def read_parameter(
    found: inspect.Parameter, reader: TypeReader, hints: dict[str, Any], *, by_name: bool = False
) -> Parameter:
    kind = _read(reader, hints, found.name)
    one_shot = (abc.Iterator, abc.Generator)
    if any(isinstance(each, ListType) and each.declared in one_shot for each in kind.walk()):
        raise LeanProofError(
            f"parameter {found.name} has an unsupported type: an iterator\n"
            f"Annotate it as Iterable or list, or {ADAPTER}."
        )
    if found.kind is _Kind.VAR_KEYWORD:
        raise LeanProofError(f"parameter **{found.name} is unsupported\nName them, or {ADAPTER}.")
    if found.kind is _Kind.VAR_POSITIONAL:
        return Parameter(found.name, ListType(kind, tuple, tuple), variadic=True)
    if found.default is None and not isinstance(kind, OptionType) and kind.shape() != "Unit":
        kind = OptionType(kind)  # `x: int = None` is called with None
    try:
        default = () if found.default is _Kind.empty else (kind.encode(found.default),)
    except (Mismatch, TooLarge):
        default = ()
    by_position, by_name = (
        found.kind is _Kind.POSITIONAL_ONLY,
        by_name or found.kind is _Kind.KEYWORD_ONLY,
    )
    return Parameter(found.name, kind, by_position, by_name, default=default)
