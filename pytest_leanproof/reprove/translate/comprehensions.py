"""Comprehensions and generator expressions, and the builtins that stop reading one early."""

import ast
import contextlib
import dataclasses
from collections import abc
from collections.abc import Callable, Iterator, Sequence

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.assignments import bind_target
from pytest_leanproof.reprove.translate.conditions import branch, negation, short_circuit, truth
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context
from pytest_leanproof.reprove.translate.frames import Path
from pytest_leanproof.reprove.translate.iteration import (
    ItemFunction,
    filtered,
    item_function,
    items_of,
    lazily,
    mapped,
)
from pytest_leanproof.reprove.translate.literals import (
    collection_term,
    kind_of,
    parts_of,
    static,
    term_of,
)
from pytest_leanproof.reprove.translate.merging import choose, giving
from pytest_leanproof.reprove.translate.narrowing import narrowed_by
from pytest_leanproof.reprove.translate.operators import updated
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import Sharing
from pytest_leanproof.reprove.translate.sources import names_in
from pytest_leanproof.reprove.translate.text import scoped
from pytest_leanproof.reprove.translate.values import LOWEST, OR, Items, Lazy, Term, Value, prop

Clauses = Sequence[ast.comprehension]
NOTHING = collection_term(kinds.list_of(kinds.NEVER), [])


@contextlib.contextmanager
def clause_scope(cx: Context, clause: ast.comprehension, item: Value) -> Iterator[None]:
    """A frame in which the clause's target holds one item."""
    names = frozenset(names_in(clause.target))
    frame = dataclasses.replace(
        cx.frame, number=next(cx.serial), names=names, last_reads=None, parent=cx.frame
    )
    with cx.inside(frame):
        bind_target(cx, clause.target, item)
        yield
    cx.forget(frame)


def per_item(
    cx: Context, clause: ast.comprehension, items: Term, compute: Callable[[], Value]
) -> ItemFunction:
    def body(item: Term) -> Value:
        with clause_scope(cx, clause, item):
            return compute()

    return item_function(cx, items, body)


def clause_test(clause: ast.comprehension) -> ast.expr | None:
    if len(clause.ifs) < 2:
        return clause.ifs[0] if clause.ifs else None
    return ast.copy_location(ast.BoolOp(ast.And(), clause.ifs), clause.ifs[0])


def _guarded(
    cx: Context, test: ast.expr | None, compute: Callable[[], Value], otherwise: Value
) -> Value:
    def branches() -> list[Path]:
        passing, failing = branch(cx, test) if test else ([cx.path], [])
        return cx.each(passing, giving(cx, compute)) + cx.each(
            failing, giving(cx, lambda: otherwise)
        )

    return choose(cx, branches)


def generate(
    cx: Context, clauses: Clauses, element: Callable[[], Value], *, any_order: bool = False
) -> Term | Lazy:
    """The iterator of a generator expression."""
    clause, test = clauses[0], clause_test(clauses[0])

    def rest() -> Value:
        if clauses[1:]:
            return as_list(cx, generate(cx, clauses[1:], element, any_order=any_order))
        value = element()
        return collection_term(kinds.list_of(kind_of(value)), [value])

    def is_simple_filter() -> Value:
        assert test is not None
        return static(not narrowed_by(cx, test))

    def make(items: Term) -> Term | Lazy:
        if items.kind.is_empty:
            return NOTHING.retyped(kinds.list_of(kinds.NEVER, abc.Iterator))
        remaining = test
        if test and not any(isinstance(each, ast.NamedExpr) for each in ast.walk(test)):
            keep = per_item(cx, clause, items, lambda: truth(cx, test))
            if not keep.raises and per_item(cx, clause, items, is_simple_filter).result == static(
                True
            ):
                items, remaining = filtered(items, keep), None
        if remaining or clauses[1:]:
            function = per_item(cx, clause, items, lambda: _guarded(cx, remaining, rest, NOTHING))
            return mapped(items, function, flat=True)
        return mapped(items, per_item(cx, clause, items, element))

    found = lazily(cx, cx.eval(clause.iter), make, any_order=any_order, once=not test)
    if any_order and isinstance(found, Lazy) and len(found.raises) > 1:
        raise Declined("iteration over a set, where the order decides which exception is raised")
    return found


def as_list(cx: Context, value: Value, *, any_order: bool = False, once: bool = False) -> Term:
    """A new list of all the items."""
    items = items_of(cx, value, drain=True, any_order=any_order, once=once)
    found = items.retyped(kinds.list_of(items.kind.item))
    # An iterator hands its items over. A collection goes on holding them.
    is_handed_over = isinstance(value, Term | Lazy) and value.kind.cls is abc.Iterator
    return (
        found.shared(Sharing(inner=items.sharing.inner))
        if is_handed_over
        else found.made_from(items)
    )


def as_set(cx: Context, value: Value, cls: type = set) -> Term:
    items = items_of(cx, value, drain=True, any_order=True)
    item = items.kind.item
    if item.is_mutable or not kinds.has_plain_equality(item):
        raise Declined(f"a set of {item}")
    if items.kind.is_empty:
        return NOTHING.retyped(kinds.set_of(item, cls))
    return Term(f"Py.Set.ofList {items.typed}", kinds.set_of(item, cls))


def as_dict(pairs: Term) -> Term:
    empty = NOTHING.retyped(kinds.dict_of(kinds.NEVER, kinds.NEVER))
    return updated(empty, pairs).shared(Sharing(inner=pairs.sharing.inner))


@EXPRESSIONS(ast.GeneratorExp)
def _generator(cx: Context, node: ast.GeneratorExp) -> Value:
    return generate(cx, node.generators, lambda: cx.eval(node.elt))


@EXPRESSIONS(ast.ListComp)
def _list(cx: Context, node: ast.ListComp) -> Value:
    return as_list(cx, generate(cx, node.generators, lambda: cx.eval(node.elt)))


@EXPRESSIONS(ast.SetComp)
def _set(cx: Context, node: ast.SetComp) -> Value:
    return as_set(cx, generate(cx, node.generators, lambda: cx.eval(node.elt), any_order=True))


@EXPRESSIONS(ast.DictComp)
def _dict(cx: Context, node: ast.DictComp) -> Value:
    if (value := node.value) is None:
        raise Declined("** in a comprehension")
    pairs = generate(cx, node.generators, lambda: Items(tuple(cx.eval_all([node.key, value]))))
    return as_dict(as_list(cx, pairs))


def quantified(cx: Context, items: Term, test: ItemFunction, *, either: bool) -> Value:
    """`any` or `all` of a test."""
    if test.raises:
        code = f"Py.{'anyM' if either else 'allM'} {test.code()} {items.typed}"
        return cx.bind(code, kinds.BOOL, *test.raises)
    if test.result == static(not either):
        return static(not either)
    if not test.is_expression or not isinstance(test.result, Term):
        return Term(f"List.{'any' if either else 'all'} {items.typed} {test.code()}", kinds.BOOL)
    body = scoped([test.item.code], test.result.code)
    return prop(f"{'∃' if either else '∀'} {test.item.code} ∈ {members(cx, items)}, {body}", LOWEST)


def members(cx: Context, items: Term) -> str:
    """The list after the `∈` of a quantifier."""
    if "fun " in items.code:  # Lean would not find that the quantifier is decidable
        items = cx.let("items", items)
    return items.typed if items.needs_type else items.at(OR + 30)


def quantify(cx: Context, clauses: Clauses, element: ast.expr, *, either: bool) -> Value:
    """`any(element for ...)` or `all(element for ...)`, which read no further than they must."""
    clause, test = clauses[0], clause_test(clauses[0])
    source = cx.eval(clause.iter)

    def rest() -> Value:
        return (
            quantify(cx, clauses[1:], element, either=either) if clauses[1:] else truth(cx, element)
        )

    def body() -> Value:
        if test is None or narrowed_by(cx, test):
            return _guarded(cx, test, rest, static(not either))
        passes = truth(cx, test)
        return short_circuit(cx, passes if either else negation(passes), rest, either=not either)

    def unrolled(parts: Sequence[Value]) -> Value:
        if not parts:
            return static(not either)
        with clause_scope(cx, clause, parts[0]):
            first = body()
        return short_circuit(cx, first, lambda: unrolled(parts[1:]), either=either)

    if (parts := parts_of(source)) is not None:
        return unrolled(parts)
    items = items_of(cx, source, any_order=True)
    if items.kind.is_empty:
        return static(not either)
    function = per_item(cx, clause, items, body)
    if function.raises and kind_of(source).name == "set":
        raise Declined("iteration over a set, where the order decides whether it raises")
    return quantified(cx, items, function, either=either)


def first_of(cx: Context, node: ast.GeneratorExp) -> Term:
    """The first item of a generator expression, as an `Option`."""
    clause = node.generators[0]
    items = items_of(cx, cx.eval(clause.iter))
    if node.generators[1:] or items.kind.is_empty:
        raise Declined("next() on this generator")

    def found() -> Value:
        value = cx.eval(node.elt)
        return collection_term(kinds.list_of(kind_of(value)), [value])

    def body() -> Value:
        some = term_of(_guarded(cx, clause_test(clause), found, NOTHING))
        kind = kinds.Kind("option", of=(some.kind.item,))
        return Term(f"List.head? {some.typed}", kind).shared(some.sharing.of_item())

    function = per_item(cx, clause, items, body)
    if function.result is None:
        raise Declined("next() on a generator that always raises")
    if function.raises:
        code = f"Py.firstM {function.code()} {items.typed}"
        return cx.bind(code, function.kind, *function.raises).shared(function.sharing)
    return Term(f"List.findSome? {function.code()} {items.typed}", function.kind).shared(
        function.sharing
    )
