"""Functions that call themselves become definitions by recursion on fuel."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.definitions import ITSELF
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.functions import (
    Arguments,
    Callee,
    call_once,
    result_type,
    run_body,
    signed,
)
from pytest_leanproof.reprove.translate.kinds import Kind
from pytest_leanproof.reprove.translate.literals import coerce, is_data, kind_of, term_of
from pytest_leanproof.reprove.translate.measures import shrinking_parameter
from pytest_leanproof.reprove.translate.merging import Merged
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import CONSTANT, NEW, UNTRACKED, Sharing, combined
from pytest_leanproof.reprove.translate.sources import is_generator
from pytest_leanproof.reprove.translate.text import after, free_tokens, scoped
from pytest_leanproof.reprove.translate.tree import Done, OutOfFuel, raised_by, render
from pytest_leanproof.reprove.translate.values import Raised, Term, Value, sharing_of

_MAX_PASSES = 8
_MAX_DEPTH = 40
_FUEL = Kind("fuel")


@dataclass
class Summary:
    """What is known so far of a recursive function. It grows until a pass adds nothing."""

    parameters: dict[str, Kind]
    result: Kind = kinds.NEVER
    raises: Raised = frozenset({OutOfFuel})
    sharing: Sharing = NEW


@dataclass(eq=False)
class Activation:
    callee: Callee
    arguments: Arguments
    summary: Summary | None = None
    itself: str = ""  # the code that calls it with less fuel
    wider: dict[str, Kind] = field(default_factory=dict)


class CallsItself(Exception):
    """Unwinds to the first call, which then starts again as a recursion."""

    def __init__(self, activation: Activation) -> None:
        self.activation = activation


@contextlib.contextmanager
def active(cx: Context, activation: Activation) -> Iterator[None]:
    if len(cx.calls) > _MAX_DEPTH:
        raise Declined("calls nested this deeply")
    cx.calls.append(activation)
    try:
        yield
    finally:
        cx.calls.pop()


def call_function(cx: Context, callee: Callee, arguments: Arguments) -> Value:
    for outer in cx.calls:
        if outer.callee.node is callee.node and outer.callee.function is callee.function:
            if outer.summary is None:
                raise CallsItself(outer)
            return _call_again(cx, outer, outer.summary, arguments)
    activation, hole, env = Activation(callee, arguments), cx.path.hole, dict(cx.env)
    try:
        with active(cx, activation):
            return call_once(cx, callee, arguments)
    except CallsItself as found:
        if found.activation is not activation:
            raise
    hole.node, cx.path = None, Path(hole, env)
    return call_recursive(cx, callee, arguments)


def _call_again(cx: Context, outer: Activation, summary: Summary, arguments: Arguments) -> Value:
    for name, value in arguments.items():
        if name in summary.parameters:
            outer.wider[name] = kinds.common([outer.wider[name], kind_of(value)], "arguments")
        elif value != outer.arguments[name]:
            raise Declined(f"a recursion that passes another function as {name}")
    return _called(cx, outer.itself, outer.wider, summary, arguments)


def _called(
    cx: Context, head: str, parameters: dict[str, Kind], summary: Summary, arguments: Arguments
) -> Term:
    given = [coerce(arguments[name], kind).argument for name, kind in parameters.items()]
    result = cx.bind(" ".join([head, *given]), summary.result, *summary.raises)
    passed = combined(map(sharing_of, arguments.values())).marks | {UNTRACKED}
    own = summary.sharing.own | passed if summary.sharing.own else frozenset()
    return result.shared(Sharing(own, summary.sharing.inner | passed))


def call_recursive(cx: Context, callee: Callee, arguments: Arguments) -> Value:
    if is_generator(callee.node) or cx.self_contained:
        raise Declined(
            "a recursive generator" if is_generator(callee.node) else "recursion in a claim"
        )
    summary = Summary({name: kind_of(each) for name, each in arguments.items() if is_data(each)})
    for _ in range(_MAX_PASSES):
        wider, head = _one_pass(cx, callee, arguments, summary)
        if wider == summary:
            fuel = f"(Py.depth {_measure(callee, arguments)})"
            return _called(cx, f"{head} {fuel}", summary.parameters, summary, arguments)
        summary = wider
    raise Declined("a recursion in which a type keeps growing")


def _one_pass(
    cx: Context, callee: Callee, arguments: Arguments, summary: Summary
) -> tuple[Summary, str]:
    """Translate the body, assuming `summary` of the inner calls."""
    since, base = next(cx.serial), dict(cx.env)
    itself, fuel, less = (
        cx.names.new("itself", None),
        *(cx.names.new("fuel", _FUEL) for _ in range(2)),
    )
    # The caller's objects may not change, so the parameters count as constants.
    variables = {
        name: cx.variable(name, kind).shared(CONSTANT) for name, kind in summary.parameters.items()
    }
    activation = Activation(
        callee, arguments, summary, f"{itself} {less}", dict(summary.parameters)
    )
    with cx.aside() as tree, active(cx, activation):
        ends = run_body(cx, callee, {**arguments, **variables})
    results = [term_of(path.env.pop(VALUE)) for path in ends]
    state = Merged(cx, base, [path.env for path in ends]).env
    if any(state[key] != base.get(key) for key in state):
        raise Declined("a recursion that changes variables outside it")
    kind = kinds.common([summary.result, *(each.kind for each in results)], "results")
    shared = combined(each.sharing for each in results)
    older = Sharing(
        *(frozenset(mark for mark in marks if mark[0] < since) for marks in shared.roles)
    )
    wider = Summary(
        activation.wider, kind, summary.raises | raised_by(tree), summary.sharing | older
    )
    if wider != summary:
        return wider, ""
    for path, result in zip(ends, results, strict=True):
        path.hole.node = Done(coerce(result, kind))
    step = scoped([less], render(tree, as_result=True))
    body = f"match {fuel} with\n| 0 => .error .outOfFuel\n{after(f'| {less} + 1 =>', step)}"
    own = [fuel, *(each.code for each in variables.values())]
    captured = [token for token in free_tokens(body) if token not in (itself, *own)]
    if any(cx.names.bindings[token].kind is None for token in captured):
        raise Declined("recursions within each other")
    body = body.replace(itself, " ".join([ITSELF, *captured]))
    text = signed(cx, [*captured, *own], {}, result_type(kind, True), body)
    return wider, " ".join([cx.definitions.add(callee.name, text), *captured])


def _measure(callee: Callee, arguments: Arguments) -> str:
    calls = [
        each
        for each in ast.walk(callee.node)
        if isinstance(each, ast.Call) and ast.unparse(each.func) == callee.name
    ]
    name = shrinking_parameter(callee.node, calls) if calls else None
    if name is None or not is_data(arguments[name]):
        return "0"
    term = term_of(arguments[name])
    function = {"int": "Py.abs", "str": "Py.len", "list": "Py.len", "bytes": "Py.len"}.get(
        term.kind.name
    )
    return f"({function} {term.typed})" if function else "0"
