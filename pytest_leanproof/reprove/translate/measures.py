"""Guesses at what a loop or a recursion lowers. A wrong guess costs a proof, not faithfulness."""

import ast
import contextlib
from collections.abc import Iterator

from pytest_leanproof.reprove.translate.context import Context, Ended
from pytest_leanproof.reprove.translate.kinds import INT
from pytest_leanproof.reprove.translate.merging import Merged
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sources import FunctionNode, parameters
from pytest_leanproof.reprove.translate.values import Term

_SHRINKING = (ast.Sub, ast.FloorDiv, ast.RShift)


def loop_measure(cx: Context, node: ast.While, head: Merged) -> str:
    """Lean code for an `Int`, over the loop's state."""
    is_endless = isinstance(node.test, ast.Constant)
    exits = [each.test for each in node.body if isinstance(each, ast.If)] if is_endless else []
    guesses = [
        *_distances(node.test),
        *(guess for test in exits for guess in _distances(_negated(test))),
    ]
    for guess in guesses:
        with cx.aside() as tree, contextlib.suppress(Declined, Ended):
            cx.path.env = dict(head.env)
            found = cx.eval(_parsed(guess, node))
            code = found.code if isinstance(found, Term) and found.kind == INT else ""
            if tree.node is None and any(slot.variable.code in code for slot in head.slots):
                return code
    return "0"


def _parsed(text: str, place: ast.AST) -> ast.expr:
    tree = ast.parse(text, mode="eval").body
    for each in ast.walk(tree):
        ast.copy_location(each, place)
    return tree


def _negated(test: ast.expr) -> ast.expr:
    opposites: dict[type, ast.cmpop] = {
        ast.Lt: ast.GtE(),
        ast.LtE: ast.Gt(),
        ast.Gt: ast.LtE(),
        ast.GtE: ast.Lt(),
        ast.Eq: ast.NotEq(),
    }
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return inner
        case ast.Compare(ops=[op]) if type(op) in opposites:
            return ast.Compare(test.left, [opposites[type(op)]], test.comparators)
    return ast.Constant(None)


def _distances(test: ast.expr) -> Iterator[str]:
    """Python expressions that are positive while the test holds."""
    match test:
        case ast.BoolOp(op=ast.And(), values=parts):
            for part in parts:
                yield from _distances(part)
        case ast.Compare(left=left, ops=[op, *_], comparators=[right, *_]):
            a, b = f"({ast.unparse(left)})", f"({ast.unparse(right)})"
            if isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                gap = f"{b} - {a}" if isinstance(op, ast.Lt | ast.LtE) else f"{a} - {b}"
                yield gap.removesuffix(" - (0)") + " + 1" * isinstance(op, ast.LtE | ast.GtE)
            elif isinstance(op, ast.NotEq):
                yield f"abs({f'{a} - {b}'.removesuffix(' - (0)')})"
            elif isinstance(op, ast.In):
                yield f"len({b})"
            elif isinstance(left, ast.BinOp):
                yield from _distances(left.left)
        case ast.Call(func=ast.Attribute(value=subject)):
            yield f"len({ast.unparse(subject)})"
        case ast.Name() | ast.Attribute():
            yield from (f"{size}({ast.unparse(test)})" for size in ("len", "abs"))


def shrinking_parameter(node: FunctionNode, calls: list[ast.Call]) -> str | None:
    """A parameter that every recursive call passes on smaller."""
    names = [each.arg for each in parameters(node)]

    def shrinks(name: str, call: ast.Call) -> bool:
        given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
        match given.get(name):
            case ast.BinOp(left=ast.Name(id=left), op=op) if left == name and isinstance(
                op, _SHRINKING
            ):
                return True
            case ast.BinOp(op=ast.Mod(), right=ast.Name(id=smaller)):
                return smaller == name
            case ast.Subscript(value=ast.Name(id=whole), slice=ast.Slice()):
                return whole == name
        return False

    return next((name for name in names if all(shrinks(name, call) for call in calls)), None)
