"""The view of a class: the part of its state that is compared, and that claims can read."""

import ast
import dataclasses
import enum
import functools
import inspect
import operator
import sys
import textwrap
import types
import typing
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from pytest_leanproof.differential.signature import hints_of
from pytest_leanproof.differential.stateful.types import ViewType
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.annotations import TypeReader, Unsupported
from pytest_leanproof.differential.worker.conditions import NoCondition, parameter_names
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.module import dotted_parts

PROPERTIES = (property, functools.cached_property)


@dataclass(frozen=True)
class Entry:
    """An attribute or a property; or, if `is_called`, a method with no arguments."""

    attribute: str
    type: PyType
    is_called: bool = False

    @property
    def label(self) -> str:
        """Lean refuses a field that starts with `_`."""
        is_plain = not (self.is_called or self.attribute.startswith("_"))
        return self.attribute if is_plain else self.attribute.strip("_") + "_"

    def spelling(self, subject: str) -> str:
        if self.attribute == "__len__":
            return f"len({subject})"
        return f"{subject}.{self.attribute}{'()' * self.is_called}"

    def reader(self) -> Callable[[Any], Any]:
        return (operator.methodcaller if self.is_called else operator.attrgetter)(self.attribute)


def getter(member: Any) -> Any:
    return member.fget if isinstance(member, property) else member.func


def attribute_hints(cls: type) -> dict[str, Any]:
    """The annotation of each attribute: from the class body, or from how `__init__` sets it."""
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        for name in ("__init__", "__post_init__"):
            if inspect.isfunction(initialiser := vars(base).get(name)):
                found |= dict(_assigned(initialiser))
    declared = hints_of(cls).items()
    return found | {n: h for n, h in declared if typing.get_origin(h) is not typing.ClassVar}


def _assigned(initialiser: Any) -> Iterator[tuple[str, Any]]:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(initialiser)))
    except (OSError, SyntaxError):  # a dataclass writes its own
        return
    subject, known = parameter_names(initialiser)[0], hints_of(initialiser)
    nodes = [each for each in ast.walk(tree) if isinstance(each, ast.Assign | ast.AnnAssign)]
    for node in sorted(nodes, key=lambda each: isinstance(each, ast.AnnAssign)):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            for name, hint in _hints_set(
                target, node, known, vars(sys.modules[initialiser.__module__])
            ):
                if name.startswith(f"{subject}.") and name.count(".") == 1:
                    yield name.partition(".")[2], hint


def _hints_set(
    target: ast.expr, node: ast.Assign | ast.AnnAssign, known: dict[str, Any], scope: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.AnnAssign):
        holder = type("Holder", (), {"__annotations__": {"it": ast.unparse(node.annotation)}})
        with suppress(Exception):  # Python never evaluates these, so any may be unfit for that
            yield (
                ast.unparse(target),
                typing.get_type_hints(holder, scope, include_extras=True)["it"],
            )
        return
    pairs = [(target, node.value)]
    if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
        pairs = list(zip(target.elts, node.value.elts, strict=False))
    for place, value in pairs:
        if isinstance(value, ast.Name) and value.id in known:
            hint = known[value.id]  # what narrows a parameter need not hold of the state
            is_narrowed = typing.get_origin(hint) is typing.Annotated
            yield ast.unparse(place), typing.get_args(hint)[0] if is_narrowed else hint
        elif called := _hint_of_call(value, known):
            yield ast.unparse(place), called
        elif isinstance(found := _constant(value, scope), int | float | str | bytes | enum.Enum):
            yield ast.unparse(place), type(found)


def _hint_of_call(node: ast.expr, known: dict[str, Any]) -> Any:
    """For the builtins that a constructor tidies a parameter with."""
    match node:
        case ast.Call(ast.Name("len" | "int")):
            return int
        case ast.Call(ast.Name("max" | "min" | "abs"), given):
            hints = [known.get(each.id) for each in given if isinstance(each, ast.Name)]
            return next((each for each in (float, int) if each in hints), None)
        case ast.Call(ast.Name("list" | "sorted" | "set" as name), [ast.Name(given)]):
            items = typing.get_args(known.get(given))[:1]
            return types.GenericAlias(set if name == "set" else list, items) if items else None
    return None


def _constant(node: ast.expr, scope: dict[str, Any]) -> object:
    """The value of a literal, a module's constant or an enum's member."""
    with suppress(ValueError, LookupError, AttributeError):
        first, *rest = dotted_parts(node) or [""]
        return functools.reduce(getattr, rest, scope[first]) if first else ast.literal_eval(node)
    return None


def read_entries(
    cls: type, reader: TypeReader, chosen: Sequence[str] | None, claimed: Collection[str]
) -> list[Entry]:
    """`chosen` is the argument `view=`. `claimed` are the names that claims read of the object."""
    hints = attribute_hints(cls)
    public = [name for name in hints if not name.startswith("_")]
    entries = []
    for name in sorted({*(public if chosen is None else chosen), *claimed}):
        try:
            entries.append(_entry(cls, name, hints, reader))
        except (Unsupported, NameError, RecursionError) as error:
            if name in claimed or chosen is not None:
                raise LeanProofError(
                    f"`{name}` cannot be in the view: {error} has no Lean counterpart\n"
                    "Add a property with a supported type, here or in a subclass in your tests."
                ) from error
    return entries


def _entry(cls: type, name: str, hints: dict[str, Any], reader: TypeReader) -> Entry:
    member = inspect.getattr_static(cls, name, None)
    is_called = inspect.isfunction(member)
    if is_called and (len(parameter_names(member)) > 1 or inspect.iscoroutinefunction(member)):
        raise LeanProofError(
            f"`{name}` cannot be in the view, since it takes arguments or is async\n"
            f"To speak of its calls, put @proves on that method, or use `history.{name}`."
        )
    if is_called or isinstance(member, PROPERTIES):
        found = hints_of(member if is_called else getter(member))
        hints = {name: found["return"]} if "return" in found else {}
    elif name not in hints and type(member) in (int, float, str, bool):
        hints = {name: type(member)}
    if name not in hints:
        raise LeanProofError(
            f"`{name}` cannot be in the view, since {cls.__name__} has no such annotated "
            f"attribute, property or method\nAnnotate it, as in `self.{name}: list[int] = []`."
        )
    return Entry(name, reader.read(hints[name]), is_called)


def _missing(view: object, name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    raise NoCondition(f"reads `{name}`, which is not in the view. Name it in view=[...]")


def view_type(name: str, subject: str, entries: Sequence[Entry]) -> ViewType:
    """Its values read as the object would, so that a claim can say `self._items` or `len(self)`."""
    space: dict[str, Any] = {"__getattr__": _missing}
    for entry in entries:
        if entry.label != entry.attribute:
            read = operator.attrgetter(entry.label)
            space[entry.attribute] = (
                functools.partialmethod(read) if entry.is_called else property(read)
            )
    labels = [entry.label for entry in entries]
    cls = dataclasses.make_dataclass(name, labels, namespace=space)
    view = ViewType(cls, name, [entry.spelling(subject) for entry in entries])
    view.fields, view.items = labels, [entry.type for entry in entries]
    return view
