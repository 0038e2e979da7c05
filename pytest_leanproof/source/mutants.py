"""Small wrong edits to a function, each on the lines of the code that it replaces."""

import ast
import copy
import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_leanproof.source.canonical import is_filler
from pytest_leanproof.source.module import Function, Module, Unit

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.FloorDiv,),
    ast.FloorDiv: (ast.Mod, ast.Mult),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_PAIRS = (
    *(("min", "max"), ("any", "all"), ("startswith", "endswith"), ("lower", "upper")),
    *(("lstrip", "rstrip"), ("find", "rfind"), ("split", "rsplit"), ("partition", "rpartition")),
)
_OPPOSITES = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, "strip": "lstrip", "sorted": "list"}


@dataclass(frozen=True)
class Mutant:
    """`text` is the whole file."""

    path: Path
    line: int
    text: str

    def diff(self, module: Module) -> str:
        lines = difflib.unified_diff(module.text.split("\n"), self.text.split("\n"), n=0)
        return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def mutants_of(units: Iterable[Unit]) -> list[Mutant]:
    found = [
        Mutant(unit.module.path, node.lineno, _spliced(unit.module.text, node, replacement))
        for unit in units
        for function in unit.nodes
        if isinstance(function, Function)
        for node in _changeable(function.body)
        for replacement in _replacements(node)
    ]
    return sorted(dict.fromkeys(found), key=lambda each: (each.path, each.line))


def _changeable(nodes: Iterable[ast.AST]) -> Iterator[ast.stmt | ast.expr]:
    """Not annotations, assertions, or the message of an exception: no outcome shows them."""
    for node in nodes:
        if is_filler(node) or isinstance(node, ast.Assert | ast.pattern | ast.arguments):
            continue
        if isinstance(node, ast.stmt | ast.expr):
            yield node
        if not isinstance(node, ast.Raise | ast.JoinedStr):
            typing = (getattr(node, "annotation", None), getattr(node, "returns", None))
            yield from _changeable(c for c in ast.iter_child_nodes(node) if c not in typing)


def _changed(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=operators):
            for at, operator in enumerate(operators):
                for other in _OPERATORS[type(operator)]:
                    yield _changed(node, ops=[*operators[:at], other(), *operators[at + 1 :]])
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_changed(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=str(value)):
            yield ast.Constant(value[:-1] if value else "x")
        case ast.Call(func=ast.Name(id=name) as function) if name in _OPPOSITES:
            yield _changed(node, func=_changed(function, id=_OPPOSITES[name]))
        case ast.Call(func=ast.Attribute(attr=name) as method) if name in _OPPOSITES:
            yield _changed(node, func=_changed(method, attr=_OPPOSITES[name]))
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
        case ast.Raise() | ast.Delete() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
    if isinstance(node, ast.BoolOp):
        yield from node.values
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("min", "max", "abs"):
        yield from (each for each in node.args if not isinstance(each, ast.Starred))


def _spliced(text: str, node: ast.stmt | ast.expr, replacement: ast.AST) -> str:
    lines = text.encode().split(b"\n")  # columns count bytes
    first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
    new, padding = ast.unparse(replacement), "\n" * (last - first)
    head, tail = lines[first][: node.col_offset], lines[last][node.end_col_offset :]

    def joined(middle: str) -> str:
        return b"\n".join(
            [*lines[:first], head + middle.encode() + tail, *lines[last + 1 :]]
        ).decode()

    if isinstance(node, ast.stmt):
        return joined(new + padding)
    safe = joined(f"({new}{padding})")
    try:  # the parentheses are left out where they change nothing
        same = not padding and ast.dump(ast.parse(joined(new))) == ast.dump(ast.parse(safe))
    except SyntaxError:
        same = False
    return joined(new) if same else safe
