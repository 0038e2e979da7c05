"""The methods of `list`, `deque`, `dict` and `set`, and of records."""

import ast
import collections
import copy
import dataclasses
import sys
from collections import abc
from collections.abc import Callable

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.assignments import taken_apart
from pytest_leanproof.reprove.translate.comparisons import compare, searched, subset, unordered
from pytest_leanproof.reprove.translate.comprehensions import NOTHING, as_dict, as_list
from pytest_leanproof.reprove.translate.conditions import FALSE, relation
from pytest_leanproof.reprove.translate.context import FUNCTIONS, METHODS, MUTATORS, Context
from pytest_leanproof.reprove.translate.iteration import item_function, items_of, lazily, mapped
from pytest_leanproof.reprove.translate.iterators import found_or, optional_item
from pytest_leanproof.reprove.translate.kinds import INT
from pytest_leanproof.reprove.translate.library.iterables import sorted_items
from pytest_leanproof.reprove.translate.literals import (
    collection_term,
    field_of,
    kind_of,
    static,
    term_of,
)
from pytest_leanproof.reprove.translate.narrowing import expect, integer, is_none, is_union, known
from pytest_leanproof.reprove.translate.objects import attribute_key
from pytest_leanproof.reprove.translate.operators import concatenated, set_operation, updated
from pytest_leanproof.reprove.translate.places import Place, default_of
from pytest_leanproof.reprove.translate.records import with_fields
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import NEW, UNTRACKED
from pytest_leanproof.reprove.translate.subscripts import gaining, holding_also
from pytest_leanproof.reprove.translate.values import ATOM, Items, Lazy, Term, Value, sharing_of
from pytest_leanproof.reprove.translate.variables import assign, is_iterator

Handler = Callable[..., Value]
_NONE, _FIRST, _LAST = static(None), static(0), static(-1)


def _changed(cx: Context, place: Place, new: Term) -> Value:
    place.put(cx, new)
    return _NONE


def _trimmed(cx: Context, whole: Term, *, at_front: bool = False) -> Term:
    """A deque with a `maxlen` drops items at the other end from where they were added."""
    if not whole.kind.limit:
        return whole
    most, items = integer(cx, cx.env[attribute_key(whole.kind.limit)]), cx.reusable(whole, "items")
    code = f"List.drop (Int.toNat (Py.len {items.typed} - {most.argument})) {items.typed}"
    if at_front:
        code = f"List.take (Int.toNat {most.argument}) {items.typed}"
    return Term(code, whole.kind, sharing=whole.sharing)


def _drained(cx: Context, place: Place, source: Value, *, any_order: bool = False) -> Term:
    """The items that are added to a collection one by one."""
    if (sharing_of(source).watched - {UNTRACKED}) & place.term(cx).sharing.own:
        raise Declined("aliased mutation: a collection grows by a generator that reads it")
    if isinstance(source, Lazy) and cx.try_depth:
        raise Declined("a change that an exception can leave half made, inside try")
    return as_list(cx, source, any_order=any_order)


@MUTATORS(("list", "append"))
def _append(cx: Context, place: Place, item: Value, /) -> Value:
    one = collection_term(kinds.list_of(kind_of(item)), [item])
    return _changed(cx, place, _trimmed(cx, gaining(concatenated(place.term(cx), one), item)))


@MUTATORS(("list", "extend"))
def _extend(cx: Context, place: Place, source: Value, /) -> Value:
    items = _drained(cx, place, source)
    longer = concatenated(place.term(cx), items).shared(items.sharing)
    return _changed(cx, place, _trimmed(cx, longer))


@MUTATORS(("list", "insert"))
def _insert(cx: Context, place: Place, index: Value, item: Value, /) -> Value:
    if place.term(cx).kind.limit:
        raise Declined("insert() on a deque with a maxlen")
    return _changed(cx, place, _inserted(cx, place, index, item))


def _inserted(cx: Context, place: Place, index: Value, item: Value) -> Term:
    whole, new = holding_also(place.term(cx), item)
    code = f"Py.insert {whole.typed} {integer(cx, index).argument} {new.argument}"
    return gaining(Term(code, whole.kind), item)


@MUTATORS(("list", "appendleft"))
def _appendleft(cx: Context, place: Place, item: Value, /) -> Value:
    return _changed(cx, place, _trimmed(cx, _inserted(cx, place, _FIRST, item), at_front=True))


@MUTATORS(("list", "pop"))
def _pop(cx: Context, place: Place, index: Value = _LAST, /) -> Value:
    whole = place.term(cx)
    if whole.kind.is_empty:
        cx.throw(IndexError)
    code = f"Py.pop {whole.typed} {integer(cx, index).argument}"
    pair = cx.bind(code, kinds.tuple_of([whole.kind.item, whole.kind]), IndexError, name="popped")
    place.put(cx, Term(f"{pair.code}.2", whole.kind, ATOM))
    return _taken(Term(f"{pair.code}.1", whole.kind.item, ATOM), whole)


def _taken(item: Term, whole: Term) -> Term:
    if any(each.cls is abc.Iterator for each in item.kind.walk()):
        raise Declined("reading iterators out of a collection")
    return item.shared(whole.sharing.of_item())


@MUTATORS(("list", "popleft"))
def _popleft(cx: Context, place: Place, /) -> Value:
    return _pop(cx, place, _FIRST)


@MUTATORS(("list", "remove"))
def _remove(cx: Context, place: Place, item: Value, /) -> Value:
    whole, sought = searched(place.term(cx), item)
    code = f"Py.remove {whole.typed} {sought.argument}"
    return _changed(cx, place, cx.bind(code, whole.kind, ValueError))


@MUTATORS(("list", "reverse"))
def _reverse(cx: Context, place: Place, /) -> Value:
    whole = place.term(cx)
    return _changed(cx, place, Term(f"Py.reverse {whole.typed}", whole.kind))


@MUTATORS(("list", "sort"))
def _sort(cx: Context, place: Place, /, *, key: Value = _NONE, reverse: Value = FALSE) -> Value:
    return _changed(
        cx, place, sorted_items(cx, place.term(cx), key=key, reverse=reverse).shared(NEW)
    )


@MUTATORS(*((name, "clear") for name in kinds.COLLECTIONS))
def _clear(cx: Context, place: Place, /) -> Value:
    return _changed(cx, place, NOTHING.retyped(place.term(cx).kind))


@METHODS(("list", "index"))
def _index(cx: Context, items: Value, item: Value, /) -> Value:
    whole, sought = searched(term_of(items), item)
    return cx.bind(f"Py.indexOf {whole.typed} {sought.argument}", INT, ValueError)


@METHODS(("list", "count"))
def _count(cx: Context, items: Value, item: Value, /) -> Value:
    whole, sought = searched(term_of(items), item)
    return Term(f"((List.count {sought.argument} {whole.typed} : Nat) : Int)", INT, ATOM)


@METHODS(*((name, "copy") for name in kinds.COLLECTIONS))
@FUNCTIONS(copy.copy)
def _copy(cx: Context, value: Value, /) -> Value:
    term = term_of(value)
    if term.kind.is_view or hasattr(term.kind.declared and term.kind.cls, "__copy__"):
        raise Declined(f"a copy of {term.kind}")
    return term.made_from(term)


def _view(function: str, cls: type, item: Callable[[kinds.Kind], kinds.Kind]) -> Handler:
    def view(cx: Context, mapping: Value, /) -> Value:
        whole = term_of(mapping)
        kind = kinds.list_of(kinds.NEVER if whole.kind.is_empty else item(whole.kind), cls)
        if whole.kind.is_empty:
            return NOTHING.retyped(kind).made_from(whole)
        found = Term(f"Py.Dict.{function} {whole.typed}", kind) if function else whole.retyped(kind)
        return found.made_from(whole)

    return view


METHODS["dict", "keys"] = _view("keys", abc.KeysView, lambda kind: kind.of[0])
METHODS["dict", "values"] = _view("values", abc.ValuesView, lambda kind: kind.of[1])
METHODS["dict", "items"] = _view("", abc.ItemsView, lambda kind: kind.item)


@METHODS(("keywords", "values"))
def _keyword_values(cx: Context, keywords: Items, /) -> Value:
    return Items(keywords.items)


@METHODS(("keywords", "get"))
def _keyword(cx: Context, keywords: Items, name: Value, default: Value = _NONE, /) -> Value:
    given = dict(zip(keywords.keywords or (), keywords.items, strict=True))
    return given.get(str(known(name, "a keyword")), default)


@METHODS(("keywords", "pop"))
def _pop_keyword(
    cx: Context, keywords: Items, name: Value, default: Value | None = None, /
) -> Value:
    if known(name, "a keyword") in (keywords.keywords or ()):
        raise Declined("a change to **keywords")
    return default or cx.throw(KeyError)


@METHODS(("dict", "most_common"))
def _most_common(cx: Context, counter: Value, count: Value = _NONE, /) -> Value:
    whole = term_of(counter)
    if whole.kind.is_empty:
        return NOTHING
    if is_union(count) or whole.kind.of[1] != INT:
        raise Declined("most_common() with these arguments")
    code = f"Py.sortedBy (fun item => -item.2) {whole.typed}"
    if not is_none(count):
        code = f"List.take (Int.toNat {expect(cx, count, INT).argument}) ({code})"
    return Term(code, kinds.list_of(whole.kind.item))


@METHODS(("dict", "get"))
def _get(cx: Context, mapping: Value, key: Value, default: Value | None = _NONE, /) -> Value:
    whole, sought = searched(term_of(mapping), key)
    found = optional_item(f"Py.Dict.get? {whole.typed} {sought.argument}", whole.kind.of[1], whole)
    return found_or(cx, _taken(found, whole), KeyError, default)


@METHODS(("record", "get"))
def _get_field(cx: Context, record: Value, key: Value, default: Value = _NONE, /) -> Value:
    whole, name = term_of(record), str(known(key, "a key of a TypedDict"))
    if name not in whole.kind.fields():
        return default
    is_optional = name in getattr(whole.kind.declared, "optional", ())
    return (
        found_or(cx, field_of(whole, name), KeyError, default)
        if is_optional
        else field_of(whole, name)
    )


@MUTATORS(("dict", "pop"))
def _pop_key(cx: Context, place: Place, key: Value, default: Value | None = None, /) -> Value:
    whole, sought = searched(place.term(cx), cx.reusable(key, "key"))
    found = _get(cx, whole, sought, default)
    place.put(cx, Term(f"Py.Dict.erase {whole.typed} {sought.argument}", whole.kind))
    return found


@MUTATORS(("dict", "update"))
def _update(cx: Context, place: Place, source: Value, /) -> Value:
    if place.term(cx).kind.cls is collections.Counter:
        raise Declined("the method update of Counter")
    pairs = term_of(source) if kind_of(source).name == "dict" else _drained(cx, place, source)
    return _changed(cx, place, updated(place.term(cx), pairs).made_from(pairs))


def _as_pairs(cx: Context, source: Value) -> Term:
    if kind_of(source).name != "list" or kind_of(source).item.name != "list":
        return as_list(cx, source)

    def pair(item: Term) -> Value:
        return Items(tuple(taken_apart(cx, item, 2, None)))

    return as_list(
        cx, lazily(cx, source, lambda items: mapped(items, item_function(cx, items, pair)))
    )


@FUNCTIONS(dict)
def _dict(cx: Context, source: Value = NOTHING, /, **keywords: Value) -> Value:
    if kind_of(source).name == "dict":
        found = (
            term_of(source).retyped(kinds.Kind("dict", dict, kind_of(source).of)).made_from(source)
        )
    else:
        found = as_dict(_as_pairs(cx, source))
    if not keywords:
        return found
    pairs = items_of(
        cx, Items(tuple(Items((static(name), value)) for name, value in keywords.items()))
    )
    return updated(found, pairs).made_from(found, pairs)


@FUNCTIONS(dict.fromkeys)
def _fromkeys(cx: Context, keys: Value, value: Value = _NONE, /) -> Value:
    items, filler = items_of(cx, keys, drain=True), term_of(value)
    if is_iterator(filler):
        raise Declined("one iterator in several places")
    pair = kinds.tuple_of([items.kind.item, filler.kind])
    code = f"List.map (Prod.mk · {filler.typed}) {items.typed}"
    return as_dict(NOTHING if items.kind.is_empty else Term(code, kinds.list_of(pair))).made_from(
        filler
    )


@FUNCTIONS(collections.defaultdict)
def _defaultdict(cx: Context, factory: Value, /) -> Value:
    cls = known(factory, "a default factory")
    if not isinstance(cls, type) or cls not in (int, bool, str, list, set, dict):
        raise Declined("a defaultdict of anything but int, bool, str, list, set and dict")
    kind = kinds.dict_of(kinds.NEVER, kind_of(default_of(cls)), collections.defaultdict)
    return NOTHING.retyped(dataclasses.replace(kind, factory=cls))


@FUNCTIONS(collections.Counter)
def _counter(cx: Context, source: Value = NOTHING, /) -> Value:
    if kind_of(source).name == "dict":
        raise Declined("a Counter made from a dict")
    items = items_of(cx, source, drain=True)
    kind = kinds.dict_of(items.kind.item, INT, collections.Counter)
    if items.kind.holds_mutable or not kinds.has_plain_equality(items.kind.item):
        raise Declined(f"{items.kind.item} as a key")
    return (
        NOTHING.retyped(kind) if items.kind.is_empty else Term(f"Py.Dict.tally {items.typed}", kind)
    )


@FUNCTIONS(collections.deque)
def _deque(cx: Context, iterable: Value = NOTHING, maxlen: Value = _NONE) -> Value:
    items = as_list(cx, iterable)
    kind = kinds.list_of(items.kind.item, collections.deque)
    if is_none(maxlen):
        return items.retyped(kind)
    if is_union(maxlen):
        raise Declined("a maxlen that may be None")
    # A new variable keeps the bound. For a deque that an object keeps, it is part of the state.
    limit = f"the {sum(key[1].endswith(' maxlen') for key in cx.env)} maxlen"
    cx.raise_if(compare(cx, ast.Lt, maxlen, _FIRST), ValueError)
    cx.raise_if(compare(cx, ast.Gt, maxlen, static(sys.maxsize)), OverflowError)
    assign(cx, attribute_key(limit), integer(cx, maxlen))
    bounded = items.retyped(dataclasses.replace(kind, limit=limit))
    return bounded if kind.is_empty else _trimmed(cx, bounded)


def _set_member(function: str, *, must_hold: bool = False) -> Handler:
    def method(cx: Context, place: Place, item: Value, /) -> Value:
        whole, member = searched(place.term(cx), cx.reusable(item))
        if must_hold:
            cx.raise_if(relation(member.typed, "∉", whole.typed), KeyError)
        return _changed(
            cx, place, Term(f"Py.Set.{function} {whole.typed} {member.argument}", whole.kind)
        )

    return method


def _set_operation(function: str) -> Handler:
    def method(cx: Context, whole: Value, other: Value, /) -> Value:
        return set_operation(function, whole, as_list(cx, other, any_order=True))

    return method


def _set_update(function: str) -> Handler:
    def method(cx: Context, place: Place, other: Value, /) -> Value:
        items = _drained(cx, place, other, any_order=True)
        return _changed(cx, place, set_operation(function, place.term(cx), items))

    return method


MUTATORS["set", "add"] = _set_member("add")
MUTATORS["set", "discard"] = _set_member("discard")
MUTATORS["set", "remove"] = _set_member("discard", must_hold=True)
for _name in ("union", "intersection", "difference", "symmetric_difference"):
    _function = _name.replace("_d", "D")
    METHODS["set", _name] = _set_operation(_function)
    MUTATORS["set", f"{_name}_update".removeprefix("union_")] = _set_update(_function)


@METHODS(("set", "issubset"))
def _issubset(cx: Context, whole: Value, other: Value, /) -> Value:
    return subset(*unordered(whole, items_of(cx, other, any_order=True)))


@METHODS(("set", "issuperset"))
def _issuperset(cx: Context, whole: Value, other: Value, /) -> Value:
    return subset(*unordered(items_of(cx, other, any_order=True), whole))


@METHODS(("set", "isdisjoint"))
def _isdisjoint(cx: Context, whole: Value, other: Value, /) -> Value:
    common = set_operation("intersection", whole, items_of(cx, other, any_order=True))
    return relation(common.code, "=", "[]")


@METHODS(("record", "_replace"))
@FUNCTIONS(dataclasses.replace)
def _replace(cx: Context, record: Value, /, **changes: Value) -> Value:
    whole = term_of(record)
    cls = whole.kind.cls
    if dataclasses.is_dataclass(cls):
        is_plain = kinds.is_generated(cls, "__init__") and not hasattr(cls, "__post_init__")
        if not is_plain or not all(each.init for each in dataclasses.fields(cls)):
            raise Declined(f"replace() on {whole.kind}, whose class computes fields")
    return with_fields(whole, changes).made_from(whole, *changes.values())
