"""Calls and attributes: finds out what is called, and hands it to its translation."""

import ast
import enum
import functools
import inspect
import logging
import operator
import types
import typing
import warnings
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.comprehensions import as_list, first_of, generate, quantify
from pytest_leanproof.reprove.translate.context import (
    EXPRESSIONS,
    FUNCTIONS,
    METHODS,
    MUTATORS,
    Context,
)
from pytest_leanproof.reprove.translate.exceptions import (
    Instance,
    evaluate_message,
    exception_class,
)
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.functions import Spread, bind_arguments, callee_of
from pytest_leanproof.reprove.translate.iterators import found_or, next_of_variable
from pytest_leanproof.reprove.translate.literals import field_of, kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import by_cases, is_union, known, not_none
from pytest_leanproof.reprove.translate.objects import attribute_key, followed
from pytest_leanproof.reprove.translate.operators import as_sequence
from pytest_leanproof.reprove.translate.places import Evaluated, Place, Variable, place_of
from pytest_leanproof.reprove.translate.records import (
    by_member,
    construct,
    enum_value,
    is_record_class,
    member_with_value,
)
from pytest_leanproof.reprove.translate.recursion import call_function
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import CONSTANT
from pytest_leanproof.reprove.translate.subscripts import get_item
from pytest_leanproof.reprove.translate.values import (
    Closure,
    Items,
    Method,
    Static,
    Term,
    Value,
    describe,
)
from pytest_leanproof.reprove.translate.variables import assign, named_constant
from pytest_leanproof.reprove.translate.waiting import Coroutine

Keywords = Mapping[str, Value]
_CACHED = type(functools.cache(len))
_REFLECTION = (getattr, setattr, delattr, vars, dir, globals, locals, eval, exec, id, hash, super)
# These read every item and do not depend on the order.
_ORDERLESS = (sum, set, frozenset, sorted, min, max)


@dataclass(frozen=True)
class Subject:
    """The `f` of a claim about several calls."""

    call: Callable[[Sequence[Value], Keywords], Value]


@EXPRESSIONS(ast.Call)
def _call(cx: Context, node: ast.Call) -> Value:
    if isinstance(node.func, ast.Attribute):
        if node.func.attr == "setdefault" and len(node.args) == 2:
            return place_of(cx, node).value(cx)
        receiver = place_of(cx, node.func.value, to_append=node.func.attr == "append")
        if not _is_namespace(receiver.value(cx)):
            if not isinstance(receiver, Variable) or not is_union(receiver.value(cx)):
                return call_method(cx, receiver, node.func.attr, *_arguments(cx, node))
            # Python fails on None before it evaluates the arguments.
            held = not_none(cx, receiver.value(cx), AttributeError)
            return call_method(
                cx, Evaluated(held, len(cx.log.changes)), node.func.attr, *_arguments(cx, node)
            )
        function = attribute(cx, receiver.value(cx), node.func.attr, node.func)
    else:
        function = cx.eval(node.func)
    if cls := exception_class(function):
        for each in (*node.args, *(keyword.value for keyword in node.keywords)):
            evaluate_message(cx, each)
        return Static(Instance(cls))
    if isinstance(function, Static) and _only_reports(function.value):
        for each in (*node.args, *(keyword.value for keyword in node.keywords)):
            evaluate_message(cx, each)
        return static(None)
    if isinstance(function, Static) and (found := _by_syntax(cx, function.value, node)) is not None:
        return found
    return call(cx, function, *_arguments(cx, node))


def _only_reports(function: object) -> bool:
    """Logs and warnings are no part of a call's outcome."""
    levels = ("debug", "info", "warning", "error", "exception", "critical")
    loggers = (getattr(owner, level) for owner in (logging, logging.Logger) for level in levels)
    return any(
        getattr(function, "__func__", function) is each for each in (warnings.warn, *loggers)
    )


def _is_namespace(value: Value) -> bool:
    """A module, a class, or another constant that is not data."""
    return isinstance(value, Static) and value.term is None and type(value.value) not in (dict, str)


def _by_syntax(cx: Context, function: object, node: ast.Call) -> Value | None:
    """Builtins whose translation depends on how their argument is written."""
    first = node.args[0] if node.args and not node.keywords else None
    if function is next and isinstance(first, ast.Name) and (key := cx.frame.key(first.id)):
        return next_of_variable(cx, key, *cx.eval_all(node.args[1:]))
    if not isinstance(first, ast.GeneratorExp):
        return None
    if function is next:
        default = cx.eval_all(node.args[1:])
        return found_or(cx, first_of(cx, first), StopIteration, *default)
    if node.args[1:]:
        return None
    if function is any or function is all:
        return quantify(cx, first.generators, first.elt, either=function is any)
    if any(function is each for each in _ORDERLESS):
        items = generate(cx, first.generators, lambda: cx.eval(first.elt), any_order=True)
        return call(cx, Static(function), [items], {})
    return None


def _arguments(cx: Context, node: ast.Call) -> tuple[list[Value], dict[str, Value]]:
    plain = [each.value if isinstance(each, ast.Starred) else each for each in node.args]
    values = cx.eval_all([*plain, *(each.value for each in node.keywords)])
    arguments: list[Value] = []
    for written, value in zip(node.args, values, strict=False):
        parts = parts_of(value) if isinstance(written, ast.Starred) else [value]
        if parts is None:
            items = as_list(cx, value)
            parts = [Static(Spread(items.retyped(kinds.list_of(items.kind.item, tuple))))]
        arguments += parts
    keywords: dict[str, Value] = {}
    for keyword, value in zip(node.keywords, values[len(plain) :], strict=True):
        if keyword.arg:
            keywords[keyword.arg] = value
        elif isinstance(value, Items) and value.keywords is not None:
            keywords.update(zip(value.keywords, value.items, strict=True))
        else:
            raise Declined("**arguments of unknown names")
    return arguments, keywords


def call(
    cx: Context, function: Value, arguments: Sequence[Value], keywords: Keywords | None = None
) -> Value:
    keywords = keywords or {}
    if isinstance(function, Method):
        return call_method(cx, Variable(function.receiver), function.name, arguments, keywords)
    live = function.value if isinstance(function, Static) else function
    if isinstance(live, abc.Hashable) and isinstance(function, Static):
        if live in cx.stand_ins:
            return cx.stand_ins[live](arguments, keywords)
        if live in FUNCTIONS:
            return _apply(FUNCTIONS[live], describe(function), cx, *arguments, **keywords)
    if _is_regular_expression(live):
        raise Declined("a regular expression")
    if isinstance(live, types.FunctionType | Closure):
        callee = callee_of(cx, live)
        run = functools.partial(
            call_function, cx, callee, bind_arguments(callee, arguments, keywords)
        )
        return Static(Coroutine(run)) if inspect.iscoroutinefunction(live) else run()
    if isinstance(live, Subject):
        return live.call(arguments, keywords)
    if isinstance(function, Static):
        return _call_object(cx, live, arguments, keywords)
    raise Declined(f"a call of {describe(function)}")


def _is_regular_expression(live: object) -> bool:
    owner = getattr(live, "__self__", live)
    return "re" in (getattr(live, "__module__", None), type(owner).__module__)


def _call_object(cx: Context, live: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if isinstance(live, _CACHED):
        if any(
            isinstance(each, Term) and each.kind.is_mutable
            for each in (*arguments, *keywords.values())
        ):
            raise Declined("a cached function called with a mutable argument")
        result = call(cx, Static(live.__wrapped__), arguments, keywords)
        return result.shared(CONSTANT) if isinstance(result, Term) else result
    if isinstance(live, functools.partial):
        named = {name: cx.constant(value) for name, value in live.keywords.items()}
        return call(
            cx, Static(live.func), [*map(cx.constant, live.args), *arguments], {**named, **keywords}
        )
    if isinstance(live, types.MethodType):
        return call(cx, Static(live.__func__), [cx.constant(live.__self__), *arguments], keywords)
    if isinstance(live, operator.itemgetter) and len(arguments) == 1:
        parts = [get_item(cx, arguments[0], cx.constant(key)) for key in live.__reduce__()[1]]
        return Items(tuple(parts)) if parts[1:] else parts[0]
    if isinstance(live, operator.attrgetter) and len(arguments) == 1:
        parts = [attribute(cx, arguments[0], name, None) for name in live.__reduce__()[1]]
        return Items(tuple(parts)) if parts[1:] else parts[0]
    if any(
        live is each
        for each in (object, operator.itemgetter, operator.attrgetter, functools.partial)
    ):
        known_now = [known(each, f"an argument of {live.__name__}()") for each in arguments]
        return Static(
            live(*known_now, **{name: known(each, name) for name, each in keywords.items()})
        )
    if isinstance(live, typing.NewType) and len(arguments) == 1:
        return arguments[0]
    is_unbound = isinstance(live, types.MethodDescriptorType) and arguments
    if is_unbound and kind_of(arguments[0]).cls is live.__objclass__:
        receiver = Evaluated(arguments[0], len(cx.log.changes))
        return call_method(cx, receiver, live.__name__, arguments[1:], keywords)
    if isinstance(live, types.BuiltinMethodType) and live.__self__ is not None:
        owner = cx.constant(live.__self__)
        if not _is_namespace(owner):
            return call_method(
                cx, Evaluated(owner, len(cx.log.changes)), live.__name__, arguments, keywords
            )
    if isinstance(live, type) and issubclass(live, enum.Enum) and len(arguments) == 1:
        return member_with_value(cx, live, arguments[0])
    if isinstance(live, type) and is_record_class(live):
        return construct(cx, live, arguments, keywords, lambda factory: call(cx, factory, []))
    name = describe(Static(live))
    if any(live is each for each in _REFLECTION):
        raise Declined(f"reflection: {name}()")
    raise Declined(
        f"{name}(), {'a class' if isinstance(live, type) else 'a function'} outside the subset"
    )


def _apply(
    handler: Callable[..., Value], name: str, /, *arguments: object, **keywords: Value
) -> Value:
    if any(isinstance(each, Static) and isinstance(each.value, Spread) for each in arguments):
        raise Declined("*arguments of unknown number")
    try:
        inspect.signature(handler).bind(*arguments, **keywords)
    except TypeError:
        raise Declined(f"{name}() with these arguments") from None
    return handler(*arguments, **keywords)


def call_method(
    cx: Context, receiver: Place, name: str, arguments: Sequence[Value], keywords: Keywords
) -> Value:
    value = not_none(cx, receiver.value(cx), AttributeError)

    def on(value: Value) -> Value:
        return call_method(cx, Evaluated(value, len(cx.log.changes)), name, arguments, keywords)

    if is_union(value):
        return by_cases(cx, value, on)
    if isinstance(value, Items) and value.keywords is not None:
        return _apply(METHODS.get(("keywords", name), lambda: value), name, cx, value, *arguments)
    cls = type(value.value) if isinstance(value, Static) else None
    is_cheap = cls in (str, bytes, int, dict) and name in _FOLDED and hasattr(cls, name)
    if is_cheap and (found := fold(cx, getattr(cls, name), [value, *arguments], keywords)):
        return found
    kind = kind_of(value)
    if kind.declared and (own := _class_attribute(kind.cls, name)) is not None:
        if isinstance(own, staticmethod | classmethod):
            return call(cx, Static(getattr(kind.cls, name)), arguments, keywords)
        if isinstance(own, functools.partialmethod) and not (keywords or own.keywords):
            return call(cx, Static(own.func), [value, *map(cx.constant, own.args), *arguments])
        if isinstance(own, types.FunctionType) and name != "_replace":
            return call(cx, Static(own), [value, *arguments], keywords)
    if kind.name == "enum" and (plain := enum_value(cx, value)) is not value:
        return on(plain)
    if kind.name == "tuple":
        value = as_sequence(value) or value
        kind = kind_of(value)
    if kind.cls.__module__ == "builtins" and not hasattr(kind.cls, name):
        cx.throw(AttributeError)
    if hasattr(kind.cls, name) and not kind.is_view:
        if (kind.name, name) in MUTATORS:
            return _apply(MUTATORS[kind.name, name], name, cx, receiver, *arguments, **keywords)
        if (kind.name, name) in METHODS:
            return _apply(METHODS[kind.name, name], name, cx, value, *arguments, **keywords)
    raise Declined(f"the method {name} of {kind}")


_FOLDED = {
    *("get", "lower", "upper", "strip", "lstrip", "rstrip", "encode", "decode", "startswith"),
    *("endswith", "replace", "split", "bit_length"),
}


def _class_attribute(cls: type, name: str) -> object:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


@EXPRESSIONS(ast.Attribute)
def _attribute(cx: Context, node: ast.Attribute) -> Value:
    return attribute(cx, cx.eval(node.value), node.attr, node)


def attribute(cx: Context, owner: Value, name: str, node: ast.expr | None) -> Value:
    owner = not_none(cx, owner, AttributeError)
    if is_union(owner):
        return by_cases(cx, owner, lambda case: attribute(cx, case, name, node))
    if known_object := followed(owner):
        return known_object.attribute(cx, name)
    if isinstance(owner, Static) and _is_namespace(owner):
        return _constant_attribute(cx, owner, name)
    term = term_of(owner)
    kind, own = term.kind, _class_attribute(term.kind.cls, name)
    if name in kind.fields() and not issubclass(kind.cls, dict):
        field = field_of(term, name)
        return cx.path.hole.narrowed.get(field.code, field)
    if kind.declared and isinstance(own, property):
        return call(cx, Static(own.fget), [owner])
    if kind.name == "enum" and name in ("value", "name"):
        if isinstance(owner, Static):
            return cx.constant(getattr(owner.value, name))
        return by_member(cx, term, name, lambda member: getattr(member, name))
    if name == "maxlen" and kind.limit:
        return cx.env[attribute_key(kind.limit)]
    if name == "__class__":
        return call(cx, Static(type), [owner])
    if kind.name == "record" and own is not None and cx.constant(own).term:
        return named_constant(cx, name, own)
    if not callable(own) or node is None:
        raise Declined(f"the attribute {name} of {kind}")
    key = (cx.frame.number, f"at {node.lineno}:{node.col_offset} the owner")
    assign(cx, key, owner)
    return Method(key, name)


def _constant_attribute(cx: Context, owner: Static, name: str) -> Value:
    live = owner.value
    if _is_regular_expression(live):
        raise Declined("a regular expression")
    if not isinstance(live, types.ModuleType | type | types.FunctionType):
        own = _class_attribute(type(live), name)
        if isinstance(own, property):
            return call(cx, Static(own.fget), [owner])
        if isinstance(live, Instance) or (
            own is None and name not in getattr(live, "__dict__", {})
        ):
            raise Declined(f"the attribute {name} of {describe(owner)}")
    if not hasattr(live, name):
        cx.throw(AttributeError)
    return named_constant(cx, name, getattr(live, name))
