"""Blocks, `if`, and the simple statements."""

import ast
import importlib
import sys
from collections.abc import Sequence

from pytest_leanproof.reprove.translate.assignments import variable_key
from pytest_leanproof.reprove.translate.conditions import branch
from pytest_leanproof.reprove.translate.context import MUTATORS, STATEMENTS, Context
from pytest_leanproof.reprove.translate.frames import VALUE, YIELDED, Jump, Path
from pytest_leanproof.reprove.translate.literals import static
from pytest_leanproof.reprove.translate.merging import Merged, gather, merge_at, raises_late
from pytest_leanproof.reprove.translate.places import Variable
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Env
from pytest_leanproof.reprove.translate.variables import named_constant

_MAX_PATHS = 64


def block(cx: Context, statements: Sequence[ast.stmt], paths: list[Path]) -> list[Path]:
    """The paths that reach the end of the statements."""
    for at, statement in enumerate(statements):
        found = []
        for path in paths:
            cx.path, start, mark = path, Path(path.hole, dict(path.env)), len(cx.frame.exits)
            ends = cx.execute(statement)
            found += _rejoined(cx, start, ends, mark, statements[at + 1 :])
        if len(found) > _MAX_PATHS:
            with cx.located(statement):
                raise Declined("code with this many paths")
        paths = found
    return paths


def _rejoined(
    cx: Context, start: Path, ends: list[Path], mark: int, rest: Sequence[ast.stmt]
) -> list[Path]:
    """One path in place of `ends`, unless it is better to translate `rest` on each of them."""
    if len(ends) < 2 or not rest:
        return ends
    merged = merge_at(cx, start.env, (path.env for path in ends), rest[0].lineno)
    is_brief = len(rest) == 1 and sum(1 for _ in ast.walk(rest[0])) < 16
    is_late = raises_late(start.env, start.hole)
    if merged.lost_precision or is_late or (cx.frame.exits[mark:] and is_brief):
        return ends
    leaving = leaving_groups(cx, start.env, mark, *Jump)
    first, *others = gather(cx, start, [(merged, ends), *leaving.values()])
    cx.frame.exits += zip(leaving, others, strict=True)
    return [first]


def leaving_groups(
    cx: Context, base: Env, mark: int, *jumps: Jump, line: int | None = None
) -> dict[Jump, tuple[Merged, list[Path]]]:
    """Take the paths that have jumped since `mark`, merged by where they go.

    Those that break go on at `line`, if it is known.
    """
    groups = {}
    for jump in jumps:
        if paths := cx.frame.take_exits(mark, jump):
            onward = sys.maxsize if jump is Jump.RETURN else line or 0
            groups[jump] = (merge_at(cx, base, (path.env for path in paths), onward), paths)
    return groups


def leave(cx: Context, jump: Jump) -> list[Path]:
    cx.frame.exits.append((jump, cx.path))
    return []


@STATEMENTS(ast.If)
def _if(cx: Context, node: ast.If) -> list[Path]:
    passing, failing = branch(cx, node.test)
    return block(cx, node.body, passing) + block(cx, node.orelse, failing)


@STATEMENTS(ast.Return)
def _return(cx: Context, node: ast.Return) -> list[Path]:
    value = cx.eval(node.value) if node.value else static(None)
    cx.env[VALUE] = value
    return leave(cx, Jump.RETURN)


@STATEMENTS(ast.Break, ast.Continue)
def _jump(cx: Context, node: ast.Break | ast.Continue) -> list[Path]:
    return leave(cx, Jump.BREAK if isinstance(node, ast.Break) else Jump.CONTINUE)


@STATEMENTS(ast.Pass, ast.Nonlocal)
def _nothing(cx: Context, node: ast.stmt) -> None:
    """`Frame.key` already finds a nonlocal variable in the enclosing frame."""


@STATEMENTS(ast.Expr)
def _expression(cx: Context, node: ast.Expr) -> None:
    yielded = Variable((cx.frame.number, YIELDED))
    match node.value:
        case ast.Yield(value=value):
            MUTATORS["list", "append"](cx, yielded, cx.eval(value) if value else static(None))
        case ast.YieldFrom(value=value):
            MUTATORS["list", "extend"](cx, yielded, cx.eval(value))
        case value:
            cx.eval(value)


@STATEMENTS(ast.Import, ast.ImportFrom)
def _import(cx: Context, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        try:
            if isinstance(node, ast.Import):
                module = importlib.import_module(alias.name)
                found: object = module if alias.asname else importlib.import_module(name)
            else:
                package = cx.frame.function.__globals__.get("__package__")
                source = importlib.import_module("." * node.level + (node.module or ""), package)
                found = getattr(source, alias.name)
        except (ImportError, AttributeError) as error:
            raise Declined(f"an import that fails: {error}") from error
        cx.env[variable_key(cx, name)] = named_constant(cx, name, found)
