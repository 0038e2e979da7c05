"""Objects that are not data. Each attribute of the modelled one is a variable of its own."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Key, Static, Value

if TYPE_CHECKING:
    from pytest_leanproof.reprove.translate.context import Context

_NO_FRAME = -1


def attribute_key(name: str) -> Key:
    return (_NO_FRAME, name)


def is_attribute(key: Key) -> bool:
    return key[0] == _NO_FRAME


class Followed(ABC):
    """An object whose attributes the translation knows, though Lean has no value for it."""

    cls: type

    def __init__(self, cls: type) -> None:
        self.cls, self.__qualname__ = cls, f"the {cls.__name__} itself"

    @abstractmethod
    def attribute(self, cx: Context, name: str) -> Value: ...

    def key(self, cx: Context, name: str) -> Key | None:
        """The variable that holds the attribute, if one does."""
        return None

    def assign(self, cx: Context, name: str, value: Value) -> None:
        raise Declined(f"assignment to an attribute of {self.cls.__name__}")

    def special(self, cx: Context, name: str, *arguments: Value) -> Value:
        """What a method such as `__len__` gives."""
        raise Declined(f"{name} of {self.cls.__name__}")

    def __bool__(self) -> bool:
        """Having this makes the translator decline to test the object's truth."""
        return True


def followed(value: Value | None) -> Followed | None:
    return value.value if isinstance(value, Static) and isinstance(value.value, Followed) else None


def variable_of(cx: Context, owner: str, name: str) -> Key | None:
    """The variable that `owner.name` means, if `owner` holds the modelled object."""
    key = cx.frame.key(owner)
    found = followed(cx.env.get(key)) if key else None
    return found.key(cx, name) if found else None


def variable_at(cx: Context, node: ast.Attribute) -> Key | None:
    return variable_of(cx, node.value.id, node.attr) if isinstance(node.value, ast.Name) else None
