"""Indexing and slices."""

import ast
import collections
import operator
from dataclasses import dataclass

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.comparisons import searched
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.kinds import INT
from pytest_leanproof.reprove.translate.literals import (
    coerce,
    field_of,
    kind_of,
    parts_of,
    static,
    term_of,
)
from pytest_leanproof.reprove.translate.narrowing import integer, is_none, is_union, not_none
from pytest_leanproof.reprove.translate.operators import as_sequence
from pytest_leanproof.reprove.translate.records import with_fields
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import Sharing
from pytest_leanproof.reprove.translate.values import (
    Items,
    Static,
    Term,
    Value,
    describe,
    prop,
    sharing_of,
)
from pytest_leanproof.reprove.translate.variables import is_iterator


@dataclass(frozen=True)
class Slice:
    start: Value
    stop: Value
    step: Value

    def constant(self) -> slice | None:
        parts = [
            each.value for each in (self.start, self.stop, self.step) if isinstance(each, Static)
        ]
        is_valid = len(parts) == 3 and parts[2] != 0
        return (
            slice(*parts)
            if is_valid and all(type(each) in (int, type(None)) for each in parts)
            else None
        )


def subscript_of(cx: Context, node: ast.expr) -> Value | Slice:
    if not isinstance(node, ast.Slice):
        return cx.eval(node)
    return Slice(
        *(cx.eval(each) if each else static(None) for each in (node.lower, node.upper, node.step))
    )


def get_item(cx: Context, container: Value, index: Value | Slice) -> Value:
    container = not_none(cx, container)
    if isinstance(index, Slice):
        return _get_slice(cx, container, index)
    if (folded := fold(cx, operator.getitem, [container, index])) is not None:
        return folded
    if (
        isinstance(container, Static)
        and type(container.value) is dict
        and isinstance(index, Static)
    ):
        if index.value not in container.value:
            cx.throw(KeyError)
        return cx.constant(container.value[index.value])
    parts = parts_of(container)
    if parts is not None and isinstance(index, Static) and isinstance(index.value, int):
        if not -len(parts) <= index.value < len(parts):
            cx.throw(IndexError)
        return parts[index.value]
    whole = as_sequence(container) or term_of(container)
    if is_iterator(whole):
        raise Declined(f"an index into {whole.kind}")
    return _lookup(cx, whole, index).shared(whole.sharing.of_item())


def _lookup(cx: Context, whole: Term, index: Value) -> Term:
    kind = whole.kind
    if kind.name == "dict":
        whole, key = searched(whole, index)
        if kind.cls is collections.Counter:
            return Term(f"Py.Dict.getD {whole.typed} {key.argument} 0", INT)
        if kind.factory:
            raise Declined("a key of a defaultdict that no variable holds")
        return cx.bind(
            f"Py.Dict.get {whole.typed} {key.argument}", kind.of[1], KeyError, name="item"
        )
    if kind.name == "record" and issubclass(kind.cls, dict):
        name = _field_name(whole, index)
        field = field_of(whole, name)
        is_optional = name in getattr(kind.declared, "optional", ())
        return term_of(not_none(cx, field, KeyError)) if is_optional else field
    if kind.name not in ("str", "bytes", "list") or kind.is_view:
        raise Declined(f"an index into {describe(whole)}")
    position = integer(cx, index).argument
    if kind.name == "str":
        return cx.bind(
            f"Py.charAt {whole.argument} {position}", kinds.CHAR, IndexError, name="item"
        )
    if kind.name == "bytes":
        return cx.bind(
            f"Py.get (Py.byteValues {whole.argument}) {position}", INT, IndexError, name="item"
        )
    return cx.bind(f"Py.get {whole.typed} {position}", kind.item, IndexError, name="item")


def _field_name(record: Term, index: Value) -> str:
    if isinstance(index, Static) and index.value in record.kind.fields():
        return str(index.value)
    raise Declined(f"a key of {record.kind} that is not one of its constant keys")


def _get_slice(cx: Context, container: Value, index: Slice) -> Value:
    constant = index.constant()
    if constant and isinstance(container, Static) and type(container.value) in (str, bytes, tuple):
        return cx.constant(container.value[constant])
    if constant and (parts := parts_of(container)) is not None:
        return Items(tuple(parts[constant]))
    whole = as_sequence(container)
    if whole is None:
        raise Declined(f"a slice of {describe(container)}")
    bounds = (index.start, index.stop)
    if constant == slice(None, None, -1):
        code = f"Py.reverse {whole.typed}"
    elif is_none(index.step) and any(map(is_union, bounds)):
        whole = cx.reusable(whole)
        start, stop = (
            _bound_or(cx, each, default)
            for each, default in zip(bounds, ("0", f"(Py.len {whole.typed})"), strict=True)
        )
        code = f"Py.slice {whole.typed} {start} {stop}"
    elif not is_none(index.step):
        if is_union(index.step):
            raise Declined("a step that may be None")
        step = term_of(static(1)) if is_none(index.step) else integer(cx, index.step)
        is_zero = index.step == static(0) if isinstance(index.step, Static) else None
        cx.raise_if(
            prop(f"{step.argument} = 0") if is_zero is None else static(is_zero), ValueError
        )
        optional = (coerce(each, kinds.option_of(INT)).argument for each in bounds)
        code = f"Py.sliceBy {whole.typed} {' '.join(optional)} {step.argument}"
    else:
        given = [integer(cx, each).argument for each in bounds if not is_none(each)]
        function = "slice" if len(given) == 2 else "sliceFrom" if is_none(index.stop) else "sliceTo"
        code = f"Py.{function} {whole.typed} {' '.join(given)}" if given else whole.typed
    return Term(code, whole.kind).made_from(whole)


def _bound_or(cx: Context, bound: Value, default: str) -> str:
    if is_union(bound):
        return f"(Option.getD {coerce(bound, kinds.option_of(INT)).typed} {default})"
    return default if is_none(bound) else integer(cx, bound).argument


def holding_also(whole: Term, value: Value) -> tuple[Term, Term]:
    """A list or dict and a new item or value for it, in a type that fits both."""
    kind = kinds.common([whole.kind.of[-1], kind_of(value)], "items")
    return coerce(whole, whole.kind.holding(*whole.kind.of[:-1], kind)), coerce(value, kind)


def gaining(term: Term, value: Value) -> Term:
    return term.shared(sharing_of(value).as_item())


def with_item(cx: Context, whole: Term, index: Value, value: Value) -> Term:
    """The container after `whole[index] = value`. Its sharing is what it gains."""
    kind = whole.kind
    if kind.name == "record" and issubclass(kind.cls, dict):
        name = _field_name(whole, index)
        if name in getattr(kind.declared, "optional", ()):
            inner = coerce(value, kind.fields()[name].item)
            value = Term(f"some {inner.argument}", kind.fields()[name], sharing=inner.sharing)
        return with_fields(whole, {name: value})
    if kind.name == "dict" and kind.can_change:
        whole, key = searched(whole, index)
        whole, item = holding_also(whole, value)
        code = f"Py.Dict.set {whole.typed} {key.argument} {item.argument}"
        return gaining(Term(code, whole.kind), value)
    if kind.cls not in (list, collections.deque):
        raise Declined(f"assignment to an item of {kind}")
    whole, item = holding_also(whole, value)
    code = f"Py.set {whole.typed} {integer(cx, index).argument} {item.argument}"
    return gaining(cx.bind(code, whole.kind, IndexError), value)


def with_slice(cx: Context, whole: Term, index: Slice, items: Term) -> Term:
    if (
        whole.kind.cls is not list
        or not is_none(index.step)
        or any(map(is_union, (index.start, index.stop)))
    ):
        raise Declined(f"assignment to this slice of {whole.kind}")
    kind = whole.kind.holding(kinds.common([whole.kind.item, items.kind.item], "items"))
    whole, new = coerce(whole, kind), coerce(items, kind)
    start = "0" if is_none(index.start) else integer(cx, index.start).argument
    stop = f"(Py.len {whole.typed})" if is_none(index.stop) else integer(cx, index.stop).argument
    code = f"Py.setSlice {whole.typed} {start} {stop} {new.argument}"
    return Term(code, kind).shared(Sharing(inner=new.made_from(items).sharing.inner))
