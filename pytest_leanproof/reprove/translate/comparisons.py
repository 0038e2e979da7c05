"""`==`, `<`, `in`, `is`, and chains of them."""

import ast
import operator
from collections import abc
from collections.abc import Callable
from typing import Any

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.conditions import (
    FALSE,
    connect,
    negation,
    operand,
    relation,
    short_circuit,
    truthy,
)
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.kinds import BOOL, FLOAT, INT, Kind
from pytest_leanproof.reprove.translate.literals import (
    coerce,
    is_data,
    kind_of,
    parts_of,
    static,
    term_of,
)
from pytest_leanproof.reprove.translate.narrowing import (
    by_cases,
    expect,
    integer,
    is_none,
    is_union,
    not_none,
)
from pytest_leanproof.reprove.translate.objects import followed
from pytest_leanproof.reprove.translate.records import enum_value
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import (
    RELATION,
    Items,
    Static,
    Term,
    Value,
    describe,
    prop,
)

_ORDERS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("≤", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: ("≥", operator.ge),
}
_NUMBERS = (INT, BOOL, FLOAT)


@EXPRESSIONS(ast.Compare)
def _chain(cx: Context, node: ast.Compare) -> Value:
    if (distinct := _all_distinct(cx, node)) is not None:
        return distinct

    def from_link(left: Value, at: int) -> Value:
        moment = len(cx.log.changes)
        right = cx.eval(node.comparators[at])
        cx.check_unchanged(left, moment)
        link = compare(cx, type(node.ops[at]), left, right)
        if at + 1 == len(node.ops):
            return link
        return short_circuit(cx, link, lambda: from_link(right, at + 1), either=False)

    return from_link(cx.eval(node.left), 0)


def _all_distinct(cx: Context, node: ast.Compare) -> Value | None:
    """`len(set(xs)) == len(xs)` is how Python says `Nodup`."""
    if len(node.ops) != 1 or not isinstance(node.ops[0], ast.Eq):
        return None
    sides = sorted(map(ast.unparse, (node.left, node.comparators[0])), key=len)
    name = sides[0].removeprefix("len(").removesuffix(")")
    key = cx.frame.key(name)
    if key is None or sides != [f"len({name})", f"len(set({name}))"]:
        return None
    builtins = [cx.eval(ast.copy_location(ast.Name(each), node)) for each in ("len", "set")]
    xs = cx.env.get(key)
    if builtins != [static(len), static(set)] or not isinstance(xs, Term):
        return None
    is_list = (xs.kind.name == "list" and not xs.kind.is_mutable) or xs.kind.cls is list
    if is_list and not xs.kind.holds_mutable and kinds.has_plain_equality(xs.kind):
        return prop(f"{xs.typed}.Nodup")
    return None


def compare(cx: Context, op: type, a: Value, b: Value) -> Value:
    if op in _ORDERS:
        return _ordered(cx, op, a, b)
    if op in (ast.Eq, ast.NotEq):
        found = equal(cx, a, b)
    else:
        found = identical(a, b) if op in (ast.Is, ast.IsNot) else contains(cx, b, a)
    return found if op in (ast.Eq, ast.Is, ast.In) else negation(found)


def identical(a: Value, b: Value) -> Value:
    for one, other in ((a, b), (b, a)):
        if isinstance(one, Static) and (
            one.term is None or one.term.kind.name in ("none", "bool", "enum")
        ):
            if isinstance(other, Static):
                return static(one.value is other.value)
            if one.term is None or not is_data(other):
                return FALSE
            held = kinds.alternatives(kind_of(other))
            return _same(one, other) if one.term.kind in held else FALSE
    if (
        is_data(a)
        and is_data(b)
        and kind_of(a) == kind_of(b)
        and kind_of(a).name in ("bool", "enum")
    ):
        return _same(a, b)
    if is_data(a) and is_data(b) and not _may_be_one(kind_of(a), kind_of(b)):
        return FALSE
    raise Declined("`is` between objects other than None, True, False and enum members")


def _may_be_one(a: Kind, b: Kind) -> bool:
    return bool(
        {each.cls for each in kinds.alternatives(a)} & {each.cls for each in kinds.alternatives(b)}
    )


def _same(a: Value, b: Value) -> Value:
    kind = kinds.common(map(kind_of, (a, b)), "operands")
    if kind == kinds.NONE:
        return static(True)
    left, right = coerce(a, kind), coerce(b, kind)
    if kind.name == "option" and (is_none(a) or is_none(b)):
        value = right if is_none(a) else left
        if not kinds.has_plain_equality(kind):
            return Term(f"{value.typed}.isNone", BOOL)
        return relation(operand(value), "=", "none")
    return relation(*_sides(left, right, "="))


def _sides(left: Term, right: Term, symbol: str) -> tuple[str, str, str]:
    first = left.at(RELATION + 1) if not right.needs_type else operand(left)
    return first, symbol, right.at(RELATION + 1)


def equal(cx: Context, a: Value, b: Value) -> Value:
    if (folded := fold(cx, operator.eq, [a, b])) is not None:
        return folded
    if is_none(a) or is_none(b):
        return identical(*((static(None), b) if is_none(a) else (a, static(None))))
    left, right = kind_of(a), kind_of(b)
    families = [set(map(kinds.family, kinds.alternatives(each))) for each in (left, right)]
    if not families[0] & families[1] and all(map(_is_ordinary, (left, right))):
        return FALSE
    joined = kinds.join(left, right)
    if joined and kinds.has_plain_equality(joined):
        return _same(a, b)
    if is_union(a):
        return by_cases(cx, a, lambda case: equal(cx, case, b))
    if is_union(b):
        return by_cases(cx, b, lambda case: equal(cx, a, case))
    a, b = enum_value(cx, a), enum_value(cx, b)
    if (kind_of(a), kind_of(b)) != (left, right):
        return equal(cx, a, b)
    if left in _NUMBERS and right in _NUMBERS:
        return _numbers(cx, a, b, "=")
    are_dicts = left.name == right.name == "dict" and dict in (left.cls, right.cls)
    if are_dicts or (left.is_set_like and right.is_set_like):
        x, y = unordered(a, b)
        return Term(f"Py.Set.same {x.typed} {y.argument}", BOOL)
    raise Declined(f"== between {left} and {right}")


def _is_ordinary(kind: Kind) -> bool:
    return all(
        not each.declared or kinds.has_plain_equality(each) for each in kinds.alternatives(kind)
    )


def unordered(a: Value, b: Value) -> tuple[Term, Term]:
    """Two sets, or two dicts, as lists of one type."""
    terms = [term_of(each) for each in (a, b)]
    item = kinds.common((term.kind.item for term in terms), "collections with items")
    if not kinds.has_plain_equality(item):
        raise Declined(f"== between items of type {item}")
    x, y = (
        coerce(term.retyped(kinds.list_of(term.kind.item)), kinds.list_of(item)) for term in terms
    )
    return x, y


def _numbers(cx: Context, a: Value, b: Value, symbol: str) -> Value:
    if FLOAT not in (kind_of(a), kind_of(b)):
        return relation(*_sides(integer(cx, a), integer(cx, b), symbol))
    if kind_of(a) == kind_of(b):
        left, right = term_of(a).argument, term_of(b).argument
    elif kind_of(a) == FLOAT:
        left, right = f"Py.Float.excess {term_of(a).argument} {integer(cx, b).argument}", "0"
    else:
        left, right = "0", f"Py.Float.excess {term_of(b).argument} {integer(cx, a).argument}"
    return (
        Term(f"{left} == {right}", BOOL, RELATION)
        if symbol == "="
        else prop(f"{left} {symbol} {right}")
    )


def _ordered(cx: Context, op: type, a: Value, b: Value) -> Value:
    symbol, function = _ORDERS[op]
    a, b = enum_value(cx, not_none(cx, a)), enum_value(cx, not_none(cx, b))
    if is_union(a):
        return by_cases(cx, a, lambda case: _ordered(cx, op, case, b))
    if is_union(b):
        return by_cases(cx, b, lambda case: _ordered(cx, op, a, case))
    if (folded := fold(cx, function, [a, b])) is not None:
        return folded
    left, right = kind_of(a), kind_of(b)
    if left in _NUMBERS and right in _NUMBERS:
        known = [each.value if isinstance(each, Static) else 0 for each in (a, b)]
        is_infinite = any(type(each) is float and abs(each) == float("inf") for each in known)
        if is_infinite and left != right:
            return static(function(*known))
        return _numbers(cx, a, b, symbol)
    if left.is_set_like and right.is_set_like:
        x, y = unordered(*((a, b) if symbol in "<≤" else (b, a)))
        within = subset(x, y)
        return within if symbol in "≤≥" else connect([within, negation(subset(y, x))], either=False)
    kind = kinds.join(left, right)
    if kind is None or not kinds.has_order(kind):
        raise Declined(f"an order between {left} and {right}")
    x, y = coerce(a, kind), coerce(b, kind)
    if kind.name == "str":
        return prop(f"{x.argument} {symbol} {y.argument}")
    x, y = (x, y) if symbol in "<≥" else (y, x)
    less = Term(f"Py.less {x.typed} {y.argument}", BOOL)
    return less if symbol in "<>" else negation(less)


def subset(a: Term, b: Term) -> Term:
    return prop(f"{a.typed} ⊆ {b.argument}")


def contains(cx: Context, container: Value, item: Value) -> Value:
    if owner := followed(container):
        return truthy(cx, owner.special(cx, "__contains__", item))
    container = not_none(cx, container)
    if (folded := fold(cx, operator.contains, [container, item])) is not None:
        return folded
    if isinstance(container, Items) and container.keywords is not None:
        container = static(container.keywords)
    if (parts := parts_of(container)) is not None:
        held = cx.reusable(item)
        if is_data(held) and any(each == FLOAT for each in kind_of(held).walk()):
            raise Declined("`in` on floats, where a NaN is found by identity")
        return connect([equal(cx, held, part) for part in parts], either=True)
    span = container.value if isinstance(container, Static) else None
    if type(span) is range and span.step == 1 and kind_of(item) == INT:
        above = _numbers(cx, static(span.start), item, "≤")
        return connect([above, _numbers(cx, item, static(span.stop), "<")], either=False)
    whole = term_of(container)
    if whole.kind == kinds.BYTES and kind_of(item) == INT:
        item = cx.bind(f"Py.bytesOf [{term_of(item).code}]", kinds.BYTES, ValueError)
    if whole.kind.name in ("str", "bytes"):
        part = expect(cx, item, kinds.BYTES if whole.kind == kinds.BYTES else kinds.STR)
        return Term(f"Py.contains {whole.typed} {part.argument}", BOOL)
    if whole.kind.name not in kinds.COLLECTIONS or whole.kind.cls is abc.Iterator:
        raise Declined(f"`in` on {describe(whole)}")
    if whole.kind.is_empty:
        return FALSE
    if is_union(item) and kinds.join(kind_of(item), whole.kind.of[0]) != whole.kind.of[0]:
        return by_cases(cx, item, lambda case: contains(cx, whole, case))
    if (
        not set(map(kinds.family, kinds.alternatives(whole.kind.of[0])))
        & set(map(kinds.family, kinds.alternatives(kind_of(item))))
        and not kind_of(item).is_mutable
        and _is_ordinary(kind_of(item))
        and _is_ordinary(whole.kind.of[0])
    ):
        return FALSE
    whole, member = searched(whole, item)
    members = f"Py.Dict.keys {whole.typed}" if whole.kind.name == "dict" else operand(whole)
    return relation(operand(member), "∈", members)


def searched(whole: Term, item: Value) -> tuple[Term, Term]:
    """A collection and an item or key to look for, or to add, in types that Lean can compare."""
    kind = kinds.common([whole.kind.of[0], kind_of(item)], "an item and a collection")
    if not kinds.has_plain_equality(kind):
        raise Declined(f"== between items of type {kind}")
    if whole.kind.name != "list" and kind.is_mutable:
        raise Declined(f"{kind} as a key")
    return coerce(whole, whole.kind.holding(kind, *whole.kind.of[1:])), coerce(item, kind)
