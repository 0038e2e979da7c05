"""`isinstance` and its kin. Every value has one class once its unions are split."""

import inspect
import types
import typing
from collections import abc

from pytest_leanproof.reprove.translate.context import FUNCTIONS, Context
from pytest_leanproof.reprove.translate.literals import kind_of, parts_of, static
from pytest_leanproof.reprove.translate.narrowing import by_cases, known
from pytest_leanproof.reprove.translate.objects import Followed
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Closure, Items, Method, Static, Value


def class_of(value: Value) -> type:
    match value:
        case Static():
            return value.value.cls if isinstance(value.value, Followed) else type(value.value)
        case Items():
            return tuple if value.keywords is None else dict
        case Closure():
            return types.FunctionType
        case Method():
            return types.BuiltinMethodType
    kind = kind_of(value)
    if kind.is_view:
        raise Declined("the class of an iterator or a view")
    cls: type = kind.cls
    return dict if typing.is_typeddict(cls) else cls


def _classes(value: Value) -> tuple[typing.Any, ...]:
    parts = parts_of(value)
    if parts is None:
        return (known(value, "a class"),)
    return tuple(cls for part in parts for cls in _classes(part))


@FUNCTIONS(isinstance)
def is_instance(cx: Context, value: Value, classes: Value, /) -> Value:
    def test(case: Value) -> Value:
        try:
            return static(issubclass(class_of(case), _classes(classes)))
        except TypeError as error:
            raise Declined("isinstance with this class") from error

    return by_cases(cx, value, test)


@FUNCTIONS(issubclass)
def _is_subclass(cx: Context, cls: Value, classes: Value, /) -> Value:
    return static(issubclass(_classes(cls)[0], _classes(classes)))


@FUNCTIONS(type)
def _type(cx: Context, value: Value, /) -> Value:
    return by_cases(cx, value, lambda case: Static(class_of(case)))


@FUNCTIONS(callable)
def _callable(cx: Context, value: Value, /) -> Value:
    return is_instance(cx, value, Static(abc.Callable))


@FUNCTIONS(hasattr)
def _hasattr(cx: Context, value: Value, name: Value, /) -> Value:
    attribute = str(known(name, "reflection: an attribute name"))

    def test(case: Value) -> Value:
        cls = class_of(case)
        if cls.__module__ != "builtins" or (isinstance(case, Static) and case.term is None):
            raise Declined(f"reflection: hasattr on {cls.__name__}")
        return static(any(attribute in vars(base) for base in inspect.getmro(cls)))

    return by_cases(cx, value, test)


@FUNCTIONS(typing.cast)
def _cast(cx: Context, annotation: Value, value: Value, /) -> Value:
    return value
