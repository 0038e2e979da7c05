"""Builtins and `math` functions on numbers, and conversions to and from them."""

import ast
import math
import operator
from collections.abc import Callable

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.conditions import FALSE, relation, truthy
from pytest_leanproof.reprove.translate.context import FUNCTIONS, METHODS, Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.formatting import formatted, unicode_version
from pytest_leanproof.reprove.translate.kinds import BOOL, BYTES, FLOAT, INT, STR
from pytest_leanproof.reprove.translate.literals import kind_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import (
    by_cases,
    expect,
    integer,
    is_none,
    is_union,
    known,
    not_none,
)
from pytest_leanproof.reprove.translate.operators import OPERATORS, as_float, binary, unary
from pytest_leanproof.reprove.translate.records import enum_value
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import Unmodelled
from pytest_leanproof.reprove.translate.values import ATOM, Items, Static, Term, Value

_ZERO, _ONE, _BIG = static(0), static(1), static("big")


def _operator(op: type) -> Callable[[Context, Value, Value], Value]:
    return lambda cx, a, b, /: binary(cx, op, a, b)


FUNCTIONS.update(
    {function: _operator(op) for op, (symbol, function) in OPERATORS.items() if symbol != "@"}
)
FUNCTIONS[pow] = _operator(ast.Pow)


@FUNCTIONS(operator.neg)
def _negative(cx: Context, value: Value, /) -> Value:
    return unary(cx, operator.neg, not_none(cx, value))


@FUNCTIONS(operator.index)
def _index(cx: Context, value: Value, /) -> Value:
    return value if isinstance(value, Static) and type(value.value) is int else integer(cx, value)


@FUNCTIONS(bool)
def _bool(cx: Context, value: Value = FALSE, /) -> Value:
    return truthy(cx, value)


@FUNCTIONS(abs)
def _abs(cx: Context, value: Value, /) -> Value:
    value = not_none(cx, value)
    if kind_of(value) == FLOAT:
        return Term(f"Float.abs {term_of(value).argument}", FLOAT)
    return fold(cx, abs, [value]) or Term(f"Py.abs {integer(cx, value).argument}", INT)


@FUNCTIONS(divmod)
def _divmod(cx: Context, a: Value, b: Value, /) -> Value:
    a, b = cx.reusable(a), cx.reusable(b)
    return Items((binary(cx, ast.FloorDiv, a, b), binary(cx, ast.Mod, a, b)))


def _rounding(name: str) -> Callable[[Context, Value], Value]:
    def rounded(cx: Context, value: Value, /) -> Value:
        value = not_none(cx, value)
        if kind_of(value) != FLOAT:
            return _index(cx, value)
        return cx.bind(f"Py.Float.{name} {term_of(value).argument}", INT, ValueError, OverflowError)

    return rounded


FUNCTIONS.update({each: _rounding(each.__name__) for each in (math.floor, math.ceil, math.trunc)})


@FUNCTIONS(round)
def _round(cx: Context, value: Value, /, ndigits: Value | None = None) -> Value:
    if ndigits is None:
        return _rounding("round")(cx, value)
    places = known(ndigits, "a number of digits")
    if kind_of(value) != FLOAT or places not in range(20):
        raise Declined("round() with these arguments")
    return Term(f"Py.Float.roundTo {term_of(value).argument} {places}", FLOAT)


@FUNCTIONS(int)
def _int(cx: Context, value: Value = _ZERO, /, base: Value | None = None) -> Value:
    value = enum_value(cx, not_none(cx, value))
    if is_union(value):
        return by_cases(cx, value, lambda case: _int(cx, case, base))
    if (folded := fold(cx, int, [value, base] if base else [value])) is not None:
        return folded
    if kind_of(value).name not in ("str", "bytes") and base is None:
        return _rounding("trunc")(cx, value)
    radix = known(base, "a base") if base else 10
    if radix not in range(2, 37):
        raise Declined(f"int() in base {radix}")
    is_bytes = kind_of(value) == BYTES
    text = (
        f"(Py.Bytes.asAscii {term_of(value).argument})"
        if is_bytes
        else expect(cx, value, STR).argument
    )
    return cx.bind(
        f"Py.parseInt {unicode_version()} {text}{f' {radix}' if base else ''}", INT, ValueError
    )


@FUNCTIONS(float)
def _float(cx: Context, value: Value, /) -> Value:
    value = not_none(cx, value)
    if (folded := fold(cx, float, [value])) is not None:
        return folded
    if kind_of(value) not in (INT, BOOL, FLOAT):
        raise Declined(f"float() of {kind_of(value)}")
    return as_float(cx, value)


def _float_test(name: str) -> Callable[[Context, Value], Value]:
    return lambda cx, value, /: Term(
        f"Float.{name} {as_float(cx, not_none(cx, value)).argument}", BOOL
    )


FUNCTIONS.update(
    {
        math.isnan: _float_test("isNaN"),
        math.isinf: _float_test("isInf"),
        math.isfinite: _float_test("isFinite"),
    }
)


def _divisors(name: str) -> Callable[[Context, Value, Value], Value]:
    def divisor(cx: Context, a: Value, b: Value, /) -> Value:
        code = f"((Int.{name} {integer(cx, a).argument} {integer(cx, b).argument} : Nat) : Int)"
        return Term(code, INT, ATOM)

    return divisor


def _partial(name: str) -> Callable[[Context, Value], Value]:
    return lambda cx, n, /: cx.bind(f"Py.{name} {integer(cx, n).argument}", INT, ValueError)


def _counting(name: str) -> Callable[[Context, Value, Value], Value]:
    def count(cx: Context, n: Value, k: Value, /) -> Value:
        if is_union(k) or is_none(k):
            raise Declined(f"{name}() with a k that may be None")
        return cx.bind(
            f"Py.{name} {integer(cx, n).argument} {integer(cx, k).argument}", INT, ValueError
        )

    return count


def _based(letter: str) -> Callable[[Context, Value], Value]:
    return lambda cx, n, /: formatted(cx, _index(cx, n), f"#{letter}")


FUNCTIONS.update({math.gcd: _divisors("gcd"), math.lcm: _divisors("lcm")})
FUNCTIONS.update({math.isqrt: _partial("isqrt"), math.factorial: _partial("factorial")})
FUNCTIONS.update({math.comb: _counting("comb"), math.perm: _counting("perm")})
FUNCTIONS.update({bin: _based("b"), oct: _based("o"), hex: _based("x")})


@FUNCTIONS(ord)
def _ord(cx: Context, value: Value, /) -> Value:
    if (folded := fold(cx, ord, [value])) is not None:
        return folded
    text = cx.reusable(expect(cx, value, STR))
    if not kind_of(value).single:
        cx.raise_if(relation(f"Py.len {text.argument}", "≠", "1"), TypeError)
    return Term(f"Py.ord {text.argument}", INT)


@FUNCTIONS(chr)
def _chr(cx: Context, value: Value, /) -> Value:
    folded = fold(cx, chr, [value])
    return folded or cx.bind(
        f"Py.chr {integer(cx, value).argument}", kinds.CHAR, ValueError, Unmodelled
    )


@METHODS(("int", "bit_length"))
def _bit_length(cx: Context, n: Value, /) -> Value:
    return Term(f"Py.bitLength {term_of(n).argument}", INT)


@METHODS(("int", "bit_count"))
def _bit_count(cx: Context, n: Value, /) -> Value:
    return Term(f"Py.bitCount {term_of(n).argument}", INT)


def _in_order(data: Term, byteorder: Value) -> Term:
    order = known(byteorder, "a byte order")
    if order not in ("big", "little"):
        raise Declined(f"the byte order {order!r}")
    return data if order == "big" else Term(f"Py.reverse {data.typed}", BYTES)


@METHODS(("int", "to_bytes"))
def _to_bytes(cx: Context, n: Value, /, length: Value = _ONE, byteorder: Value = _BIG) -> Value:
    code = f"Py.toBytes {term_of(n).argument} {integer(cx, length).argument}"
    return _in_order(cx.bind(code, BYTES, ValueError, OverflowError), byteorder)


@FUNCTIONS(int.from_bytes)
def _from_bytes(cx: Context, data: Value, /, byteorder: Value = _BIG) -> Value:
    return Term(f"Py.fromBytes {_in_order(expect(cx, data, BYTES), byteorder).argument}", INT)
