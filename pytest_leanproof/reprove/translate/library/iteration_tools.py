"""`itertools` and `functools.reduce`."""

import functools
import itertools
from typing import Any

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.calls import call
from pytest_leanproof.reprove.translate.comprehensions import NOTHING, as_list
from pytest_leanproof.reprove.translate.context import FUNCTIONS, Context
from pytest_leanproof.reprove.translate.iteration import (
    item_function,
    items_of,
    iterator,
    lazily,
    mapped,
)
from pytest_leanproof.reprove.translate.kinds import INT
from pytest_leanproof.reprove.translate.library.iterables import integers, paired
from pytest_leanproof.reprove.translate.literals import coerce, kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import (
    integer,
    is_none,
    is_union,
)
from pytest_leanproof.reprove.translate.operators import concatenated
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import ATOM, Items, Lazy, Static, Term, Value, prop
from pytest_leanproof.reprove.translate.variables import is_iterator

_NONE = static(None)


@FUNCTIONS(itertools.pairwise)
def _pairwise(cx: Context, source: Value, /) -> Value:
    items = cx.reusable(items_of(cx, source), "items")
    code = f"List.zip {items.typed} (List.tail {items.typed})"
    return iterator(paired(code, items.kind.item, items.kind.item), source)


@FUNCTIONS(itertools.chain)
def _chain(cx: Context, *sources: Value) -> Value:
    runs = [parts_of(each) for each in sources]
    known_items = [item for run in runs for item in run or ()]
    if None not in runs and not kinds.join_all(map(kind_of, known_items)):
        return Items(tuple(known_items))  # no list holds them all, so loops over them are unrolled
    lists = [each for source in sources if not (each := items_of(cx, source)).kind.is_empty]
    return iterator(functools.reduce(concatenated, lists) if lists else NOTHING, *sources)


@FUNCTIONS(itertools.chain.from_iterable)
def _flatten(cx: Context, source: Value, /) -> Value:
    def make(items: Term) -> Term | Lazy:
        return mapped(items, item_function(cx, items, lambda each: as_list(cx, each)), flat=True)

    return lazily(cx, source, make)


@FUNCTIONS(itertools.accumulate)
def _accumulate(cx: Context, source: Value, /) -> Value:
    return iterator(
        Term(f"Py.accumulate {integers(cx, source, drain=False).argument}", kinds.list_of(INT)),
        source,
    )


def _count(cx: Context, value: Value) -> str:
    """A number of items, as a `Nat`. Python refuses a negative one."""
    if is_union(value):
        raise Declined("a count that may be None")
    number = cx.reusable(integer(cx, value))
    is_negative = (
        static(value.value < 0) if isinstance(value, Static) else prop(f"{number.argument} < 0")
    )
    cx.raise_if(is_negative, ValueError)
    return f"(Int.toNat {number.argument})"


@FUNCTIONS(itertools.islice)
def _islice(cx: Context, source: Value, first: Value, stop: Value | None = None, /) -> Value:
    start, stop = (_NONE, first) if stop is None else (first, stop)
    items = items_of(cx, source)
    code = items.typed
    for function, bound in (("take", stop), ("drop", start)):
        if not is_none(bound):
            code = f"(List.{function} {_count(cx, bound)} {code})"
    return iterator(Term(code, items.kind, ATOM), source)


@FUNCTIONS(itertools.repeat)
def _repeat(cx: Context, value: Value, times: Value, /) -> Value:
    item = term_of(value)
    if is_iterator(item):
        raise Declined("one iterator in several places")
    code = f"List.replicate (Int.toNat {integer(cx, times).argument}) {item.typed}"
    return iterator(Term(code, kinds.list_of(item.kind)), value)


@FUNCTIONS(itertools.zip_longest)
def _zip_longest(cx: Context, first: Value, second: Value, /, *, fillvalue: Value = _NONE) -> Value:
    lists = [items_of(cx, each) for each in (first, second)]
    wide = [kinds.common([each.kind.item, kind_of(fillvalue)], "items") for each in lists]
    whole = (
        coerce(each, each.kind.holding(kind)).typed for each, kind in zip(lists, wide, strict=True)
    )
    fills = (coerce(fillvalue, kind).argument for kind in wide)
    return iterator(
        paired(" ".join(["Py.zipLongest", *whole, *fills]), *wide), first, second, fillvalue
    )


@FUNCTIONS(itertools.product)
def _product(cx: Context, first: Value, second: Value, /) -> Value:
    xs, ys = (as_list(cx, each) for each in (first, second))
    code = f"Py.pairs {xs.typed} {ys.typed}"
    return iterator(paired(code, xs.kind.item, ys.kind.item).made_from(xs, ys))


@FUNCTIONS(itertools.combinations)
def _combinations(cx: Context, source: Value, size: Value, /) -> Value:
    items = as_list(cx, source)
    kind = kinds.list_of(kinds.list_of(items.kind.item, tuple))
    return iterator(
        Term(f"Py.combinations {_count(cx, size)} {items.typed}", kind).made_from(items)
    )


def _folded(function: Any, items: Any, start: Any) -> Any:
    for item in items:
        start = function(start, item)
    return start


def _folded_from_first(function: Any, items: Any) -> Any:
    items = list(items)
    if not items:
        raise TypeError
    return _folded(function, items[1:], items[0])


@FUNCTIONS(functools.reduce)
def _reduce(cx: Context, function: Value, source: Value, start: Value | None = None, /) -> Value:
    """Translated from the two functions above, which say what it does."""
    if start is None:
        return call(cx, Static(_folded_from_first), [function, items_of(cx, source)])
    return call(cx, Static(_folded), [function, source, start])
