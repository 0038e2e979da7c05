"""`raise`, `assert` and `try`. Which classes each operation can raise is known, so a `try`
becomes a `match` at each operation that raises something it catches."""

import ast
import contextlib
from dataclasses import dataclass

from pytest_leanproof.reprove.translate.assignments import variable_key
from pytest_leanproof.reprove.translate.conditions import branch
from pytest_leanproof.reprove.translate.context import STATEMENTS, Context
from pytest_leanproof.reprove.translate.frames import VALUE, Jump, Path
from pytest_leanproof.reprove.translate.literals import parts_of, static
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.statements import block
from pytest_leanproof.reprove.translate.tree import (
    NOT_PYTHON,
    Hole,
    Let,
    Throw,
    by_name,
    handling,
    holes,
)
from pytest_leanproof.reprove.translate.values import Static, Unusable, Value, describe
from pytest_leanproof.reprove.translate.variables import assign
from pytest_leanproof.reprove.translate.waiting import Lock

Class = type[BaseException]


@dataclass(frozen=True)
class Instance:
    """An exception, of which a model keeps only the class."""

    cls: Class


def exception_class(value: Value) -> Class | None:
    if isinstance(value, Static) and isinstance(value.value, type):
        return value.value if issubclass(value.value, BaseException) else None
    return None


def evaluate_message(cx: Context, node: ast.expr) -> None:
    """A message is dropped, but computing it may itself raise."""
    if not _cannot_raise(node):
        cx.eval(node)


def _cannot_raise(node: ast.expr) -> bool:
    """Formatting of variables, which is let through even where the translator could not do it."""
    match node:
        case ast.Constant() | ast.Name():
            return True
        case ast.Attribute(value=inner) | ast.FormattedValue(value=inner):
            return _cannot_raise(inner)
        case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts):
            return all(map(_cannot_raise, parts))
        case ast.BinOp(left=ast.Constant(value=str()), op=ast.Mod(), right=inner):
            return _cannot_raise(inner)
        case ast.BinOp(op=ast.Add()):
            return _cannot_raise(node.left) and _cannot_raise(node.right)
        case (
            ast.Call(func=ast.Attribute(value=ast.Constant(), attr="format"))
            | ast.Call(func=ast.Name(id="repr" | "str" | "type"))
        ):
            return all(map(_cannot_raise, [*node.args, *(each.value for each in node.keywords)]))
    return False


@STATEMENTS(ast.Raise)
def _raise(cx: Context, node: ast.Raise) -> None:
    if node.exc is None:
        if cx.frame.handling is None:
            raise Declined("a bare raise outside a handler")
        cx.throw(cx.frame.handling)
    value = cx.eval(node.exc)
    if node.cause:
        evaluate_message(cx, node.cause)
    if isinstance(value, Static) and isinstance(value.value, Instance):
        cx.throw(value.value.cls)
    if cls := exception_class(value):
        cx.throw(cls)
    raise Declined(f"raising {describe(value)}")


@STATEMENTS(ast.Assert)
def _assert(cx: Context, node: ast.Assert) -> list[Path]:
    def fail() -> None:
        if node.msg:
            evaluate_message(cx, node.msg)
        cx.throw(AssertionError)

    passing, failing = branch(cx, node.test)
    cx.each(failing, fail)
    return passing


@STATEMENTS(ast.Try)
def _try(cx: Context, node: ast.Try) -> list[Path]:
    if node.finalbody:
        return _with_finally(cx, node)
    root, handlers = cx.path.hole, [(_caught_by(cx, each), each) for each in node.handlers]
    cx.try_depth += 1
    try:
        ends = block(cx, node.body, [cx.path])
    finally:
        cx.try_depth -= 1
    sites = [(hole, hole.node) for hole in holes(root) if isinstance(hole.node, Let | Throw)]
    ends = block(cx, node.orelse, ends)
    for hole, site in sites:
        ends += _intercept(cx, hole, site, handlers)
    return ends


def _with_finally(cx: Context, node: ast.Try) -> list[Path]:
    """The final block runs on every way out: after an exception, a jump, or the normal end."""
    again = ast.copy_location(ast.Raise(None, None), node)
    handler = ast.copy_location(ast.ExceptHandler(None, None, [*node.finalbody, again]), node)
    inner = ast.copy_location(ast.Try(node.body, node.handlers, node.orelse, []), node)
    if any(
        isinstance(each, ast.Return | ast.Break | ast.Continue)
        for part in node.finalbody
        for each in ast.walk(part)
    ):
        raise Declined("a jump out of finally")
    mark = len(cx.frame.exits)
    ends = _try(cx, ast.copy_location(ast.Try([inner], [handler], [], []), node))
    jumps, cx.frame.exits[mark:] = cx.frame.exits[mark:], []
    pending = (cx.frame.number, f"at {node.lineno} the result")
    for jump, path in jumps:
        # In a variable, so that a change to the returned object is seen.
        cx.path = path
        assign(cx, pending, path.env.pop(VALUE, static(None)))
        for end in block(cx, node.finalbody, [cx.path]):
            result = end.env.pop(pending)
            end.env.update({VALUE: result} if jump is Jump.RETURN else {})
            cx.frame.exits.append((jump, end))
    return block(cx, node.finalbody, ends)


@STATEMENTS(ast.With, ast.AsyncWith)
def _with(cx: Context, node: ast.With | ast.AsyncWith) -> list[Path]:
    is_async = isinstance(node, ast.AsyncWith)
    match node.items:
        case [ast.withitem(ast.Attribute() as held, None)]:
            lock = getattr(cx.eval(held), "value", None)
            if isinstance(lock, Lock) and lock.is_async == is_async:
                return _holding(cx, lock, node.body)
        case [ast.withitem(ast.Call(func=function, args=classes, keywords=[]), None)] if (
            not is_async and cx.eval(function) == Static(contextlib.suppress)
        ):
            caught = ast.copy_location(ast.Tuple(classes), node)
            handler = ast.ExceptHandler(caught, None, [ast.copy_location(ast.Pass(), node)])
            return _try(cx, ast.copy_location(ast.Try(node.body, [handler], [], []), node))
    raise Declined("a with statement, other than contextlib.suppress or an object's lock")


def _holding(cx: Context, lock: Lock, body: list[ast.stmt]) -> list[Path]:
    if lock.is_held and not lock.is_reentrant:
        raise Declined("taking a lock that the call already holds, which waits for ever")
    before, lock.is_held = lock.is_held, True
    try:
        return block(cx, body, [cx.path])
    finally:
        lock.is_held = before


def _caught_by(cx: Context, handler: ast.ExceptHandler) -> tuple[Class, ...]:
    if handler.type is None:
        return (BaseException,)
    value = cx.eval(handler.type)
    parts = parts_of(value)
    found = [exception_class(each) for each in ([value] if parts is None else parts)]
    if None in found:
        raise Declined("an except clause whose classes are not constants")
    return tuple(cls for cls in found if cls)


def _intercept(
    cx: Context,
    hole: Hole,
    site: Let | Throw,
    handlers: list[tuple[tuple[Class, ...], ast.ExceptHandler]],
) -> list[Path]:
    """Send what `site` raises to its handlers. Returns the paths on which they end."""
    groups: dict[tuple[ast.ExceptHandler | None, Class | None], list[Class]] = {}
    for cls in by_name(site.raises):
        fitting = (each for caught, each in handlers if issubclass(cls, caught))
        handler = None if cls in NOT_PYTHON else next(fitting, None)
        is_shared = handler and not handler.name and not _raises_again(handler)
        groups.setdefault((handler, None if is_shared else cls), []).append(cls)
    if not any(handler for handler, _ in groups):
        return []
    arms = handling(hole, list(groups.values()))
    ends = []
    for arm, ((handler, _), [cls, *_]) in zip(arms, groups.items(), strict=True):
        arm.node = None if handler else Throw(frozenset({cls}), site.env)
        if handler:
            ends += _handle(cx, Path(arm, dict(site.env)), handler, cls)
    return ends


def _raises_again(handler: ast.ExceptHandler) -> bool:
    return any(isinstance(each, ast.Raise) and each.exc is None for each in ast.walk(handler))


def _handle(cx: Context, path: Path, handler: ast.ExceptHandler, cls: Class) -> list[Path]:
    key = variable_key(cx, handler.name) if handler.name else None
    if key:
        path.env[key] = Static(Instance(cls))
    outer, cx.frame.handling = cx.frame.handling, cls
    try:
        ends = block(cx, handler.body, [path])
    finally:
        cx.frame.handling = outer
    for end in ends if key else ():
        end.env[variable_key(cx, handler.name or "")] = Unusable(
            f"{handler.name} after its handler"
        )
    return ends
