"""A function as a Lean model."""

import contextlib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar

from pytest_leanproof.differential.signature import Parameter, Signature
from pytest_leanproof.differential.types.records import Declared
from pytest_leanproof.differential.worker import awaiting
from pytest_leanproof.reprove.translate.calls import call
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.definitions import Definition
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.functions import Spread, bind_arguments, callee_of, run_body
from pytest_leanproof.reprove.translate.kinds import kind_of_type
from pytest_leanproof.reprove.translate.literals import coerce, record_term, term_of
from pytest_leanproof.reprove.translate.loops import Loop
from pytest_leanproof.reprove.translate.merging import giving
from pytest_leanproof.reprove.translate.recursion import Activation, CallsItself, active
from pytest_leanproof.reprove.translate.refusal import Declined, ReadUnbound, Refusal
from pytest_leanproof.reprove.translate.results import conform
from pytest_leanproof.reprove.translate.text import after, scoped
from pytest_leanproof.reprove.translate.tree import Done, render
from pytest_leanproof.reprove.translate.values import Static, Value
from pytest_leanproof.reprove.translate.variables import read, stored
from pytest_leanproof.reprove.translate.waiting import awaited

T = TypeVar("T")
FAULT = "this, through a bug of pytest-leanproof"


@dataclass(frozen=True)
class Model:
    """`changed` names the parameters that the function changes, as `Signature.changing` wants."""

    text: str  # the definition of `model`
    helpers: Sequence[Definition]
    types: Sequence[Declared]  # that it needs beyond those of the signature
    changed: tuple[str, ...]
    loops: Sequence[Loop]


@contextlib.contextmanager
def refusing(function: Callable[..., Any]) -> Iterator[None]:
    """Give a place to a refusal that arises outside any statement."""
    try:
        yield
    except Exception as error:
        # The agent, or a person, can still write the model, so no fault here may end the run.
        what = (
            "code nested this deeply"
            if isinstance(error, RecursionError)
            else f"{FAULT}: {error!r}"
        )
        declined = error if isinstance(error, Declined) else Declined(what)
        code = getattr(inspect.unwrap(function), "__code__", None)
        place = (code.co_filename, code.co_firstlineno) if code else ("?", 0)
        declined.refusal = declined.refusal or Refusal(declined.construct, *place)
        raise declined from error.__cause__ if declined is error else error


def translate_function(function: Callable[..., Any], signature: Signature) -> Model:
    """Raises Declined, with its `refusal` set."""
    if getattr(function, "__globals__", None) is vars(awaiting):
        function = vars(function)["__wrapped__"]

    def attempt(inline: bool, perhaps_unbound: frozenset[str]) -> Model:
        cx = Context(signature.changing(()).declared())
        cx.perhaps_unbound = perhaps_unbound
        return _translate(cx, function, signature, inline=inline)

    with refusing(function):
        return with_restarts(attempt)


def with_restarts(attempt: Callable[[bool, frozenset[str]], T]) -> T:
    """Start again, for a function that calls itself or reads a variable that may be unbound."""
    inline, perhaps_unbound = True, frozenset[str]()
    while True:
        try:
            return attempt(inline, perhaps_unbound)
        except CallsItself:
            inline = False
        except ReadUnbound as read:
            if read.name in perhaps_unbound:
                raise
            perhaps_unbound |= {read.name}


def passed(
    parameters: Sequence[Parameter], values: Sequence[Value]
) -> tuple[list[Value], dict[str, Value]]:
    """Arguments in the way that Python accepts them."""
    pairs = [
        (each, Static(Spread(term_of(value))) if each.variadic else value)
        for each, value in zip(parameters, values, strict=True)
    ]
    named = {each.name: value for each, value in pairs if each.keyword_only}
    return [value for each, value in pairs if not each.keyword_only], named


def _translate(
    cx: Context, function: Callable[..., Any], signature: Signature, *, inline: bool
) -> Model:
    root, parameters = cx.path.hole, signature.parameters
    variables = [
        cx.variable(each.name, kind_of_type(each.type), temporary=True) for each in parameters
    ]
    given = [
        stored(cx, each.name, variable)
        for each, variable in zip(parameters, variables, strict=True)
    ]
    # The caller's view of the arguments shows which of them the function changes.
    keys = {each.name: (0, f"the argument {each.name}") for each in parameters}
    cx.env.update(zip(keys.values(), given, strict=True))
    ends = run(cx, function, *passed(parameters, given), inline=inline)
    before = dict(zip(keys, given, strict=True))
    changed = tuple(
        name for name in keys if any(end.env[keys[name]] != before[name] for end in ends)
    )
    result = kind_of_type(signature.changing(changed).result())

    def finish() -> list[Path]:
        value: Value = conform(cx, cx.env[VALUE], signature.returns)
        if changed:
            value = record_term(result, [value, *(read(cx, keys[name]) for name in changed)])
        cx.path.hole.node = Done(coerce(value, result))
        return []

    cx.each(ends, finish)
    tokens = [variable.code for variable in variables]
    body = scoped(tokens, render(root, as_result=True))
    head = f"def model : Sig := fun {' '.join(tokens)} =>" if tokens else "def model : Sig :="
    helpers, text = cx.definitions.finish(cx.names.resolve(after(head, body)))
    return Model(text, helpers, cx.definitions.own_types, changed, list(cx.log.loops.values()))


def run(
    cx: Context,
    function: Callable[..., Any],
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
    *,
    inline: bool,
) -> list[Path]:
    """The paths on which the call returns, each with its result in `VALUE`."""
    # A plain wrapper around a coroutine function returns a coroutine, which is then awaited.
    is_async = inspect.iscoroutinefunction(inspect.unwrap(function))
    is_direct = is_async <= inspect.iscoroutinefunction(function)
    if inline and is_direct and isinstance(function, FunctionType):
        callee = callee_of(cx, function)
        bound = bind_arguments(callee, arguments, keywords)
        with active(cx, Activation(callee, bound)):
            return run_body(cx, callee, bound)

    def result() -> Value:
        found = call(cx, Static(function), arguments, keywords)
        return awaited(found) if is_async else found

    return cx.each([cx.path], giving(cx, result))
