"""The object that is modelled: how it is made, and what each of its attributes means."""

import dataclasses
import dis
import inspect
import types
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_leanproof.reprove.translate.calls import call
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.frames import Path
from pytest_leanproof.reprove.translate.kinds import is_generated
from pytest_leanproof.reprove.translate.model import run
from pytest_leanproof.reprove.translate.objects import Followed, attribute_key
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Key, Static, Value
from pytest_leanproof.reprove.translate.variables import assign, named_constant, read

_MISSING = object()
_INTERCEPTING = ("__new__", "__getattribute__", "__setattr__")


class Subject(Followed):
    """`bases` are where a name is looked up. What `super()` gives has fewer."""

    def __init__(self, cls: Any, bases: Sequence[type] | None = None) -> None:
        super().__init__(cls)
        self.bases = cls.__mro__ if bases is None else bases
        self.is_super = bases is not None
        self.is_being_made = False

    def member(self, name: str) -> Any:
        return next((vars(base)[name] for base in self.bases if name in vars(base)), _MISSING)

    def key(self, cx: Context, name: str) -> Key | None:
        key = attribute_key(_mangled(cx, name))
        return key if key in cx.env and not self.is_super else None

    def attribute(self, cx: Context, name: str) -> Value:
        if key := self.key(cx, name):
            return read(cx, key)
        member, itself = self.member(_mangled(cx, name)), self.itself(cx)
        if name == "__class__":
            return Static(self.cls)
        if isinstance(member, property):
            return call(cx, Static(member.fget), [itself])
        if isinstance(member, staticmethod | classmethod):
            return Static(member.__get__(None, self.cls))
        if member is object.__init__ or inspect.isfunction(member):
            if name == "__init__" and not _is_written(member):
                raise Declined("a call of an __init__ that has no source")
            function = _nothing if member is object.__init__ else member
            return Static(types.MethodType(function, itself.value))
        if member is _MISSING or isinstance(member, types.MemberDescriptorType):
            raise Declined(f"the attribute {name}, which is not set when the object is made")
        if hasattr(member, "__get__"):
            raise Declined(f"{name}, a {type(member).__name__}")
        return named_constant(cx, name, member)

    def special(self, cx: Context, name: str, *arguments: Value) -> Value:
        if self.is_super or not inspect.isfunction(method := self.member(name)):
            return super().special(cx, name)
        return call(cx, Static(method), [self.itself(cx), *arguments])

    def itself(self, cx: Context) -> Static:
        found = cx.env[_ITSELF]
        assert isinstance(found, Static)
        return found

    def assign(self, cx: Context, name: str, value: Value) -> None:
        name = _mangled(cx, name)
        member = self.member(name)
        if isinstance(member, property) and member.fset:
            call(cx, Static(member.fset), [self.itself(cx), value])
            return
        if hasattr(member, "__set__") and not isinstance(member, types.MemberDescriptorType):
            raise Declined(f"assignment to {name}, a {type(member).__name__}")
        if self.is_super or self.member("__setattr__") is not object.__setattr__:
            raise Declined(f"assignment to an attribute of {self.cls.__name__}")
        if not self.is_being_made and attribute_key(name) not in cx.env:
            raise Declined(f"the attribute {name}, which is not set when the object is made")
        assign(cx, attribute_key(name), value)

    def enter(self, cx: Context) -> Static:
        """Put the object on the current path."""
        cx.env[_ITSELF] = itself = Static(self)
        cx.stand_ins[super] = lambda arguments, keywords: self._super(cx, arguments)
        return itself

    def _super(self, cx: Context, arguments: Sequence[Value]) -> Value:
        function = cx.frame.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        within = cells["__class__"].cell_contents if "__class__" in cells else None
        if arguments or within not in self.bases:
            raise Declined("this use of super()")
        return Static(Subject(self.cls, self.bases[self.bases.index(within) + 1 :]))

    def make(
        self, cx: Context, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> list[Path]:
        """The paths on which the constructor returns."""
        self._check_is_plain()
        if _ITSELF in cx.env:
            raise Declined(f"a second object of class {self.cls.__name__}")
        itself, initialiser = self.enter(cx), self.member("__init__")
        for name in self._defaults_in_class():
            assign(cx, attribute_key(name), cx.constant(self.member(name)))
        if initialiser is object.__init__:
            return [cx.path]
        if _is_written(initialiser):
            return run(cx, initialiser, [itself, *arguments], keywords, inline=True)
        self._set_fields(cx, arguments, keywords)
        if (then := self.member("__post_init__")) is _MISSING:
            return [cx.path]
        return run(cx, then, [itself], {}, inline=True)

    def _check_is_plain(self) -> None:
        for base in self.bases[:-1]:
            frozen = dataclasses.is_dataclass(base) and is_generated(base, "__setattr__")
            for name in _INTERCEPTING:
                if name in vars(base) and not (frozen and name == "__setattr__"):
                    raise Declined(f"a class whose {name} comes from {base.__name__}")

    def _defaults_in_class(self) -> list[str]:
        """Attributes such as `count = 0` in the body of the class, if a method assigns to them."""
        members = (member for base in self.bases for member in vars(base).values())
        functions = (each.fset if isinstance(each, property) else each for each in members)
        assigned = {
            instruction.argval
            for each in functions
            if inspect.isfunction(each) and _is_written(each)
            for instruction in dis.get_instructions(inspect.unwrap(each))
            if instruction.opname == "STORE_ATTR"
        }
        plain = (int, bool, float, str, bytes, tuple, types.NoneType)
        return sorted(name for name in assigned if type(self.member(name)) in plain)

    def _set_fields(
        self, cx: Context, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> None:
        """What the `__init__` of a dataclass does."""
        if not dataclasses.is_dataclass(self.cls):
            raise Declined("an __init__ that has no source")
        fields = dataclasses.fields(self.cls)
        try:
            given = inspect.signature(self.cls).bind(*arguments, **keywords).arguments
        except TypeError:
            raise Declined(f"{self.cls.__name__}(...) with these arguments") from None
        if not inspect.signature(self.cls).parameters.keys() <= {each.name for each in fields}:
            raise Declined("a dataclass with an InitVar")
        for each in fields:
            if each.name in given:
                value = given[each.name]
            elif each.default_factory is not dataclasses.MISSING:
                value = call(cx, Static(each.default_factory), [])
            elif each.default is not dataclasses.MISSING:
                value = cx.constant(each.default)
            else:
                continue
            assign(cx, attribute_key(each.name), value)


_ITSELF: Key = (0, "the object")


def _nothing(self: object) -> None:
    """`object.__init__`."""


def _is_written(function: Any) -> bool:
    if not inspect.isfunction(function):
        return function is object.__init__
    return not inspect.unwrap(function).__code__.co_filename.startswith("<string>")


def _mangled(cx: Context, name: str) -> str:
    """Within a class, Python puts the name of the class before `__private`."""
    if not name.startswith("__") or name.endswith("__"):
        return name
    owner = cx.frame.function.__code__.co_qualname.split(".")[-2:-1]
    return f"_{owner[0].lstrip('_')}{name}" if owner else name
