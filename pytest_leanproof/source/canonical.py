"""Code as text that ignores layout, comments and docstrings, on every supported Python."""

import ast
import itertools
from collections.abc import Callable, Iterable

_IRRELEVANT = {"ctx", "kind", "type_comment", "simple", "is_lazy"}


def is_filler(node: object) -> bool:
    """A docstring, `...` or `pass`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return True
    return isinstance(node, ast.Pass)


def canonical(nodes: Iterable[ast.AST], omit: Callable[[ast.AST], bool] = lambda _: False) -> str:
    """Unlike `ast.dump`, this leaves out empty fields, which new Pythons keep adding."""
    words: list[str] = []
    pending: list[object] = [list(nodes)]
    while pending:  # not recursive: a long sum is a deep tree
        item = pending.pop()
        if isinstance(item, str):
            words.append(item)
        elif isinstance(item, list):
            kept = [
                each
                for each in item
                if not (isinstance(each, ast.AST) and (is_filler(each) or omit(each)))
            ]
            pending += ["]", *reversed(kept), "["] if kept else []
            if not kept and words and words[-1].endswith("="):
                words.pop()
        elif isinstance(item, ast.Constant):
            words.append(hex(item.value) if type(item.value) is int else ascii(item.value))
        elif isinstance(item, ast.AST):
            pending += [")", *reversed(_fields(item)), f"{type(item).__name__}("]
        else:
            words.append(repr(item))
    return " ".join(words)


def _fields(node: ast.AST) -> list[object]:
    if isinstance(node, ast.JoinedStr):
        return [_merged(node.values)]
    named = sorted(ast.iter_fields(node), key=lambda field: field[0])
    kept = ((name, value) for name, value in named if name not in _IRRELEVANT and value is not None)
    return [part for name, value in kept for part in (f"{name}=", value)]


def _merged(pieces: list[ast.expr]) -> list[ast.expr]:
    """Python 3.12 cuts the text of an f-string in other places than 3.11."""
    merged: list[ast.expr] = []
    for is_text, run in itertools.groupby(pieces, lambda piece: isinstance(piece, ast.Constant)):
        if not is_text:
            merged.extend(run)
        elif text := "".join(str(piece.value) for piece in run if isinstance(piece, ast.Constant)):
            merged.append(ast.Constant(text))
    return merged
