"""Types that Lean can hold, from annotations, example values and the translator's own types."""

import functools
import operator
import types
import typing
from collections import abc
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.annotations import TypeReader, Unsupported
from pytest_leanproof.reprove.translate import kinds

_ANYTHING = (Any, object, abc.Hashable, typing.Hashable, typing.SupportsIndex, typing.SupportsInt)
_BUILT_AS: dict[Any, Any] = {
    **dict.fromkeys((abc.Iterable, abc.Iterator, abc.Generator, abc.Sequence, abc.Sized), list),
    **dict.fromkeys((abc.MutableSequence, abc.Collection, abc.Reversible, abc.Container), list),
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), dict),
    **dict.fromkeys((abc.Set, abc.MutableSet), set),
}


def supported(annotation: Any) -> PyType | None:
    with suppress(Unsupported, TypeError, NameError, RecursionError):
        return TypeReader(lambda annotation, reader: reader.builtin(annotation)).read(annotation)
    return None


def concrete(annotation: Any) -> Any:
    """One type among those that the annotation allows: `list[int]` for `Iterable[T]`."""
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if isinstance(annotation, typing.TypeVar):
        bound = next(iter(annotation.__constraints__), annotation.__bound__)
        return bound if bound and supported(bound) else int
    if any(annotation is each for each in _ANYTHING):
        return int
    if isinstance(annotation, typing.NewType):
        return concrete(annotation.__supertype__)
    if origin is typing.Literal:
        return annotation
    if origin is typing.TypeGuard:
        return bool
    if origin in (typing.Union, types.UnionType):
        members = [each for each in map(concrete, arguments) if supported(each)]
        return union(members) if members not in ([], [types.NoneType]) else annotation
    if not isinstance(origin, type):
        return annotation
    cls = _BUILT_AS.get(origin, origin)
    items = tuple(each if each is ... else concrete(each) for each in arguments)
    if cls in (list, set, frozenset):
        return cls[items[0] if items else int]
    if cls is dict:
        return cls[items or (str, int)]
    return cls[items or (int, ...)] if cls is tuple else annotation


def union(members: Iterable[Any]) -> Any:
    return functools.reduce(operator.or_, dict.fromkeys(members))


def type_of(values: list[Any], *, inner: bool = False) -> Any:
    """A type for the first of these values that is not None, judged by all of its class."""
    given = [each for each in values if each is not None]
    if not given:
        return types.NoneType if values else int
    classes = set(map(type, given))
    # More is proved of integers, and NaN breaks most claims about floats.
    cls: Any = int if classes == {int, float} else type(given[0])
    found: Any
    alike = [each for each in given if type(each) is cls]
    if cls is dict:
        keys, items = ([x for d in alike for x in part(d)] for part in (dict.keys, dict.values))
        found = cls[type_of(keys, inner=True), type_of(items, inner=True)]
    elif cls in (list, set, tuple):
        item = type_of([each for value in alike for each in value], inner=True)
        mixed = cls is tuple and len(set(map(type, alike[0]))) > 1
        found = cls[tuple(type_of([each]) for each in alike[0])] if mixed else None
        found = found or (cls[item, ...] if cls is tuple else cls[item])
    else:
        found = list[int] if cls is range else cls
    return found | None if inner and len(given) < len(values) else found


def annotation_of(kind: kinds.Kind) -> Any:
    if kind.name in ("option", "sum"):
        return union(map(annotation_of, kinds.alternatives(kind)))
    if kind.declared or not kind.of:
        return kind.cls or int
    items = tuple(map(annotation_of, kind.of))
    if kind.name == "list" and kind.cls is tuple:
        items = (*items, ...)
    cls = dict if kind.name == "dict" else kind.cls
    return (abc.Iterable if kind.is_view else abc.Sequence if cls is range else cls)[items]
