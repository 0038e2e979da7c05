"""Anything iterable as a list, and functions applied to each of its items."""

import dataclasses
from collections import abc
from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context, Ended
from pytest_leanproof.reprove.translate.kinds import NEVER, Kind
from pytest_leanproof.reprove.translate.literals import (
    collection_term,
    kind_of,
    parts_of,
    static,
    term_of,
)
from pytest_leanproof.reprove.translate.merging import Merged
from pytest_leanproof.reprove.translate.narrowing import not_none
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import NEW, Sharing
from pytest_leanproof.reprove.translate.text import after, applied, scoped, tokens_in
from pytest_leanproof.reprove.translate.tree import Done, Hole, raised_by, render
from pytest_leanproof.reprove.translate.values import (
    Items,
    Lazy,
    Raised,
    Static,
    Term,
    Value,
    describe,
)
from pytest_leanproof.reprove.translate.variables import disowned, is_iterator


def items_of(
    cx: Context, value: Value, *, any_order: bool = False, drain: bool = False, once: bool = False
) -> Term:
    """A list of the items. It keeps the sharing of `value`, which it is only a reading of.

    `any_order` admits a set. `drain` admits an iterator that can raise: the caller reads it to
    its end, and does nothing meanwhile that could be told apart from doing it afterwards.
    `once` admits items that are iterators: the caller uses each of them once.
    """
    value = not_none(cx, value)
    if isinstance(value, Lazy) and drain:
        kind = kinds.list_of(value.kind.item)
        return cx.bind(value.code, kind, *value.raises, name="items").shared(value.sharing)
    if isinstance(value, Items) and value.keywords is not None:
        value = static(value.keywords)
    if (
        isinstance(value, Static)
        and isinstance(value.value, type)
        and hasattr(value.value, "__members__")
    ):
        value = cx.constant(list(value.value))  # type: ignore[call-overload]
    if isinstance(value, Static) and type(value.value) is range:
        bounds = (value.value.start, value.value.stop, value.value.step)
        return integer_range(*(term_of(static(each)) for each in bounds))
    if (parts := parts_of(value)) is not None:
        return collection_term(kinds.list_of(kinds.common(map(kind_of, parts), "items")), parts)
    term = term_of(value)
    kind = term.kind
    if kind.name == "str":
        return Term(f"Py.chars {term.argument}", kinds.list_of(kinds.CHAR))
    if kind.name == "bytes":
        return Term(f"Py.byteValues {term.argument}", kinds.list_of(kinds.INT))
    if kind.name not in kinds.COLLECTIONS:
        raise Declined(f"iteration over {describe(term)}")
    if kind.name == "set" and not any_order and not kind.is_empty:
        raise Declined("iteration over a set where its order counts, which Python leaves open")
    if not once and is_iterator(Term("", kind.of[0])):
        raise Declined("reading iterators out of a collection")
    found = term.retyped(kinds.list_of(kind.of[0]))
    if kind.name == "dict":
        found = Term(f"Py.Dict.keys {term.typed}", found.kind, sharing=term.sharing)
    return found


def integer_range(start: Term, stop: Term, step: Term) -> Term:
    bounds = f"{start.argument} {stop.argument}"
    code = f"Py.range {bounds}" if step.code == "1" else f"Py.rangeBy {bounds} {step.argument}"
    return Term(code, kinds.list_of(kinds.INT, range))


def iterator(items: Term, *sources: Value) -> Term:
    return items.retyped(kinds.list_of(items.kind.item, abc.Iterator)).made_from(items, *sources)


def item_variable(cx: Context, items: Term) -> Term:
    return cx.variable("x", items.kind.item, temporary=True).shared(items.sharing.of_item())


@dataclass
class ItemFunction:
    """A Lean function of one item. `result` is None if it always raises."""

    item: Term
    tree: Hole
    result: Value | None

    @property
    def raises(self) -> Raised:
        return raised_by(self.tree)

    @property
    def kind(self) -> Kind:
        return NEVER if self.result is None else kind_of(self.result)

    @property
    def is_expression(self) -> bool:
        return isinstance(self.tree.node, Done)

    @property
    def is_identity(self) -> bool:
        return self.is_expression and self.result == self.item

    @property
    def sharing(self) -> Sharing:
        return NEW if self.result is None else term_of(self.result).sharing

    def code(self, *, as_result: bool = False) -> str:
        body = render(self.tree, as_result=as_result or bool(self.raises))
        return lean_function([(self.item.code, self.item.kind)], body)


def lean_function(binders: list[tuple[str, Kind]], body: str) -> str:
    """A `fun` whose binders may be patterns."""
    head = " ".join(f"({pattern} : {kind.lean()})" for pattern, kind in binders)
    return f"({after(f'fun {head} =>', scoped(tokens_in(head), body))})"


def item_function(cx: Context, items: Term, compute: Callable[[Term], Value]) -> ItemFunction:
    item, base, since = item_variable(cx, items), cx.env, next(cx.serial)
    with cx.aside() as tree:
        try:
            result = compute(item)
        except Ended:
            return ItemFunction(item, tree, None)
        after_it = Merged(cx, base, [cx.env]).env
        if changed := [
            key[1] for key in after_it if after_it[key] != base.get(key) and " " not in key[1]
        ]:
            raise Declined(f"a comprehension or key function that changes {changed[0]}")
        result = disowned(cx, result, since)
        term = term_of(result)
        cx.path.hole.node = Done(Term(term.typed, term.kind) if term.needs_type else term)
    return ItemFunction(item, tree, result)


def mapped(items: Term, function: ItemFunction, *, flat: bool = False) -> Term | Lazy:
    """An iterator over the results, or if `flat`, over the items of each result."""
    item = function.kind.item if flat and function.result is not None else function.kind
    kind = kinds.list_of(item, abc.Iterator)
    sharing = Sharing(inner=function.sharing.inner) if flat else function.sharing.as_item()
    if function.raises:
        code = applied(f"Py.mapM (β := {function.kind.lean()})", function.code(), items.typed)
        if flat and function.result is not None:
            code = f"Except.map List.flatten ({code})"
        return Lazy(code, kind, function.raises, sharing)
    if function.is_identity and not flat:
        return items.retyped(kind).shared(sharing)
    code = applied("List.flatMap" if flat else "List.map", function.code(), items.typed)
    return Term(code, kind).shared(sharing)


def filtered(items: Term, function: ItemFunction) -> Term:
    return Term(
        applied("List.filter", function.code(), items.typed), items.kind, sharing=items.sharing
    )


def lazily(
    cx: Context,
    source: Value,
    make: Callable[[Term], Term | Lazy],
    *,
    any_order: bool = False,
    once: bool = False,
) -> Term | Lazy:
    """An iterator made from another. Nothing is raised until it is read."""
    if not isinstance(source, Lazy):
        items = items_of(cx, source, any_order=any_order, once=once)
        reads = len(cx.log.reads)
        found = make(items)
    else:
        items = cx.variable("items", kinds.list_of(source.kind.item)).shared(source.sharing)
        reads = len(cx.log.reads)
        inner = make(items)
        raises = source.raises | (inner.raises if isinstance(inner, Lazy) else frozenset())
        if isinstance(inner, Lazy) and len(raises) > 1:
            raise Declined("iterators within each other that can raise different exceptions")
        rest = inner.code if isinstance(inner, Lazy) else f".ok {inner.typed}"
        code = f"Except.bind ({source.code}) {lean_function([(items.code, items.kind)], rest)}"
        found = Lazy(code, inner.kind, raises, inner.sharing)
    watched = frozenset().union(items.sharing.marks, *cx.log.reads[reads:])
    return dataclasses.replace(found, sharing=found.sharing | Sharing(watched=watched))
