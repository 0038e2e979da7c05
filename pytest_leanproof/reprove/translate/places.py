"""Expressions that can be changed through: a variable, and items and fields within one."""

import ast
import contextlib
import dataclasses
from abc import ABC, abstractmethod
from dataclasses import dataclass

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.comparisons import searched
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context, Ended
from pytest_leanproof.reprove.translate.literals import collection_term, field_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import is_union, not_none
from pytest_leanproof.reprove.translate.objects import variable_at
from pytest_leanproof.reprove.translate.records import with_fields
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import NEW
from pytest_leanproof.reprove.translate.subscripts import (
    Slice,
    get_item,
    holding_also,
    subscript_of,
    with_item,
)
from pytest_leanproof.reprove.translate.values import Key, Term, Value, leaves, sharing_of
from pytest_leanproof.reprove.translate.variables import change, is_iterator, read


class Place(ABC):
    @abstractmethod
    def value(self, cx: Context) -> Value: ...

    @abstractmethod
    def put(self, cx: Context, new: Term, *, deep: bool = False) -> None:
        """The object here now has this value. `new.sharing` is what it has gained."""

    def term(self, cx: Context) -> Term:
        value = self.value(cx)
        if is_union(value):
            raise Declined(f"a change to {term_of(value).kind} before a test narrows its type")
        return term_of(value)


@dataclass
class Variable(Place):
    key: Key

    def value(self, cx: Context) -> Value:
        return read(cx, self.key)

    def put(self, cx: Context, new: Term, *, deep: bool = False) -> None:
        change(cx, self.key, new, deep=deep)


@dataclass
class Evaluated(Place):
    """The value of any other expression. It may change only if nothing else can see it."""

    held: Value
    moment: int

    def value(self, cx: Context) -> Value:
        cx.check_unchanged(self.held, self.moment)
        return self.held

    def put(self, cx: Context, new: Term, *, deep: bool = False) -> None:
        sharing = sharing_of(self.held)
        if sharing.own or (deep and sharing.inner):
            raise Declined("aliased mutation: what changes is a constant or may be shared")


@dataclass
class Part(Evaluated):
    """An item or, if `index` is a str, a field."""

    whole: Place
    index: Value | str

    def put(self, cx: Context, new: Term, *, deep: bool = False) -> None:
        # Putting the part back gains nothing but what the part gained.
        whole, part = self.whole.term(cx), new.shared(NEW)
        if isinstance(self.index, str):
            updated = with_fields(whole, {self.index: part})
        else:
            updated = with_item(cx, whole, self.index, part)
        self.whole.put(
            cx, updated.shared(dataclasses.replace(new.sharing, own=frozenset())), deep=True
        )


def place_of(cx: Context, node: ast.expr, *, to_append: bool = False) -> Place:
    """Using a variable that holds iterators uses them up, unless it is only `to_append` to."""
    match node:
        case ast.Name(id=name) if (key := cx.frame.key(name)) and (
            to_append or not _is_iterator(cx.env.get(key))
        ):
            with cx.located(node):
                read(cx, key)
            return Variable(key)
        case ast.Subscript():
            whole = place_of(cx, node.value)
            with cx.located(node):
                return item_place(cx, whole, subscript_of(cx, node.slice))
        case ast.Attribute() if key := variable_at(cx, node):
            with cx.located(node):
                read(cx, key)
            return Variable(key)
        case ast.Attribute(attr=name) if _is_record_field(cx, node):
            whole = place_of(cx, node.value)
            field = field_of(term_of(not_none(cx, whole.value(cx), AttributeError)), name)
            return Part(field, len(cx.log.changes), whole, name)
        case ast.Call(func=ast.Attribute(attr="setdefault") as method, args=[_, _], keywords=[]):
            whole = place_of(cx, method.value)
            return with_default(cx, whole, *cx.eval_all(node.args))
    return Evaluated(cx.eval(node), len(cx.log.changes))


def _is_iterator(value: Value | None) -> bool:
    return value is not None and any(map(is_iterator, leaves(value)))


def _is_record_field(cx: Context, node: ast.Attribute) -> bool:
    with cx.aside(), contextlib.suppress(Ended):
        owner = cx.eval(node.value)
        kind = owner.kind if isinstance(owner, Term) else kinds.NONE
        return node.attr in kind.fields() and not issubclass(kind.cls, dict)
    return False


def item_place(cx: Context, whole: Place, index: Value | Slice) -> Place:
    container = whole.value(cx)
    if isinstance(container, Term) and container.kind.factory and not isinstance(index, Slice):
        return with_default(cx, whole, index, default_of(container.kind.factory))
    found = get_item(cx, container, index)
    if isinstance(index, Slice):
        return Evaluated(found, len(cx.log.changes))
    return Part(found, len(cx.log.changes), whole, index)


def default_of(factory: type) -> Value:
    empty = {
        list: kinds.list_of(kinds.NEVER),
        set: kinds.set_of(kinds.NEVER),
        dict: kinds.dict_of(kinds.NEVER, kinds.NEVER),
    }
    return collection_term(empty[factory], []) if factory in empty else static(factory())


def with_default(cx: Context, whole: Place, key: Value, default: Value) -> Place:
    """`whole.setdefault(key, default)`."""
    mapping = whole.term(cx)
    if mapping.kind.name != "dict":
        raise Declined(f"setdefault on {mapping.kind}")
    mapping, sought = searched(mapping, cx.reusable(key, "key"))
    mapping, fallback = holding_also(mapping, default)
    code = f"Py.Dict.getD {mapping.typed} {sought.argument} {fallback.argument}"
    found = cx.let("value", Term(code, fallback.kind), temporary=True)
    whole.put(cx, with_item(cx, mapping, sought, found.shared(sharing_of(default))))
    held = found.shared(whole.term(cx).sharing.of_item())
    return Part(held, len(cx.log.changes), whole, sought)


@EXPRESSIONS(ast.Subscript)
def _subscript(cx: Context, node: ast.Subscript) -> Value:
    return place_of(cx, node).value(cx)
