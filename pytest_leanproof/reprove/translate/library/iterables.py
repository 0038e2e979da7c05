"""Builtins that read or make iterables."""

import ast
import functools
import itertools
import math
from collections import abc
from collections.abc import Callable

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.calls import call, call_method
from pytest_leanproof.reprove.translate.comparisons import compare
from pytest_leanproof.reprove.translate.comprehensions import NOTHING, as_list, as_set, quantified
from pytest_leanproof.reprove.translate.conditions import FALSE, negation, truthy
from pytest_leanproof.reprove.translate.context import FUNCTIONS, Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.frames import Path
from pytest_leanproof.reprove.translate.iteration import (
    integer_range,
    item_function,
    items_of,
    iterator,
    lazily,
    mapped,
)
from pytest_leanproof.reprove.translate.iterators import found_or, optional_item
from pytest_leanproof.reprove.translate.kinds import INT
from pytest_leanproof.reprove.translate.literals import coerce, kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.merging import choose, giving
from pytest_leanproof.reprove.translate.narrowing import (
    by_cases,
    integer,
    is_none,
    is_union,
    known,
    not_none,
)
from pytest_leanproof.reprove.translate.objects import followed
from pytest_leanproof.reprove.translate.operators import binary
from pytest_leanproof.reprove.translate.places import Evaluated
from pytest_leanproof.reprove.translate.records import enum_value
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import ATOM, Items, Lazy, Static, Term, Value

Handler = Callable[..., Value]
_NONE, _ZERO, _ONE = static(None), static(0), static(1)


def _own_length(cx: Context, given: Value) -> Value:
    length = cx.reusable(integer(cx, given), "length")
    cx.raise_if(compare(cx, ast.Lt, length, static(0)), ValueError)
    return length


@FUNCTIONS(len)
def _len(cx: Context, value: Value, /) -> Value:
    value = not_none(cx, value)
    if is_union(value):
        return by_cases(cx, value, lambda case: _len(cx, case))
    if isinstance(value, Items):
        return static(len(value.items))
    if owner := followed(value):
        return _own_length(cx, owner.special(cx, "__len__"))
    if (parts := parts_of(value)) is not None:
        return static(len(parts))
    if (folded := fold(cx, len, [value])) is not None:
        return folded
    term = term_of(value)
    if term.kind.name == "record" and not issubclass(term.kind.cls, dict):
        place = Evaluated(term, len(cx.log.changes))
        return _own_length(cx, call_method(cx, place, "__len__", [], {}))
    if term.kind.name not in ("str", "bytes", *kinds.COLLECTIONS) or term.kind.cls is abc.Iterator:
        raise Declined(f"len() of {term.kind}")
    return _ZERO if term.kind.is_empty else Term(f"Py.len {term.typed}", INT)


@FUNCTIONS(range)
def _range(cx: Context, first: Value, stop: Value | None = None, step: Value = _ONE, /) -> Value:
    bounds = [_ZERO, first, step] if stop is None else [first, stop, step]
    terms = [integer(cx, each) for each in bounds]
    cx.raise_if(negation(truthy(cx, step if isinstance(step, Static) else terms[2])), ValueError)
    return integer_range(*terms)


@FUNCTIONS(list)
def _list(cx: Context, source: Value = NOTHING, /) -> Value:
    return as_list(cx, source, once=True)


@FUNCTIONS(tuple)
def _tuple(cx: Context, source: Value | None = None, /) -> Value:
    if source is None or (parts := parts_of(source)) is not None:
        return Items(() if source is None else tuple(parts or ()))
    items = as_list(cx, source)
    return items.retyped(kinds.list_of(items.kind.item, tuple)).shared(items.sharing)


FUNCTIONS[set] = lambda cx, source=NOTHING, /: as_set(cx, source)
FUNCTIONS[frozenset] = lambda cx, source=NOTHING, /: as_set(cx, source, frozenset)


@FUNCTIONS(iter)
def _iter(cx: Context, source: Value, /) -> Value:
    return source if isinstance(source, Lazy) else iterator(items_of(cx, source), source)


@FUNCTIONS(reversed)
def _reversed(cx: Context, source: Value, /) -> Value:
    if kind_of(source).cls is abc.Iterator:
        raise Declined("reversed() of an iterator")
    items = items_of(cx, source)
    return iterator(Term(f"Py.reverse {items.typed}", items.kind), source)


def paired(code: str, *items: kinds.Kind) -> Term:
    if kinds.NEVER in items:
        return NOTHING
    return Term(code, kinds.list_of(kinds.tuple_of(items)))


@FUNCTIONS(enumerate)
def _enumerate(cx: Context, source: Value, /, start: Value = _ZERO) -> Value:
    first = integer(cx, start).argument

    def make(items: Term) -> Term:
        return iterator(paired(f"Py.enumerate {items.typed} {first}", INT, items.kind.item), items)

    return lazily(cx, source, make)


@FUNCTIONS(zip)
def _zip(cx: Context, first: Value, second: Value, /, *more: Value, strict: Value = FALSE) -> Value:
    sources = [first, second, *more]
    lists = [cx.reusable(items_of(cx, each), "items") for each in sources]
    code = lists[-1].typed
    for each in reversed(lists[:-1]):
        code = f"(List.zip {each.typed} {code})"
    pairs = iterator(paired(code[1:-1], *(each.kind.item for each in lists)), *sources)
    if not known(strict, "strict"):
        return pairs
    same = " ∧ ".join(f"Py.len {lists[0].typed} = Py.len {each.typed}" for each in lists[1:])
    choice = f"if {same} then .ok {pairs.argument} else .error .ValueError"
    checked = f"({choice} : Py.Result {pairs.kind.lean_atom()})"
    return Lazy(checked, pairs.kind, frozenset({ValueError}), pairs.sharing)


@FUNCTIONS(map)
def _map(cx: Context, function: Value, source: Value, /, *more: Value) -> Value:
    def apply(item: Term) -> Value:
        return call(cx, function, (parts_of(item) or []) if more else [item])

    def make(items: Term) -> Term | Lazy:
        if items.kind.is_empty:
            return iterator(items)
        return mapped(items, item_function(cx, items, apply))

    return lazily(cx, _zip(cx, source, *more) if more else source, make, once=True)


def _selecting(function: str, *, keep: bool = True) -> Handler:
    def select(cx: Context, predicate: Value, source: Value, /) -> Value:
        def test(item: Term) -> Value:
            passes = truthy(cx, item if is_none(predicate) else call(cx, predicate, [item]))
            return passes if keep else negation(passes)

        def make(items: Term) -> Term:
            if items.kind.is_empty:
                return iterator(items)
            passes = item_function(cx, items, test)
            if passes.raises:
                raise Declined("a predicate that can raise")
            return iterator(
                Term(f"List.{function} {passes.code()} {items.typed}", items.kind), items
            )

        if function == "takeWhile" and isinstance(source, Lazy):
            term_of(source)
        return lazily(cx, source, make)

    return select


FUNCTIONS[filter] = _selecting("filter")
FUNCTIONS[itertools.filterfalse] = _selecting("filter", keep=False)
FUNCTIONS[itertools.takewhile] = _selecting("takeWhile")
FUNCTIONS[itertools.dropwhile] = _selecting("dropWhile")


def _quantifier(*, either: bool) -> Handler:
    def quantifier(cx: Context, source: Value, /) -> Value:
        items = items_of(cx, source, any_order=True)
        if items.kind.is_empty:
            return static(not either)
        return quantified(
            cx, items, item_function(cx, items, lambda each: truthy(cx, each)), either=either
        )

    return quantifier


FUNCTIONS.update({any: _quantifier(either=True), all: _quantifier(either=False)})


def integers(cx: Context, source: Value, *, drain: bool = True) -> Term:
    items = items_of(cx, source, any_order=drain, drain=drain)
    if items.kind.item == kinds.BOOL and drain:
        return Term(f"List.map Py.ofBool {items.typed}", kinds.list_of(INT))
    if items.kind.item not in (INT, kinds.NEVER):
        raise Declined(f"a sum or product of {items.kind.item}")
    return coerce(items.retyped(kinds.list_of(items.kind.item)), kinds.list_of(INT))


@FUNCTIONS(sum)
def _sum(cx: Context, source: Value, /, start: Value = _ZERO) -> Value:
    total = Term(f"List.sum {integers(cx, source).typed}", INT)
    return total if start == _ZERO else binary(cx, ast.Add, integer(cx, start), total)


@FUNCTIONS(math.prod)
def _product(cx: Context, source: Value, /) -> Value:
    return Term(f"Py.product {integers(cx, source).argument}", INT)


def _keyed(
    cx: Context, items: Term, key: Value, use: Callable[[str, Term], Term]
) -> tuple[Term, bool]:
    """What `use` makes of a key function and the items, and whether each came with its key."""
    if is_none(key) and kinds.has_order(items.kind.item):
        return use("id", items), False
    function = item_function(
        cx, items, lambda item: enum_value(cx, item if is_none(key) else call(cx, key, [item]))
    )
    if not kinds.has_order(function.kind):
        ordered = "items" if is_none(key) else "keys"
        raise Declined(f"an order among {ordered} of type {function.kind}")
    if not function.raises:
        return use(function.code(), items), False
    items = cx.reusable(items, "items")
    keys = items_of(cx, mapped(items, function), drain=True)
    pairs = paired(f"List.zip {keys.typed} {items.typed}", keys.kind.item, items.kind.item)
    return use("Prod.fst", pairs), True


@FUNCTIONS(sorted)
def sorted_items(
    cx: Context, source: Value, /, *, key: Value = _NONE, reverse: Value = FALSE
) -> Term:
    items = as_list(cx, source, any_order=is_none(key))
    if items.kind.is_empty:
        return items
    backwards = truthy(cx, reverse)

    def turned(code: str) -> str:
        """Reversing before and after keeps equal items in their order, as Python does."""
        if isinstance(backwards, Term):
            return f"(if {backwards.code} then Py.reverse {code} else {code})"
        return code if backwards == FALSE else f"(Py.reverse {code})"

    def use(function: str, items: Term) -> Term:
        sort = "Py.sorted" if function == "id" else f"Py.sortedBy {function}"
        return Term(
            turned(f"({sort} {items.typed if function == 'id' else turned(items.typed)})"),
            items.kind,
            ATOM,
        )

    found, is_paired = _keyed(cx, items, key, use)
    return (Term(f"List.map Prod.snd {found.code}", items.kind) if is_paired else found).made_from(
        items
    )


def _extreme(name: str) -> Handler:
    def extreme(
        cx: Context, first: Value, /, *more: Value, key: Value = _NONE, default: Value | None = None
    ) -> Value:
        if more and is_none(key) and default is None:
            return functools.reduce(lambda a, b: _better(cx, name, a, b), more, first)
        items = as_list(cx, Items((first, *more)) if more else first, any_order=is_none(key))
        if items.kind.is_empty:
            return default or cx.throw(ValueError)

        def use(function: str, items: Term) -> Term:
            plain = function == "id" and items.kind.item == INT
            code = (
                f"List.{name}? {items.typed}" if plain else f"Py.{name}By {function} {items.typed}"
            )
            return optional_item(code, items.kind.item, items)

        found, is_paired = _keyed(cx, items, key, use)
        code = f"Option.map Prod.snd ({found.code})" if is_paired else found.code
        return found_or(cx, optional_item(code, items.kind.item, items), ValueError, default)

    return extreme


def _better(cx: Context, name: str, a: Value, b: Value) -> Value:
    a, b = not_none(cx, a), not_none(cx, b)
    if kind_of(a) == kind_of(b) == INT and not (isinstance(a, Static) and isinstance(b, Static)):
        return Term(f"{name} {term_of(a).argument} {term_of(b).argument}", INT)
    a, b = cx.reusable(a), cx.reusable(b)

    def branches() -> list[Path]:
        second, first = cx.fork(compare(cx, ast.Lt if name == "min" else ast.Gt, b, a))
        return cx.each(second, giving(cx, lambda: b)) + cx.each(first, giving(cx, lambda: a))

    return choose(cx, branches)


FUNCTIONS.update({min: _extreme("min"), max: _extreme("max")})
