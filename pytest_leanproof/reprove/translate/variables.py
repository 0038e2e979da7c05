"""Reading, assigning and changing variables."""

import ast
import builtins
import dataclasses
import types
from collections import abc
from typing import Any

from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context
from pytest_leanproof.reprove.translate.frames import VALUE
from pytest_leanproof.reprove.translate.literals import is_data, term_of
from pytest_leanproof.reprove.translate.objects import is_attribute
from pytest_leanproof.reprove.translate.refusal import Declined, ReadUnbound
from pytest_leanproof.reprove.translate.sharing import UNTRACKED, Mark, Sharing, variable_mark
from pytest_leanproof.reprove.translate.text import after, is_token
from pytest_leanproof.reprove.translate.values import (
    ATOM,
    Items,
    Key,
    Lazy,
    Static,
    Term,
    Unusable,
    Value,
    is_perhaps_unbound,
    leaves,
    sharing_of,
    unbound,
)


@EXPRESSIONS(ast.Name)
def _name(cx: Context, node: ast.Name) -> Value:
    key = cx.frame.key(node.id)
    if key is None:
        return named_constant(cx, node.id, _global(cx, node.id))
    value = read(cx, key)
    if any(is_iterator(each) for each in leaves(value)):
        cx.env[key] = Unusable(f"{node.id}, an iterator that may already have been read")
    return value


def is_iterator(value: Value) -> bool:
    return isinstance(value, Term | Lazy) and any(
        kind.cls is abc.Iterator for kind in value.kind.walk()
    )


def read(cx: Context, key: Key) -> Value:
    value = cx.env.get(key, unbound(key))
    if isinstance(value, Unusable):
        raise ReadUnbound(value.reason, key[1]) if value.is_unbound else Declined(value.reason)
    if isinstance(value, Term) and is_perhaps_unbound(value):
        if key[0] != cx.frame.number:  # which class is raised then depends on Python's version
            raise Declined(unbound(key).reason)
        code = f"Py.orRaise {value.typed} .UnboundLocalError"
        value = cx.bind(code, value.kind.item, UnboundLocalError, name=key[1])
    cx.log.reads.append(sharing_of(value).marks | {variable_mark(key)})
    return value


def _global(cx: Context, name: str) -> object:
    function = cx.frame.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        try:
            return cells[name].cell_contents
        except ValueError:
            raise Declined(f"{name}, which is not assigned yet") from None
    for scope in (function.__globals__, vars(builtins)):
        if name in scope:
            return resolved(scope[name])
    raise Declined(f"{name}, which is not defined")


def resolved(value: Any) -> object:
    """What a global stands for. That of a `lazy import` is a placeholder until it is first read."""
    if type(value) is not getattr(types, "LazyImportType", None):
        return value
    try:
        return value.resolve()
    except Exception:
        raise Declined("a lazy import that fails") from None


def named_constant(cx: Context, name: str, value: object) -> Static:
    """A module's constant, which the model defines under the same name."""
    found = cx.constant(value)
    term = found.term
    if term is None or cx.self_contained or term.kind.name in ("none", "bool", "enum"):
        return found
    reference = cx.definitions.add(name, after(f" : {term.kind.lean()} :=", term.code))
    return Static(value, Term(reference, term.kind, ATOM, sharing=term.sharing))


def assign(cx: Context, key: Key, value: Value) -> None:
    rename = cx.frame.last_reads is not None and not is_attribute(key)
    value = stored(cx, key[1].split()[-1], value, rename=rename)
    watched = frozenset({variable_mark(key)})
    cx.env[key] = value
    _retire(cx, watched, f"a generator that reads {key[1]}, which is assigned before it runs")


def stored(cx: Context, name: str, value: Value, *, rename: bool = True) -> Value:
    """The value as a variable holds it: bound by a `let`, and marked if it can change."""
    match value:
        case Items() if value.keywords is not None or not rename or not _is_plain(value):
            items = tuple(stored(cx, name, item, rename=rename) for item in value.items)
            return Items(items, value.keywords)
        case Static(term=Term() as term) if rename and term.kind.name in ("int", "str", "bytes"):
            return Static(value.value, cx.let(name, term))
        case Term() | Items():
            return _bound(cx, name, term_of(value), rename=rename)
    return value


def _is_plain(value: Value) -> bool:
    return is_data(value) and not term_of(value).kind.is_mutable


def _bound(cx: Context, name: str, term: Term, *, rename: bool) -> Term:
    # Variables share a token exactly when they are known to hold one object.
    if term.sharing.own and any(term in leaves(each) for each in cx.env.values()):
        return term
    is_small = not term.kind.is_mutable and term.level == ATOM and not term.needs_type
    if not cx.names.adopt(term.code, name) and (rename or not is_small):
        term = cx.let(name, term)
    serial = next(cx.serial)
    marks = Sharing(frozenset({(serial, "own")}), frozenset({(serial, "inner")}))
    return term.shared(term.sharing | marks)


def _retire(cx: Context, marks: frozenset[Mark], reason: str) -> None:
    for key, value in cx.env.items():
        if sharing_of(value).marks & marks:
            cx.env[key] = Unusable(reason)


def change(cx: Context, key: Key, new: Term, *, deep: bool) -> None:
    """The object in a variable, or one within it if `deep`, has changed. `new` is its value now.

    `new.sharing` is what the object has gained.
    """
    old = term_of(read(cx, key))
    marks = old.sharing.own | old.sharing.inner if deep else old.sharing.own
    name = key[1].split()[-1]
    if UNTRACKED in marks:
        raise Declined(f"aliased mutation: what changes in {name} is a constant or may be shared")
    aliases = [each for each, value in cx.env.items() if value == old]
    current = new if is_token(new.code) and cx.names.adopt(new.code, name) else cx.let(name, new)
    current = current.shared(old.sharing | dataclasses.replace(new.sharing, own=frozenset()))
    cx.log.changes.append(marks)
    _retire(cx, marks, f"aliased mutation: this may share an object with {name}, which has changed")
    cx.env.update(dict.fromkeys(aliases, current))


def disowned(cx: Context, value: Value, since: int) -> Value:
    """`value` without the marks made from `since` on that no variable holds: it is new again."""
    if not isinstance(value, Term):
        return value
    held = {mark for key, each in cx.env.items() if key != VALUE for mark in sharing_of(each).marks}

    def kept(marks: frozenset[Mark]) -> frozenset[Mark]:
        return frozenset(mark for mark in marks if mark[0] < since or mark in held)

    sharing = Sharing(kept(value.sharing.own), kept(value.sharing.inner), value.sharing.watched)
    return dataclasses.replace(value, sharing=sharing)
