"""Arithmetic, bit operations, and the operators of sequences, sets and dicts."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.comparisons import unordered
from pytest_leanproof.reprove.translate.conditions import negation, truth
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.formatting import percent_format
from pytest_leanproof.reprove.translate.kinds import BOOL, FLOAT, INT
from pytest_leanproof.reprove.translate.literals import coerce, kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import by_cases, integer, is_union, not_none
from pytest_leanproof.reprove.translate.records import enum_value
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import Unmodelled
from pytest_leanproof.reprove.translate.values import (
    ATOM,
    POWER,
    PRODUCT,
    SUM,
    Items,
    Static,
    Term,
    Value,
    leaves,
)
from pytest_leanproof.reprove.translate.variables import is_iterator

OPERATORS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
    ast.MatMult: ("@", operator.matmul),
}
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_BITS = {"&": "bitAnd", "|": "bitOr", "^": "bitXor"}
_LOGIC = {"&": "&&", "|": "||", "^": "^^"}
_SETS = {"|": "union", "&": "intersection", "-": "difference", "^": "symmetricDifference"}
_CHEAP = 256  # constants are multiplied or raised now only if one of them is no larger


@EXPRESSIONS(ast.BinOp)
def _binary(cx: Context, node: ast.BinOp) -> Value:
    return binary(cx, type(node.op), *cx.eval_all([node.left, node.right]))


@EXPRESSIONS(ast.UnaryOp)
def _unary(cx: Context, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return negation(truth(cx, node.operand))
    value = not_none(cx, cx.eval(node.operand))
    return unary(cx, _UNARY[type(node.op)], value)


def unary(cx: Context, function: Callable[[Any], Any], value: Value) -> Value:
    if (folded := fold(cx, function, [value])) is not None:
        return folded
    is_float = kind_of(value) == FLOAT and function is not operator.invert
    number = term_of(value) if is_float else integer(cx, value)
    if function is operator.pos:
        return number
    code = f"-{number.argument}" + " - 1" * (function is operator.invert)
    return Term(f"({code})", number.kind, ATOM)


def binary(cx: Context, op: type, a: Value, b: Value) -> Value:
    symbol, function = OPERATORS[op]
    if symbol == "%" and isinstance(a, Static) and type(a.value) is str:
        return percent_format(cx, a.value, b)
    a, b = enum_value(cx, not_none(cx, a)), enum_value(cx, not_none(cx, b))
    if is_union(a):
        return by_cases(cx, a, lambda case: binary(cx, op, case, b))
    if is_union(b):
        return by_cases(cx, b, lambda case: binary(cx, op, a, case))
    if _is_cheap(symbol, a, b) and (folded := fold(cx, function, [a, b])) is not None:
        return folded
    if symbol == "*" and any(is_iterator(each) for both in (a, b) for each in leaves(both)):
        raise Declined("one iterator in several places")
    first, second = parts_of(a), parts_of(b)
    if symbol == "+" and first is not None and second is not None:
        return Items((*first, *second))
    if symbol == "*" and first is not None and isinstance(b, Static) and b.value in range(8):
        return Items(tuple(first) * b.value)
    left, right = kind_of(a), kind_of(b)
    if left == right == BOOL and symbol in _LOGIC:
        return Term(f"({term_of(a).argument} {_LOGIC[symbol]} {term_of(b).argument})", BOOL, ATOM)
    if {left, right} <= {INT, BOOL} and symbol != "@":
        return _integers(cx, symbol, a, b)
    if {left, right} <= {INT, BOOL, FLOAT} and symbol in ("+", "-", "*", "/"):
        x, y = as_float(cx, a), as_float(cx, b)
        if symbol == "/":
            return cx.bind(f"Py.Float.div {x.argument} {y.argument}", FLOAT, ZeroDivisionError)
        return _infix(x, symbol, y)
    found = _collections(cx, symbol, a, b)
    if found is None:
        raise Declined(f"{left} {symbol} {right}")
    return found.made_from(a, b)


def _is_cheap(symbol: str, a: Value, b: Value) -> bool:
    numbers = [
        each.value for each in (a, b) if isinstance(each, Static) and type(each.value) is int
    ]
    if symbol in ("**", "<<"):
        return bool(numbers) and numbers[-1] <= _CHEAP
    return symbol != "*" or len(numbers) != 1 or numbers[0] <= _CHEAP


def as_float(cx: Context, value: Value) -> Term:
    if kind_of(value) == FLOAT:
        return term_of(value)
    if isinstance(value, Static) and abs(value.value) < 2**53:
        return term_of(static(float(value.value)))
    return cx.bind(f"Py.Float.ofInt {integer(cx, value).argument}", FLOAT, OverflowError)


def _infix(a: Term, symbol: str, b: Term) -> Term:
    level = SUM if symbol in ("+", "-", "++") else PRODUCT
    left = a.typed if a.needs_type and (b.needs_type or symbol == "++") else a.at(level)
    right = b.typed if b.needs_type and symbol == "++" and a.needs_type else b.at(level + 1)
    return Term(f"{left} {symbol} {right}", a.kind, level)


def _integers(cx: Context, symbol: str, a: Value, b: Value) -> Value:
    x, y = integer(cx, a), integer(cx, b)
    both = f"{x.argument} {y.argument}"
    constant = int(b.value) if isinstance(b, Static) else None
    is_small = constant is not None and 0 <= constant <= _CHEAP
    if symbol in ("+", "-", "*"):
        return _infix(x, symbol, y)
    if symbol == "/":
        return cx.bind(f"Py.Float.ofRatio {both}", FLOAT, ZeroDivisionError, OverflowError)
    if symbol in ("//", "%"):
        if constant is not None and constant > 0:
            return _infix(x, symbol[0], y)
        function = "floorDiv" if symbol == "//" else "mod"
        return cx.bind(
            f"Py.{function} {both}",
            INT,
            ZeroDivisionError,
            name="quotient" if symbol == "//" else "remainder",
        )
    if symbol == "**":
        if is_small:
            return Term(f"{x.typed} ^ {constant}", INT, POWER)
        return cx.bind(f"Py.pow {both}", INT, ZeroDivisionError, Unmodelled)
    if symbol in ("<<", ">>"):
        if constant is not None and is_small:
            return _infix(x, "*" if symbol == "<<" else "/", term_of(static(2**constant)))
        return cx.bind(f"Py.shift{'Left' if symbol == '<<' else 'Right'} {both}", INT, ValueError)
    if symbol == "&" and constant is not None and constant > 0 and not constant & (constant + 1):
        return _infix(x, "%", term_of(static(constant + 1)))  # a mask of low bits
    return Term(f"Py.{_BITS[symbol]} {both}", INT)


def as_sequence(value: Value) -> Term | None:
    """A str, bytes, list or tuple, with a tuple of known length seen as one of any length."""
    term = term_of(value)
    if (parts := parts_of(value)) is not None:
        item = kinds.common(map(kind_of, parts), "a tuple of any length with items")
        return coerce(value, kinds.list_of(item, tuple))
    if term.kind.name in ("str", "bytes"):
        return term.retyped(kinds.STR) if term.kind.single else term
    return term if term.kind.name == "list" and term.kind.cls in (list, tuple) else None


def concatenated(a: Term, b: Term) -> Term:
    if a.kind.name == "list":
        kind = a.kind.holding(kinds.common([a.kind.item, b.kind.item], "items"))
        a, b = coerce(a, kind), coerce(b.retyped(a.kind.holding(b.kind.item)), kind)
        if (
            b.needs_type
            and b.kind.item.name not in ("str", "bool")
            and not b.code.startswith("[\x01")
        ):
            b = Term(b.typed, kind, ATOM)
    return _infix(a, "++", b)


def _collections(cx: Context, symbol: str, a: Value, b: Value) -> Term | None:
    left, right = kind_of(a), kind_of(b)
    if symbol == "*" and left in (INT, BOOL):
        a, b, right = b, a, left
    if symbol == "*" and right in (INT, BOOL) and (repeated := as_sequence(a)):
        return Term(f"Py.times {repeated.typed} {integer(cx, b).argument}", repeated.kind)
    if (
        symbol == "+"
        and (x := as_sequence(a))
        and (y := as_sequence(b))
        and x.kind.cls is y.kind.cls
    ):
        return concatenated(x, y)
    if left.is_set_like and right.is_set_like and symbol in _SETS:
        return set_operation(_SETS[symbol], a, b)
    if left.cls is right.cls is dict and symbol == "|":
        return updated(term_of(a), term_of(b))
    return None


def set_operation(name: str, a: Value, b: Value) -> Term:
    x, y = unordered(a, b)
    if x.kind.holds_mutable:
        raise Declined(f"a set of {x.kind.item}")
    cls = kind_of(a).cls if kind_of(a).name == "set" and not kind_of(b).is_view else set
    return Term(f"Py.Set.{name} {x.typed} {y.argument}", kinds.set_of(x.kind.item, cls))


def updated(mapping: Term, pairs: Term) -> Term:
    """The dict after `update`, from a dict or a list of pairs."""
    if pairs.kind.is_empty:
        return mapping
    pair = kinds.common([mapping.kind.item, pairs.kind.item], "items")
    if pair.name != "tuple" or not kinds.has_plain_equality(pair.of[0]) or pair.of[0].is_mutable:
        raise Declined(f"a dict made of {pair}")
    whole = coerce(mapping, mapping.kind.holding(*pair.of))
    items = coerce(pairs.retyped(kinds.list_of(pairs.kind.item)), kinds.list_of(pair))
    if mapping.kind.is_empty:
        return Term(f"Py.Dict.ofList {items.typed}", whole.kind)
    return Term(f"Py.Dict.update {whole.typed} {items.argument}", whole.kind)
