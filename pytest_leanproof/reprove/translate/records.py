"""Enums, dataclasses, NamedTuples and TypedDicts."""

import dataclasses
import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.kinds import Kind
from pytest_leanproof.reprove.translate.literals import coerce, kind_of, record_term
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.text import after, indent, is_short
from pytest_leanproof.reprove.translate.values import ATOM, Static, Term, Value, sharing_of


def by_member(cx: Context, member: Term, name: str, read: Callable[[Any], object]) -> Term:
    """Something that is constant for each member of an enum."""
    found = {each.name: cx.constant(read(each)) for each in member.kind.cls}
    kind = kinds.common(map(kind_of, found.values()), "enum values")
    cases = [after(f"| .{identifier(key)} =>", coerce(found[key], kind).code) for key in found]
    arms, function = "\n".join(cases), f"{member.kind.lean()} → {kind.lean()}"
    if cx.self_contained:
        body = f" {' '.join(cases)}" if is_short(" ".join(cases)) else f"\n{indent(arms)}"
        return Term(f"((fun{body}) : {function}) {member.argument}", kind)
    reference = cx.definitions.add(f"{member.kind}_{name}", f" : {function}\n{indent(arms)}")
    return Term(f"{reference} {member.argument}", kind).made_from()


def enum_value(cx: Context, value: Value) -> Value:
    """A member of an `IntEnum` or `StrEnum` as its value. Anything else as it is."""
    term = value.term if isinstance(value, Static) else value
    if not isinstance(term, Term) or term.kind.name != "enum":
        return value
    mixin = next((base for base in (int, str) if issubclass(term.kind.cls, base)), None)
    own = [base for base in term.kind.cls.__mro__ if base.__module__ not in ("enum", "builtins")]
    if mixin is None or any(name in vars(base) for base in own for name in _OPERATORS):
        return value
    if isinstance(value, Static):
        return cx.constant(value.value.value)
    return by_member(cx, term, "value", lambda member: member.value)


_OPERATORS = [f"__{name}__" for name in ("eq", "lt", "le", "gt", "ge", "add", "sub", "mul")]


def is_record_class(cls: type) -> bool:
    is_typed_dict = issubclass(cls, dict) and hasattr(cls, "__required_keys__")
    return is_typed_dict or dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")


def construct(
    cx: Context,
    cls: Any,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
    call: Callable[[Value], Value],
) -> Term:
    """`call` runs a field's default factory."""
    kind = cx.definitions.kind_of_class(cls)
    names = list(kind.fields())
    defaults: dict[str, Callable[[], Value]] = {}
    if dataclasses.is_dataclass(cls):
        fields = dataclasses.fields(cls)
        if hasattr(cls, "__post_init__") or not kinds.is_generated(cls, "__init__"):
            raise Declined(f"{kind}(...), whose class has its own __init__ or __post_init__")
        names = [each.name for each in fields if each.init and not each.kw_only]
        for each in fields:
            if each.default is not dataclasses.MISSING:
                defaults[each.name] = _constant(cx, each.default, lambda value: value)
            elif each.default_factory is not dataclasses.MISSING:
                defaults[each.name] = _constant(cx, each.default_factory, call)
    elif issubclass(cls, tuple):
        if "_fields" not in vars(cls):
            raise Declined(f"{kind}(...), a subclass of a NamedTuple")
        for name, default in getattr(cls, "_field_defaults", {}).items():
            defaults[name] = _constant(cx, default, lambda value: value)
    elif getattr(kind.declared, "optional", None) or arguments:
        raise Declined(f"{kind}(...), with keys that may be absent")
    given = dict(zip(names, arguments, strict=False))
    wanted = kind.fields().keys()
    fits = len(arguments) <= len(names) and not given.keys() & keywords.keys()
    given.update(keywords)
    if not fits or not given.keys() <= wanted <= given.keys() | defaults.keys():
        raise Declined(f"{kind}(...) with these arguments")
    return record_term(
        kind, [given[name] if name in given else defaults[name]() for name in wanted]
    )


def _constant(cx: Context, value: object, use: Callable[[Value], Value]) -> Callable[[], Value]:
    return lambda: use(cx.constant(value))


def with_fields(record: Term, changes: Mapping[str, Value]) -> Term:
    """Its sharing is what the record gains."""
    fields = record.kind.fields()
    if not changes.keys() <= fields.keys():
        raise Declined(f"a new attribute of {record.kind}")
    if not changes:
        return Term(record.code, record.kind, record.level, needs_type=record.needs_type)
    parts = (
        f"{identifier(name)} := {coerce(new, fields[name]).code}" for name, new in changes.items()
    )
    found = Term(
        f"{{ {record.typed} with {', '.join(parts)} }}", record.kind, ATOM, needs_type=True
    )
    for value in changes.values():
        found = found.shared(found.sharing | sharing_of(value).as_item())
    return found


def member_with_value(cx: Context, cls: type[enum.Enum], value: Value) -> Term:
    """`Colour(value)`."""
    kind: Kind = cx.definitions.kind_of_class(cls)
    table = cx.constant({member.value: member for member in cls}).term
    if table is None or "_missing_" in vars(cls) or not kinds.has_plain_equality(table.kind.item):
        raise Declined(f"{kind}(...) on these values")
    key = kinds.common([table.kind.of[0], kind_of(value)], "values")
    table = coerce(table, table.kind.holding(key, kind))
    code = f"Py.orRaise (Py.Dict.get? {table.typed} {coerce(value, key).argument}) .ValueError"
    return cx.bind(code, kind, ValueError)
