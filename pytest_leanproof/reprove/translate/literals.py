"""Values as Lean terms: constants, tuples, and a value widened to another type."""

import collections
import dataclasses
import enum
import math
import re
import struct
from collections.abc import Callable, Sequence
from typing import Any

from pytest_leanproof.checker.names import identifier, string_literal
from pytest_leanproof.differential.draw import is_text
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.kinds import BOOL, NEVER, NONE, Kind
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import CONSTANT, combined
from pytest_leanproof.reprove.translate.text import listed
from pytest_leanproof.reprove.translate.values import (
    APPLIED,
    ATOM,
    Items,
    Lazy,
    Static,
    Term,
    Unusable,
    Value,
    describe,
    sharing_of,
)

MAX_CONSTANT_ITEMS = 2000
_MAX_CONSTANT_BITS = 8192
_MAX_FIXED_TUPLE = 12
_X = r"\bx\b"


def _no_classes(cls: type) -> Kind:
    raise Declined(f"an object of class {cls.__qualname__}")


def static(value: object, kind_of_class: Callable[[type], Kind] = _no_classes) -> Static:
    try:
        return Static(value, _literal(value, kind_of_class).shared(CONSTANT))
    except (Declined, RecursionError):
        return Static(value)


def _literal(value: Any, kind_of_class: Callable[[type], Kind]) -> Term:
    cls = type(value)
    if value is None:
        return Term("()", NONE, ATOM)
    if cls is bool:
        return Term(str(value).lower(), BOOL, ATOM)
    if cls is int and value.bit_length() <= _MAX_CONSTANT_BITS:
        return Term(f"({value})" if value < 0 else str(value), kinds.INT, ATOM, needs_type=True)
    if cls is float:
        return _float(value)
    if cls is str and is_text(value):
        return Term(string_literal(value), kinds.CHAR if len(value) == 1 else kinds.STR, ATOM)
    if cls is bytes and len(value) <= MAX_CONSTANT_ITEMS:
        return Term(listed(map(str, value)), kinds.BYTES, ATOM, needs_type=True)
    if cls in (
        list,
        tuple,
        set,
        frozenset,
        dict,
        range,
        collections.OrderedDict,
        *kinds.FROZEN_DICT,
    ):
        return _collection(value, kind_of_class)
    if not (isinstance(value, enum.Enum | tuple) or dataclasses.is_dataclass(cls)):
        _no_classes(cls)
    kind = kind_of_class(cls)
    if isinstance(value, enum.Enum):
        return Term(f"{kind.lean()}.{identifier(value.name)}", kind, ATOM)
    parts = [_literal(getattr(value, name), kind_of_class) for name in kind.fields()]
    return record_term(kind, parts)


def _float(value: float) -> Term:
    if math.isfinite(value) and abs(value) < 2**40 and (value * 64).is_integer():
        text = repr(value)  # exact, so Lean reads the same float
        return Term(f"({text} : Float)", kinds.FLOAT, ATOM)
    bits = int.from_bytes(struct.pack(">d", value))
    return Term(f"Float.ofBits {bits:#x} /- {value!r} -/", kinds.FLOAT)


def _collection(value: Any, kind_of_class: Callable[[type], Kind]) -> Term:
    cls = type(value)
    if len(value[: MAX_CONSTANT_ITEMS + 1] if cls is range else value) > MAX_CONSTANT_ITEMS:
        raise Declined(f"a constant of over {MAX_CONSTANT_ITEMS} items")
    is_dict = isinstance(value, (dict, *kinds.FROZEN_DICT))
    items = [_literal(item, kind_of_class) for item in (value.items() if is_dict else value)]
    if is_dict:
        pair = kinds.common((item.kind for item in items), "items")
        kind = Kind("dict", cls, pair.of or (NEVER, NEVER))
        pairs = [
            Items(tuple(_literal(each, kind_of_class) for each in both)) for both in value.items()
        ]
        return collection_term(kind, pairs)
    if cls is tuple and len(items) <= _MAX_FIXED_TUPLE:
        return tuple_term(items)
    item = kinds.common((each.kind for each in items), "items")
    if cls in (set, frozenset):
        return collection_term(kinds.set_of(item, cls), sorted(items, key=lambda each: each.code))
    return collection_term(kinds.list_of(item, cls), items)


def _held(parts: Sequence[Value]) -> Any:
    return combined(sharing_of(part).as_item() for part in parts)


def collection_term(kind: Kind, items: Sequence[Value]) -> Term:
    code = listed(coerce(item, kind.item).code for item in items)
    return Term(code, kind, ATOM, needs_type=True).shared(_held(items))


def tuple_term(items: Sequence[Term]) -> Term:
    kind = kinds.tuple_of(item.kind for item in items)
    code = f"({', '.join(item.code for item in items)})"
    return Term(code, kind, ATOM, needs_type=any(each.needs_type for each in items)).shared(
        _held(items)
    )


def record_term(kind: Kind, parts: Sequence[Value]) -> Term:
    pairs = zip(kind.fields().items(), parts, strict=True)
    fields = ", ".join(
        f"{identifier(name)} := {coerce(part, of).code}" for (name, of), part in pairs
    )
    return Term(f"{{ {fields} }}", kind, ATOM, needs_type=True).shared(_held(parts))


def term_of(value: Value) -> Term:
    """The value as data. A condition becomes a `Bool`."""
    match value:
        case Term(is_prop=True):
            return Term(f"decide ({value.code})", BOOL)
        case Term():
            return value
        case Static(term=Term() as term):
            return term
        case Items(keywords=None):
            return tuple_term([term_of(item) for item in value.items])
        case Unusable():
            raise Declined(value.reason)
        case Lazy():
            raise Declined("an iterator that can raise and is not read to its end at once")
        case Static(value=known) if type(known).__module__ == "re":
            raise Declined("a regular expression")
    raise Declined(f"{describe(value)} as a value")


def kind_of(value: Value) -> Kind:
    return value.kind if isinstance(value, Term | Lazy) else term_of(value).kind


def is_data(value: Value) -> bool:
    try:
        term_of(value)
    except Declined:
        return False
    return True


def field_of(record: Term, name: str) -> Term:
    code = f"{record.typed}.{identifier(name)}"
    if isinstance(tupled := record.kind.declared, kinds.Tupled):
        at = tupled.fields.index(name)
        code = record.typed + ".2" * at + ".1" * (at < len(tupled.fields) - 1)
    return Term(code, record.kind.fields()[name], ATOM).shared(record.sharing.of_item())


def parts_of(value: Value) -> list[Value] | None:
    """The items of a tuple whose length is known."""
    match value:
        case Items(keywords=None):
            return list(value.items)
        case Static(value=tuple() as known, term=term) if not (term and term.kind.name == "list"):
            if term is None or not any(each.declared for each in term.kind.walk()):
                return [static(item) for item in known]
            return parts_of(term)
        case Term(kind=kind) if kind.name == "tuple":
            last = len(kind.of) - 1
            return [
                Term(value.typed + ".2" * at + ".1" * (at < last), of, ATOM).shared(
                    value.sharing.of_item()
                )
                for at, of in enumerate(kind.of)
            ]
        case Term(kind=kind) if kind.name == "record" and issubclass(kind.cls, tuple):
            return [field_of(value, name) for name in kind.fields()]
    return None


def coerce(value: Value, kind: Kind) -> Term:
    """The same value in a type that holds it. Lean must know that type from elsewhere."""
    if kind.name in ("tuple", "list") and not (isinstance(value, Term) and value.kind == kind):
        parts = parts_of(value)
        if parts is not None and kind.name == "list":
            return collection_term(kind, parts)
        if parts is not None and len(parts) == len(kind.of):
            return tuple_term([coerce(*pair) for pair in zip(parts, kind.of, strict=True)])
    term = term_of(value)
    if term.kind.lean() == kind.lean() and term.kind.cls is kind.cls and not kind.of:
        return term.retyped(kind)
    return term if term.kind == kind else _widened(value, term, kind).shared(term.sharing)


def _widened(value: Value, term: Term, kind: Kind) -> Term:
    have = term.kind

    def each(source: Kind, target: Kind) -> str:
        # No user's name occurs in such a function, so its own name can hide none.
        body = coerce(Term("x", source, ATOM), target).typed
        return f"(fun ({'x' if re.search(_X, body) else '_'} : {source.lean()}) => {body})"

    def is_same(source: Kind, target: Kind) -> bool:
        return source.lean() == target.lean() and coerce(Term("x", source), target).code == "x"

    if have.name == kind.name and len(have.of) == len(kind.of) > 0 and have.name != "sum":
        if have.is_empty:
            return Term("[]", kind, ATOM, needs_type=True)
        source, target = (each.item if each.name != "tuple" else each for each in (have, kind))
        if all(map(is_same, have.of, kind.of)):
            return term.retyped(kind)
        mapper = "Option.map" if have.name == "option" else "List.map"
        return Term(f"{mapper} {each(source, target)} {term.typed}", kind)
    if have.name == "sum":
        return Term(f"Sum.elim {' '.join(each(side, kind) for side in have.of)} {term.typed}", kind)
    if have == NEVER:
        return Term(f"Empty.elim {term.argument}", kind, needs_type=True)
    if kind.name == "option":
        if have == NONE:
            return Term("none", kind, ATOM, needs_type=True)
        inner = coerce(value, kind.item)
        return Term(f"some {inner.argument}", kind, APPLIED, needs_type=inner.needs_type)
    if kind.name == "sum":
        for tag, side in zip((".inl", ".inr"), kind.of, strict=True):
            if any(kinds.family(one) == kinds.family(have) for one in kinds.alternatives(side)):
                try:
                    return Term(f"{tag} {coerce(value, side).argument}", kind, needs_type=True)
                except Declined:
                    continue
    raise Declined(f"a value of type {have} where {kind} is expected")
