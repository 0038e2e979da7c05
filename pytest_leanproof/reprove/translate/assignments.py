"""Assignment, unpacking, augmented assignment and `del`."""

import ast
import collections
from collections.abc import Sequence

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, MUTATORS, STATEMENTS, Context
from pytest_leanproof.reprove.translate.iteration import items_of
from pytest_leanproof.reprove.translate.literals import (
    collection_term,
    kind_of,
    parts_of,
    static,
)
from pytest_leanproof.reprove.translate.narrowing import not_none
from pytest_leanproof.reprove.translate.objects import followed
from pytest_leanproof.reprove.translate.operators import OPERATORS, binary
from pytest_leanproof.reprove.translate.places import Part, Place, place_of
from pytest_leanproof.reprove.translate.records import with_fields
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.subscripts import (
    Slice,
    get_item,
    subscript_of,
    with_item,
    with_slice,
)
from pytest_leanproof.reprove.translate.values import (
    Items,
    Key,
    Lazy,
    Static,
    Term,
    Unusable,
    Value,
    prop,
)
from pytest_leanproof.reprove.translate.variables import assign, is_iterator

# The method that does an augmented assignment's work on an object that can change.
_IN_PLACE = {
    ("list", "+"): "extend",
    ("dict", "|"): "update",
    ("set", "|"): "update",
    ("set", "&"): "intersection_update",
    ("set", "-"): "difference_update",
    ("set", "^"): "symmetric_difference_update",
}


def variable_key(cx: Context, name: str) -> Key:
    key = cx.frame.key(name)
    if key is None:
        raise Declined(f"assignment to {name}, which outlives the call")
    return key


def bind_target(cx: Context, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(id=name):
            assign(cx, variable_key(cx, name), value)
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            _unpack(cx, targets, value)
        case ast.Subscript():
            whole = place_of(cx, target.value)
            _set_item(cx, whole, subscript_of(cx, target.slice), value)
        case ast.Attribute():
            _set_field(cx, place_of(cx, target.value), target.attr, value)
        case _:
            raise Declined("this target of an assignment")


def _set_item(cx: Context, whole: Place, index: Value | Slice, value: Value) -> None:
    if isinstance(index, Slice):
        items = items_of(cx, value, drain=True)
        whole.put(cx, with_slice(cx, whole.term(cx), index, items))
    else:
        whole.put(cx, with_item(cx, whole.term(cx), index, value))


def _set_field(cx: Context, whole: Place, name: str, value: Value) -> None:
    if owner := followed(whole.value(cx)):
        return owner.assign(cx, name, value)
    record = whole.term(cx)
    kind = record.kind
    if (
        kind.name != "record"
        or not kind.can_change
        or kind.cls.__setattr__ is not object.__setattr__
    ):
        raise Declined(f"assignment to an attribute of {kind}")
    return whole.put(cx, with_fields(record, {name: value}))


def _unpack(cx: Context, targets: Sequence[ast.expr], value: Value) -> None:
    star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
    value = cx.reusable(not_none(cx, value), "pair")
    parts = parts_of(value)
    if parts is None:
        parts = taken_apart(cx, value, len(targets), star)
    elif len(parts) != len(targets) if star is None else len(parts) < len(targets) - 1:
        cx.throw(ValueError)
    elif star is not None:
        end = len(parts) - (len(targets) - star - 1)
        middle = parts[star:end]
        kind = kinds.list_of(kinds.common(map(kind_of, middle), "items"))
        parts[star:end] = [collection_term(kind, middle)]
    moment = len(cx.log.changes)
    for target, part in zip(targets, parts, strict=True):
        cx.check_unchanged(part, moment)
        bind_target(cx, target.value if isinstance(target, ast.Starred) else target, part)


def taken_apart(cx: Context, value: Value, count: int, star: int | None) -> list[Value]:
    if isinstance(value, Lazy) and star is None and value.raises != {ValueError}:
        raise Declined("unpacking an iterator that can raise")
    items = cx.reusable(items_of(cx, value, drain=True, any_order=count == 1), "items")
    if star is None:
        parts = [cx.variable("x", items.kind.item, temporary=True) for _ in range(count)]
        if items.kind.is_empty and count:
            cx.throw(ValueError)
        pattern = f"[{', '.join(part.code for part in parts)}]"
        fitting, other = cx.match(items.typed, [pattern, "_"])
        cx.each([other], lambda: cx.throw(ValueError))
        cx.path = fitting
        return [part.shared(items.sharing.of_item()) for part in parts]
    cx.raise_if(prop(f"Py.len {items.typed} < {count - 1}"), ValueError)
    later = count - star - 1
    middle = Slice(static(star), static(-later or None), static(None))
    indices: list[Value | Slice] = [
        *map(static, range(star)),
        middle,
        *map(static, range(-later, 0)),
    ]
    return [get_item(cx, items.retyped(kinds.list_of(items.kind.item)), each) for each in indices]


@STATEMENTS(ast.Assign)
def _assign(cx: Context, node: ast.Assign) -> None:
    value = cx.eval(node.value)
    if len(node.targets) > 1:
        if is_iterator(value):
            raise Declined("one iterator under two names")
        # Through a hidden variable, so that the targets are known to hold one object.
        key = (cx.frame.number, "the value")
        assign(cx, key, value)
        for target in node.targets:
            bind_target(cx, target, cx.env[key])
        del cx.env[key]
        return
    moment = len(cx.log.changes)
    match node.targets[0]:
        case ast.Subscript() as target:
            whole, index = place_of(cx, target.value), subscript_of(cx, target.slice)
            cx.check_unchanged(value, moment)
            _set_item(cx, whole, index, value)
        case target:
            bind_target(cx, target, value)


@STATEMENTS(ast.AnnAssign)
def _annotated(cx: Context, node: ast.AnnAssign) -> None:
    if node.value:
        bind_target(cx, node.target, cx.eval(node.value))


@EXPRESSIONS(ast.NamedExpr)
def _named(cx: Context, node: ast.NamedExpr) -> Value:
    bind_target(cx, node.target, cx.eval(node.value))
    return cx.eval(ast.copy_location(ast.Name(node.target.id), node))


@STATEMENTS(ast.AugAssign)
def _augmented(cx: Context, node: ast.AugAssign) -> None:
    place = place_of(cx, node.target)
    before = place.value(cx)
    operand = cx.eval(node.value)
    held = before.term if isinstance(before, Static) else before
    if isinstance(held, Term) and any(each.can_change for each in kinds.alternatives(held.kind)):
        symbol = OPERATORS[type(node.op)][0]
        method = _IN_PLACE.get((held.kind.name, symbol))
        if method is None or (held.kind.name == "set" and kind_of(operand).name != "set"):
            raise Declined(f"{symbol}= on {held.kind}")
        MUTATORS[held.kind.name, method](cx, place, operand)
        return
    value = binary(cx, type(node.op), before, operand)
    match node.target, place:
        case ast.Name(id=name), _:
            assign(cx, variable_key(cx, name), value)
        case ast.Attribute(value=ast.Name() as owner, attr=name), _ if followed(cx.eval(owner)):
            _set_field(cx, place_of(cx, owner), name, value)
        case _, Part(whole=whole, index=str(name)):
            _set_field(cx, whole, name, value)
        case _, Part(whole=whole, index=index) if not isinstance(index, str):
            _set_item(cx, whole, index, value)
        case _:
            raise Declined("this target of an augmented assignment")


@STATEMENTS(ast.Delete)
def _delete(cx: Context, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            cx.env[variable_key(cx, target.id)] = Unusable(f"{target.id}, which was deleted")
            continue
        if not isinstance(target, ast.Subscript):
            raise Declined("del of an attribute")
        whole, index = place_of(cx, target.value), subscript_of(cx, target.slice)
        kind = whole.term(cx).kind
        if isinstance(index, Slice):
            _set_item(cx, whole, index, Items(()))
        elif kind.cls in (list, dict, collections.OrderedDict, collections.deque) or kind.factory:
            MUTATORS[kind.name, "pop"](cx, whole, index)
        else:
            raise Declined(f"del of an item of {kind}")
