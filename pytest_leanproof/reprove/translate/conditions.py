"""Truth: `not`, `and`, `or`, conditional expressions, and tests that branch."""

import ast
import dataclasses
from collections import abc
from collections.abc import Callable, Sequence

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context, Ended
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.literals import static
from pytest_leanproof.reprove.translate.merging import choose, giving
from pytest_leanproof.reprove.translate.narrowing import (
    by_cases,
    is_union,
    narrowed_by,
    on_cases,
    split,
)
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import (
    AND,
    ATOM,
    NOT,
    OR,
    RELATION,
    Closure,
    Items,
    Lazy,
    Method,
    Static,
    Term,
    Value,
    describe,
    prop,
)

TRUE, FALSE = static(True), static(False)
_OPPOSITES = {"=": "≠", "≠": "=", "∈": "∉"}


def truthy(cx: Context, value: Value) -> Value:
    """`bool(value)`: a `Static`, or a `Term` that Lean takes as a proposition."""
    if is_union(value):
        return by_cases(cx, value, lambda case: truthy(cx, case))
    if isinstance(value, Static):
        if value.term is None and not callable(value.value) and _has_own_truth(type(value.value)):
            raise Declined(f"the truth of {describe(value)}")
        return static(bool(value.value))
    if isinstance(value, Items):
        return static(bool(value.items))
    if isinstance(value, Closure | Lazy | Method):
        return TRUE
    if not isinstance(value, Term):
        raise Declined(f"the truth of {describe(value)}")
    kind = value.kind
    if kind == kinds.BOOL:
        return value
    if kind.cls is abc.Iterator:
        return TRUE
    if kind.name in ("none", "tuple") or kind.is_empty:
        return static(kind.name == "tuple" and bool(kind.of))
    if kind.declared:
        if _has_own_truth(kind.cls) and not (issubclass(kind.cls, tuple) and kind.fields()):
            raise Declined(f"the truth of {kind}, which its class defines")
        return TRUE
    if kind == kinds.FLOAT:
        return Term(f"{value.argument} != 0", kinds.BOOL, RELATION)
    zero = {"int": "0", "str": '""'}.get(kind.name, "[]")
    return relation(operand(value), "≠", zero)


def relation(left: str, symbol: str, right: str) -> Term:
    """A proposition that knows its negation, where Lean has a symbol for that."""
    opposite = _OPPOSITES.get(symbol)
    code = f"{left} {symbol} {right}"
    return dataclasses.replace(
        prop(code), opposite=f"{left} {opposite} {right}" if opposite else ""
    )


def _has_own_truth(cls: type) -> bool:
    own = (base for base in cls.__mro__ if base.__module__ != "enum")
    return any("__bool__" in vars(base) or "__len__" in vars(base) for base in own)


def operand(term: Term) -> str:
    """One side of a relation, from which Lean can learn the type."""
    return term.typed if term.needs_type else term.at(RELATION + 1)


def negation(condition: Value) -> Value:
    if isinstance(condition, Static):
        return static(not condition.value)
    assert isinstance(condition, Term)
    if condition.opposite:
        return prop(condition.opposite)
    return prop(f"¬{condition.at(ATOM)}", NOT)


def connect(parts: Sequence[Value], *, either: bool) -> Value:
    """The disjunction or conjunction of conditions that are already evaluated."""
    if any(isinstance(part, Static) and part.value == either for part in parts):
        return static(either)
    terms = [part for part in parts if isinstance(part, Term)]
    if len(terms) < 2:
        return terms[0] if terms else static(not either)
    level, symbol = (OR, " ∨ ") if either else (AND, " ∧ ")
    return prop(symbol.join(term.at(level) for term in terms), level)


def short_circuit(cx: Context, first: Value, rest: Callable[[], Value], *, either: bool) -> Value:
    """`first or rest()`, or `first and rest()`, on conditions."""
    if isinstance(first, Static):
        return first if first.value == either else rest()
    second: Value | None
    with cx.aside() as tree:
        try:
            second = rest()
        except Ended:
            second = None
        end = cx.path
    if second is not None and tree.node is None and end.env == cx.env:
        return connect([first, second], either=either)

    def branches() -> list[Path]:
        [decided], [undecided] = cx.fork(first)[:: 1 if either else -1]
        decided.env[VALUE] = static(either)
        undecided.hole.node = tree.node
        if second is None:
            return [decided]
        end.env[VALUE] = second
        return [decided, Path(undecided.hole, end.env) if tree.node is None else end]

    return choose(cx, branches)


def truth(cx: Context, node: ast.expr) -> Value:
    """An expression of which only the truth counts."""
    if isinstance(node, ast.BoolOp) and (names := narrowed_by(cx, node)):
        return choose(cx, lambda: cx.each(split(cx, names), giving(cx, lambda: truth(cx, node))))
    if isinstance(node, ast.BoolOp):
        return _all_of(cx, node.values, either=isinstance(node.op, ast.Or))
    with cx.located(node):
        return truthy(cx, cx.eval(node))


def _all_of(cx: Context, nodes: Sequence[ast.expr], *, either: bool) -> Value:
    first = truth(cx, nodes[0])
    if len(nodes) == 1:
        return first
    return short_circuit(cx, first, lambda: _all_of(cx, nodes[1:], either=either), either=either)


def branch(cx: Context, test: ast.expr) -> tuple[list[Path], list[Path]]:
    """The paths on which a test is true, and false, with its variables narrowed on each."""
    passing: list[Path] = []

    def step() -> list[Path]:
        then, otherwise = cx.fork(truth(cx, test))
        passing.extend(then)
        return otherwise

    failing = cx.each(split(cx, narrowed_by(cx, test)), step)
    return passing, failing


@EXPRESSIONS(ast.IfExp)
def _conditional(cx: Context, node: ast.IfExp) -> Value:
    def branches() -> list[Path]:
        then, otherwise = branch(cx, node.test)
        found = cx.each(then, giving(cx, lambda: cx.eval(node.body)))
        return found + cx.each(otherwise, giving(cx, lambda: cx.eval(node.orelse)))

    return choose(cx, branches)


@EXPRESSIONS(ast.BoolOp)
def _boolean(cx: Context, node: ast.BoolOp) -> Value:
    either = isinstance(node.op, ast.Or)

    def from_operand(at: int) -> Value:
        value = cx.eval(node.values[at])
        if at == len(node.values) - 1:
            return value
        if (
            isinstance(value, Term)
            and value.kind == kinds.BOOL
            and _is_boolean(node.values[at + 1 :])
        ):
            return short_circuit(cx, value, lambda: from_operand(at + 1), either=either)

        def step(case: Value) -> list[Path]:
            decided, undecided = cx.fork(truthy(cx, case))[:: 1 if either else -1]
            found = cx.each(decided, giving(cx, lambda: case))
            return found + cx.each(undecided, giving(cx, lambda: from_operand(at + 1)))

        held = cx.reusable(value)
        return choose(cx, lambda: on_cases(cx, held, step))

    def _is_boolean(nodes: list[ast.expr]) -> bool:
        """By a trial: do these operands give a bool?"""
        with cx.aside():
            try:
                rest = ast.copy_location(ast.BoolOp(node.op, nodes), node)
                value = cx.eval(rest if nodes[1:] else nodes[0]) if not _all_tests(nodes) else TRUE
            except Ended:
                return True
        term = value.term if isinstance(value, Static) else value
        return isinstance(term, Term) and term.kind == kinds.BOOL

    names = narrowed_by(cx, ast.BoolOp(node.op, node.values[:-1]))
    return choose(cx, lambda: cx.each(split(cx, names), giving(cx, lambda: from_operand(0))))


def _all_tests(nodes: Sequence[ast.expr]) -> bool:
    return all(
        isinstance(node, ast.Compare)
        or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))
        or (isinstance(node, ast.BoolOp) and _all_tests(node.values))
        for node in nodes
    )
