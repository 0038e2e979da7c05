"""Runs Python's own pure operations on constants."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.sharing import NEW
from pytest_leanproof.reprove.translate.values import Static, Value

_SCALARS = (type(None), bool, int, float, str, bytes, range, type)
_CONTAINERS = (tuple, list, set, frozenset)


def _is_plain(value: Any, depth: int = 0) -> bool:
    """Whether operating on the value runs no user's code."""
    if isinstance(value, enum.Enum):
        return not any(name in vars(type(value)) for name in ("__eq__", "__hash__", "__lt__"))
    if type(value) is dict:
        value = list(value.items())
    if type(value) in _CONTAINERS:
        return depth < 8 and all(_is_plain(item, depth + 1) for item in value)
    return type(value) in _SCALARS


def fold(
    cx: Context,
    function: Callable[..., Any],
    arguments: Sequence[Value],
    keywords: Mapping[str, Value] | None = None,
) -> Value | None:
    """The result, if every argument is a constant. The caller vouches that the call is cheap."""
    known = [each for each in (*arguments, *(keywords or {}).values()) if isinstance(each, Static)]
    if len(known) < len(arguments) + len(keywords or {}):
        return None
    if not all(_is_plain(each.value) for each in known):
        return None
    values = [each.value for each in known]
    named = dict(zip(keywords or {}, values[len(arguments) :], strict=True))
    try:
        result = function(*values[: len(arguments)], **named)
    except Exception as error:
        cx.throw(type(error))
    found = cx.constant(result)
    is_new = not any(each.term is None or each.term.kind.is_mutable for each in known)
    if found.term and found.term.kind.is_mutable and is_new:
        return found.term.shared(NEW)
    return found
