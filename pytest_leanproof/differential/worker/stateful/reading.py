"""Reads a live class: how its objects are made, which calls they take, and what they show."""

import contextlib
import dataclasses
import dis
import inspect
import itertools
import keyword
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from types import CodeType
from typing import Any

from pytest_leanproof.differential.signature import (
    Arguments,
    Parameter,
    hints_of,
    read_parameter,
    read_signature,
)
from pytest_leanproof.differential.stateful.script import Making, StatefulSignature
from pytest_leanproof.differential.stateful.sequences import CallsType, SequenceArguments
from pytest_leanproof.differential.stateful.types import (
    CallType,
    HandleType,
    Method,
    NaturalType,
    ReplyType,
    TraceType,
)
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.types.records import Declared
from pytest_leanproof.differential.types.scalars import IntType, NoneType
from pytest_leanproof.differential.worker.conditions import names_given
from pytest_leanproof.differential.worker.stateful.clock import Clock, reading_type
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.differential.worker.stateful.view import (
    PROPERTIES,
    Entry,
    getter,
    read_entries,
    view_type,
)
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.classes import is_public

# Lean gives every inductive type these.
_LEANS_OWN = ("rec", "recOn", "casesOn", "noConfusion", "ctorIdx", "ofNat", "below", "brecOn")


def _handles(opaque: Any) -> dict[object, HandleType]:
    handles: dict[object, HandleType] = {}
    for each in opaque if isinstance(opaque, list | tuple) else [opaque]:
        base = getattr(each, "__supertype__", each)
        if not isinstance(base, type) or each in (int, str, bytes):
            raise LeanProofError(
                f"opaque holds {each!r}, not a NewType or a class of its own\n"
                'Give such values a type, as in Token = NewType("Token", str).'
            )
        handles[each] = HandleType(each.__name__, base)
    return handles


def read_class(
    cls: type,
    options: Mapping[str, Any],
    claimed: Collection[str],
    lookup: Callable[..., PyType | None],
    seed: int,
) -> Driver:
    """`options` are those of `@proves` that concern the whole class."""
    handles, clock = _handles(options.get("opaque") or ()), Clock()

    def type_of(annotation: object, reader: TypeReader) -> PyType | None:
        opaque = (handle for kind, handle in handles.items() if kind is annotation)
        return next(opaque, None) or lookup(annotation=annotation, reader=reader)

    reader = TypeReader(type_of, seed)
    maker = options.get("factory") or cls
    if not callable(maker):
        raise LeanProofError(f"factory is {maker!r}, not a function")
    made_with = list(_maker_parameters(cls, maker, reader, clock))
    for base in cls.__mro__[:-1]:
        if used := set(_names_in(base)):
            clock.replace_in(base.__module__, used)
    methods, left_out = _methods(cls, options.get("methods"), reader)
    if clock.is_used:
        seconds = Arguments([Parameter("seconds", NaturalType())])
        label = _unused("wait", [each.label for each in methods])
        methods.append(Method(label, label, seconds, NoneType(), "wait"))
    chosen = None if options.get("view") is None else names_given("view", options["view"])
    shows_time = clock.is_used and not hasattr(cls, "now")
    entries = read_entries(cls, reader, chosen, set(claimed) - ({"now"} if shows_time else set()))
    shows_time = shows_time and all(each.attribute != "now" for each in entries)
    kinds = [
        *(each.type for each in made_with),
        *(each.type for each in entries),
        *(kind for each in methods for kind in (each.arguments, each.returns)),
    ]
    making = _making(cls, maker, clock, kinds, left_out)
    taken = [each.name for kind in kinds for each in kind.walk() if isinstance(each, Declared)]
    view = view_type(
        _unused("View", taken), making.variable, entries + [Entry("now", IntType())] * shows_time
    )
    if shows_time:
        view.spellings = [*view.spellings[:-1], "now"]
    trace = TraceType(ReplyType(_unused("Reply", taken), methods), view)
    calls = Parameter(
        _unused("calls", [each.name for each in made_with]),
        CallsType(CallType(_unused("Call", taken), methods)),
        keyword_only=True,
    )
    signature = StatefulSignature(SequenceArguments(made_with, calls, trace), trace, (), making)
    return Driver(cls, _managed(maker), signature, entries, clock, list(handles.values()))


def _unused(name: str, taken: Collection[str]) -> str:
    return _unused(name + "_", taken) if name in taken else name


def _managed(maker: Callable[..., Any]) -> Callable[..., Any]:
    """A factory may yield, as a fixture does, and clean up afterwards."""
    if inspect.isasyncgenfunction(maker):
        return contextlib.asynccontextmanager(maker)
    return contextlib.contextmanager(maker) if inspect.isgeneratorfunction(maker) else maker


def _maker_parameters(
    cls: type, maker: Any, reader: TypeReader, clock: Clock
) -> Iterator[Parameter]:
    """One that has a default keeps it, if it is private or of a type that cannot be made."""
    written = inspect.getattr_static(maker, "__init__") if inspect.isclass(maker) else maker
    if written is object.__init__:
        return
    hints, by_name = hints_of(written), False
    for each in inspect.signature(maker).parameters.values():
        has_default = each.default is not each.empty or each.kind is each.VAR_KEYWORD
        if kind := reading_type(hints.get(each.name)):
            clock.arguments[each.name] = clock.reader(kind)
        elif not (has_default and each.name.startswith("_")):
            try:
                yield read_parameter(each, reader, hints, by_name=by_name)
                continue
            except LeanProofError as error:
                if not has_default:
                    raise LeanProofError(
                        f"{maker.__name__}: {str(error).splitlines()[0]}\nGive @proves a factory=: "
                        f"a typed function that returns or yields a {cls.__name__}."
                    ) from error
        by_name = True


def _names_in(cls: type) -> Iterator[str]:
    """The globals that its methods read, each also with the attribute that they read of it."""
    members = (getter(m) if isinstance(m, PROPERTIES) else m for m in vars(cls).values())
    codes = [inspect.unwrap(each).__code__ for each in members if inspect.isfunction(each)]
    for code in codes:
        for read, following in itertools.pairwise(dis.get_instructions(code)):
            if read.opname == "LOAD_GLOBAL":
                yield from (read.argval, f"{read.argval}.{following.argval}")
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]


def _methods(cls: type, chosen: object, reader: TypeReader) -> tuple[list[Method], list[str]]:
    """The calls, sorted so that their order in the source is of no account; and those left out."""
    members = {name: inspect.getattr_static(cls, name) for name in dir(cls)}
    callables = {
        name: member
        for name, member in members.items()
        if not isinstance(member, staticmethod | classmethod | type)
        if isinstance(member, PROPERTIES) or (callable(member) and hasattr(member, "__get__"))
    }
    public = [name for name in callables if is_public(name)]
    names = public if chosen is None else sorted(set(names_given("methods", chosen)))
    methods: list[Method] = []
    for name in names:
        if name not in callables:
            raise LeanProofError(f"methods names `{name}`, which is no method of {cls.__name__}")
        try:
            for method in _read_method(name, callables[name], reader):
                label = _unused(method.label, [*_LEANS_OWN, *(each.label for each in methods)])
                methods.append(dataclasses.replace(method, label=label))
        except (LeanProofError, ValueError) as error:
            raise LeanProofError(
                f"{cls.__name__}.{name}: {str(error).splitlines()[0]}\n"
                "Annotate it with supported types, or name the ones to call in methods=[...]."
            ) from error
    if not methods:
        raise LeanProofError(f"{cls.__name__} has no public method to call")
    return methods, [name for name in public if name not in names]


def _read_method(name: str, member: Any, reader: TypeReader) -> Iterator[Method]:
    label = name.strip("_")
    function = getter(member) if isinstance(member, PROPERTIES) else member
    found = read_signature(function, reader, bound=True)
    is_async = inspect.iscoroutinefunction(inspect.unwrap(function))
    style: Any = "get" if function is not member else "call"
    yield Method(name, label, found.arguments, found.returns, style, is_async)
    if setter := getattr(member, "fset", None):
        found = read_signature(setter, reader, bound=True)
        yield Method(name, f"set_{label}", found.arguments, NoneType(), "set")


def _making(
    cls: type, maker: Any, clock: Clock, kinds: Sequence[PyType], left_out: list[str]
) -> Making:
    written = inspect.unwrap(maker)
    is_async = inspect.iscoroutinefunction(written) or inspect.isasyncgenfunction(written)
    manages = inspect.isgeneratorfunction(written) or inspect.isasyncgenfunction(written)
    source = maker.__qualname__
    if _managed(maker) is not maker:
        source = f"contextlib.{'async' * is_async}contextmanager({source})"
    classes = (getattr(each, "cls", None) for kind in kinds for each in kind.walk())
    imports = {
        f"from {each.__module__} import {each.__qualname__.partition('.')[0]}"
        for each in (maker, *filter(None, classes))
    }
    variable = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower().strip("_")
    return Making(
        source,
        _unused(variable, [*keyword.kwlist, maker.__name__, "now", "result", "mock"]),
        ("import contextlib", "from unittest import mock", *imports),
        manages,
        is_async,
        tuple((name, clock.sources[each]) for name, each in clock.arguments.items()),
        tuple((name, clock.sources[each]) for name, each in clock.patched.items()),
        tuple(left_out),
    )
