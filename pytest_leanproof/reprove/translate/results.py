"""A returned value in the type that the function declares."""

from collections import abc

from pytest_leanproof.differential.types import PyType, containers, narrowed, unions
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.iteration import items_of
from pytest_leanproof.reprove.translate.kinds import Kind, kind_of_type
from pytest_leanproof.reprove.translate.literals import (
    coerce,
    kind_of,
    parts_of,
    term_of,
    tuple_term,
)
from pytest_leanproof.reprove.translate.narrowing import by_cases, is_union, not_none
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import Unmodelled
from pytest_leanproof.reprove.translate.values import Lazy, Term, Value


def conform(cx: Context, value: Value, declared: PyType) -> Term:
    """Where a value does not fit, such as `None` for an `int`, the outcome is `unmodelled`."""
    target = kind_of_type(declared)
    if isinstance(value, Lazy):
        value = items_of(cx, value, drain=True).retyped(value.kind)
    if kinds.NONE not in kinds.alternatives(target):
        value = not_none(cx, value, Unmodelled)
    if is_union(value) and target.name not in ("sum", "option"):
        return term_of(by_cases(cx, value, lambda case: _or_unmodelled(cx, case, declared)))
    parts = parts_of(value)
    is_whole = isinstance(value, Term) and value.kind == target
    if isinstance(declared, containers.TupleType) and parts and not is_whole:
        if len(parts) != len(declared.items):
            cx.throw(Unmodelled)
        pairs = zip(parts, declared.items, strict=True)
        return tuple_term([conform(cx, *pair) for pair in pairs])
    if parts is not None and target.name == "list" and _accepts(declared, tuple):
        value = coerce(value, kinds.list_of(kinds.common(map(kind_of, parts), "items"), tuple))
    if isinstance(declared, containers.TupleType) and kind_of(value).name == "list":
        return _of_fixed_length(cx, term_of(value), target)
    term = term_of(value)
    return coerce(term.retyped(_as_declared(term.kind, declared)), target)


def _or_unmodelled(cx: Context, value: Value, declared: PyType) -> Term:
    if kind_of(value).name != kind_of_type(declared).name and kind_of(value).name in (
        "int",
        "float",
        "str",
        "bool",
    ):
        cx.throw(Unmodelled)
    return conform(cx, value, declared)


def _of_fixed_length(cx: Context, items: Term, target: Kind) -> Term:
    if items.kind.cls is not tuple:
        raise Declined(f"a value of type {items.kind} where {target} is expected")
    parts = [cx.variable("x", items.kind.item) for _ in target.of]
    fitting, other = cx.match(items.typed, [f"[{', '.join(part.code for part in parts)}]", "_"])
    cx.each([other], lambda: cx.throw(Unmodelled))
    cx.path = fitting
    return coerce(tuple_term(parts), target)


def _accepts(declared: PyType, cls: type) -> bool:
    return isinstance(declared, containers.ListType) and issubclass(cls, declared.declared)


def _as_declared(kind: Kind, declared: PyType) -> Kind:
    """`kind` with the classes of `declared`, wherever the codec takes the one for the other."""
    match declared:
        case narrowed.Alias():
            return _as_declared(kind, declared.base)
        case unions.OptionType():
            inner = _as_declared(kind.of[0] if kind.name == "option" else kind, declared.item)
            return kind.holding(inner) if kind.name == "option" else inner
        case containers.TupleType() if kind.name == "tuple" and len(kind.of) == len(declared.items):
            return kind.holding(*map(_as_declared, kind.of, declared.items))
        case containers.ListType() if kind.name in kinds.COLLECTIONS:
            target = kind_of_type(declared)
            is_generator = kind.cls is abc.Iterator and declared.declared is abc.Generator
            if kind.name == target.name and (is_generator or _accepts(declared, kind.cls)):
                is_dict = isinstance(declared, containers.DictType)
                members = declared.item.members() if is_dict else [declared.item]
                return target.holding(*map(_as_declared, kind.of, members))
    return kind
