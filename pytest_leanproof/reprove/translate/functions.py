"""Calls of Python functions. Each is translated for the types and constants of its call."""

from __future__ import annotations

import ast
import inspect
from collections import abc
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.assignments import variable_key
from pytest_leanproof.reprove.translate.comprehensions import NOTHING
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, STATEMENTS, Context, Ended
from pytest_leanproof.reprove.translate.frames import VALUE, YIELDED, Frame, Jump, Path
from pytest_leanproof.reprove.translate.literals import static, term_of
from pytest_leanproof.reprove.translate.merging import (
    Choice,
    Merged,
    choose,
    late_raises,
    raise_late,
    resume,
)
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import Mark, Sharing
from pytest_leanproof.reprove.translate.sources import (
    FunctionNode,
    Source,
    body_of,
    find_source,
    is_generator,
    last_reads,
    local_names,
    parameters,
)
from pytest_leanproof.reprove.translate.statements import block
from pytest_leanproof.reprove.translate.text import after, free_tokens, indent, is_token, scoped
from pytest_leanproof.reprove.translate.tree import Hole, Throw, raised_by, render
from pytest_leanproof.reprove.translate.values import (
    Closure,
    Env,
    Items,
    Lazy,
    Raised,
    Static,
    Term,
    Value,
    leaves,
)
from pytest_leanproof.reprove.translate.variables import disowned, read, stored

Arguments = dict[str, Value]


@dataclass(frozen=True)
class Callee:
    """`function` gives the globals: for a closure, it is the live function around it."""

    node: FunctionNode
    function: FunctionType
    source: Source
    defaults: Mapping[str, Value]
    parent: Frame | None = None

    @property
    def name(self) -> str:
        return self.node.name if isinstance(self.node, ast.FunctionDef) else "lambda"


@dataclass(frozen=True)
class Spread:
    """`*items` of unknown number, which only a parameter `*args` can take."""

    items: Term


def callee_of(cx: Context, function: FunctionType | Closure) -> Callee:
    if isinstance(function, Closure):
        frame = function.frame
        return Callee(function.node, frame.function, frame.source, function.defaults, frame)
    if inspect.isasyncgenfunction(function):
        raise Declined(f"{function.__qualname__}, an async generator")
    source, node = find_source(function)
    positional = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    return Callee(
        node, function, source, {name: cx.constant(each) for name, each in defaults.items()}
    )


@EXPRESSIONS(ast.Lambda)
def _closure(cx: Context, node: FunctionNode) -> Value:
    positional = [*node.args.posonlyargs, *node.args.args]
    pairs = [
        *zip(
            positional[len(positional) - len(node.args.defaults) :], node.args.defaults, strict=True
        ),
        *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
    ]
    defaults = {each.arg: cx.eval(default) for each, default in pairs if default}
    if any(
        isinstance(each, Term | Items) and term_of(each).kind.is_mutable
        for each in defaults.values()
    ):
        raise Declined("aliased mutation: a mutable default, which calls share")
    return Closure(node, cx.frame, defaults)


@STATEMENTS(ast.FunctionDef)
def _definition(cx: Context, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Declined("a decorator on a nested function")
    closure = _closure(cx, node)
    cx.env[variable_key(cx, node.name)] = closure


def bind_arguments(
    callee: Callee, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Arguments:
    given = callee.node.args
    positional = [each.arg for each in (*given.posonlyargs, *given.args)]
    bound = dict(zip(positional, arguments, strict=False))
    nameable = {each.arg for each in (*given.args, *given.kwonlyargs)}
    named = {name: value for name, value in keywords.items() if name in nameable}
    extra = {name: value for name, value in keywords.items() if name not in nameable}
    fits = not bound.keys() & named.keys()
    if given.vararg:
        rest = arguments[len(positional) :]
        spread = rest[0].value if len(rest) == 1 and isinstance(rest[0], Static) else None
        bound[given.vararg.arg] = spread.items if isinstance(spread, Spread) else Items(tuple(rest))
    if any(
        isinstance(leaf, Static) and isinstance(leaf.value, Spread)
        for each in bound.values()
        for leaf in leaves(each)
    ):
        raise Declined("*arguments of unknown number")
    if given.kwarg:
        bound[given.kwarg.arg] = Items(tuple(extra.values()), tuple(extra))
    bound = {**callee.defaults, **bound, **named}
    names = [each.arg for each in parameters(callee.node)]
    too_many = (extra and not given.kwarg) or (arguments[len(positional) :] and not given.vararg)
    if too_many or not fits or not bound.keys() >= set(names):
        raise Declined(f"a call of {callee.name} whose arguments do not fit its parameters")
    return {name: bound[name] for name in names}


def open_frame(cx: Context, callee: Callee, arguments: Arguments) -> Frame:
    node = callee.node
    reads = last_reads(node) if isinstance(node, ast.FunctionDef) else None
    frame = Frame(
        next(cx.serial), callee.function, callee.source, local_names(node), reads, callee.parent
    )
    frame.node = node
    cx.env.update({(frame.number, name): value for name, value in arguments.items()})
    return frame


def run_body(cx: Context, callee: Callee, arguments: Arguments) -> list[Path]:
    """The paths on which the function returns, each with its result in `VALUE`."""
    frame, yields = open_frame(cx, callee, arguments), is_generator(callee.node)
    yielded = (frame.number, YIELDED)
    if yields:
        cx.env[yielded] = stored(cx, "yielded", NOTHING)

    def finish() -> None:
        if yields:
            items = term_of(read(cx, yielded))
            kind = kinds.list_of(items.kind.item, abc.Iterator)
            cx.env[VALUE] = items.retyped(kind).shared(Sharing(inner=items.sharing.inner))
        cx.env.setdefault(VALUE, static(None))
        cx.forget(frame)

    depth, cx.try_depth = cx.try_depth, 0 if yields else cx.try_depth
    with cx.inside(frame), cx.located(callee.node):
        ends = block(cx, body_of(callee.node), [cx.path])
        ends = cx.each([*frame.take_exits(0, Jump.RETURN), *ends], finish)
    cx.try_depth = depth
    return ends


def call_once(cx: Context, callee: Callee, arguments: Arguments) -> Value:
    """A call of a function that does not call itself."""
    since, reads = next(cx.serial), len(cx.log.reads)
    arguments = {name: stored(cx, name, value, rename=False) for name, value in arguments.items()}
    if isinstance(callee.node, ast.Lambda) or (cx.self_contained and _is_formula(callee.node)):
        return disowned(cx, choose(cx, lambda: run_body(cx, callee, arguments)), since)
    arguments = {name: _as_variable(cx, name, value) for name, value in arguments.items()}
    base = dict(cx.env)
    with cx.aside() as tree:
        ends = run_body(cx, callee, arguments)
    yields = is_generator(callee.node)
    names = {value.code: name for name, value in arguments.items() if isinstance(value, Term)}
    if late := late_raises(cx, base, tree):
        if yields:
            raise Declined("a generator that changes its object")
        returning = [(Merged(cx, base, [path.env for path in ends]), ends)] * bool(ends)
        choice = Choice([*returning, *late.values()])
        code = _hoisted(cx, callee.name, tree, choice.kind, names)
        if not (paths := raise_late(resume(cx, code, choice.kind, tree, choice.arms()), late)):
            raise Ended
        [cx.path] = paths
        return disowned(cx, cx.env.pop(VALUE), since)
    if isinstance(tree.node, Throw) and not yields:
        cx.throw(*tree.node.raises)
    merged, raises = Merged(cx, base, [path.env for path in ends]), raised_by(tree)
    merged.close(ends)
    kind = merged.kind if ends else kinds.list_of(kinds.NEVER) if yields else kinds.NEVER
    code = _hoisted(cx, callee.name, tree, kind, names)
    if yields:
        watched = frozenset().union(*cx.log.reads[reads:])
        return disowned(cx, _generator(merged, base, code, raises, watched), since)
    if not ends:
        cx.bind(code, kind, *raises)
    [cx.path] = resume(cx, code, kind, tree, [(merged.pattern, merged)])
    return disowned(cx, cx.env.pop(VALUE), since)


def _is_formula(node: ast.FunctionDef) -> bool:
    return isinstance(node.body[-1], ast.Return) and len(node.body) == 1 + bool(
        ast.get_docstring(node)
    )


def _as_variable(cx: Context, name: str, value: Value) -> Value:
    return cx.let(name, value) if isinstance(value, Term) and not is_token(value.code) else value


def _generator(
    merged: Merged, base: Env, code: str, raises: Raised, watched: frozenset[Mark]
) -> Value:
    if any(merged.env[key] != base.get(key) for key in merged.env if key != VALUE):
        raise Declined("a generator that changes its arguments or reads an iterator of its caller")
    if StopIteration in raises:
        raise Declined("a generator in which StopIteration can escape")
    items = term_of(merged.env.get(VALUE, NOTHING))
    kind, sharing = (
        kinds.list_of(items.kind.item, abc.Iterator),
        items.sharing | Sharing(watched=watched),
    )
    return Lazy(code, kind, raises, sharing) if raises else Term(code, kind, sharing=sharing)


def result_type(kind: kinds.Kind, raises: object) -> str:
    return f"Py.Result {kind.lean_atom()}" if raises else kind.lean()


def _hoisted(cx: Context, name: str, tree: Hole, kind: kinds.Kind, names: Mapping[str, str]) -> str:
    """Code that runs the tree: a call of a new definition, whose parameters are what it reads."""
    raises = raised_by(tree)
    body, type_ = render(tree, as_result=bool(raises)), result_type(kind, raises)
    free = free_tokens(body)
    if is_token(body):
        return body
    if cx.self_contained or any(cx.names.bindings[token].kind is None for token in free):
        return f"(\n{indent(body)} : {type_})" if "\n" in body else f"({body} : {type_})"
    free.sort(key=lambda token: list(names).index(token) if token in names else -1)
    return " ".join([cx.definitions.add(name, signed(cx, free, names, type_, body)), *free])


def signed(
    cx: Context, tokens: Sequence[str], names: Mapping[str, str], type_: str, body: str
) -> str:
    """What follows the name in a `def` with these parameters."""
    binders, own = "", []
    for token in tokens:
        binding = cx.names.bindings[token]
        assert binding.kind is not None
        own.append(cx.names.new(names.get(token, binding.name), binding.kind))
        body = body.replace(token, own[-1])
        binders += f" ({own[-1]} : {binding.kind.lean()})"
    return after(f"{binders} : {type_} :=", scoped(own, body))
