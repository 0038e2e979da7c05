"""Turns an agent's fixed.py into a patch, if it changes nothing but the bodies of functions."""

import ast
import builtins
import difflib
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_leanproof.reprove.agent.scratch import Refused
from pytest_leanproof.source.module import Module, Unit, bound_names, dotted_parts, parse
from pytest_leanproof.source.project import Project

FIXED = "fixed.py"
# The patch is run, and the agent has no shell. So it gets no means that the source lacks.
_PURE_NAMES = {
    *("abs", "all", "any", "bool", "bytes", "chr", "dict", "divmod", "enumerate", "filter"),
    *("float", "frozenset", "int", "isinstance", "len", "list", "map", "max", "min", "next", "ord"),
    *("pow", "range", "reversed", "round", "set", "sorted", "str", "sum", "tuple", "zip"),
    *(name for name in vars(builtins) if name.endswith("Error")),
}
_PURE_ATTRIBUTES = {
    name
    for kind in (int, float, str, bytes, list, dict, set, tuple)
    for name in dir(kind)
    if not name.startswith(("_", "format"))
}
_FORBIDDEN = (ast.Import, ast.ImportFrom, ast.Global, ast.ClassDef, ast.MatchClass)


class Patcher:
    def __init__(self, units: Iterable[Unit], project: Project) -> None:
        self.project = project
        self.functions = [
            (unit.module, node)
            for unit in units
            for node in unit.nodes
            if isinstance(node, ast.FunctionDef) and node.body[0].lineno > node.lineno
        ]

    def original(self) -> str:
        """What fixed.py starts as: the functions, without their decorators."""
        return "\n\n".join(
            f"# {self.project.shown(module.path)}\n"
            + textwrap.dedent("\n".join(module.text.split("\n")[node.lineno - 1 : node.end_lineno]))
            + "\n"
            for module, node in self.functions
        )

    def patched(self, fixed: str) -> dict[Path, str]:
        """The new text of each file that changes."""
        written, lines = _parsed(fixed).body, fixed.split("\n")
        if [getattr(each, "name", None) for each in written] != [n.name for _, n in self.functions]:
            raise Refused(f"{FIXED} must hold the same functions, in the same order, and no more")
        texts: dict[Module, list[str]] = {}
        pairs = zip(self.functions, written, _parsed(self.original()).body, strict=True)
        # From the end of each file, so that the lines of the others stay where they are.
        for (module, node), new, old in sorted(pairs, key=lambda each: -each[0][1].lineno):
            if ast.dump(new) != ast.dump(old):
                assert isinstance(new, ast.FunctionDef)
                assert isinstance(old, ast.FunctionDef)
                _require_plain(new, old, module)
                block = "\n".join(lines[new.lineno - 1 : new.end_lineno])
                text = texts.setdefault(module, module.text.split("\n"))
                margin = text[node.lineno - 1][: node.col_offset]
                text[node.lineno - 1 : node.end_lineno] = textwrap.indent(block, margin).split("\n")
        return {module.path: "\n".join(text) for module, text in texts.items()}

    def diff(self, patched: dict[Path, str]) -> str:
        """For `git apply` or `patch -p1`, in the project's root."""
        old = {module.path: module.text for module, _ in self.functions}
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for path, text in patched.items()
            for line in difflib.unified_diff(
                old[path].splitlines(keepends=True),
                text.splitlines(keepends=True),
                f"a/{self.project.shown(path)}",
                f"b/{self.project.shown(path)}",
            )
        )


def _parsed(text: str) -> ast.Module:
    try:
        return parse(text, Path(FIXED))
    except (SyntaxError, ValueError) as error:
        raise Refused(f"{FIXED} is not Python: {error}") from error


def _heading(node: ast.FunctionDef) -> list[str]:
    return [ast.dump(each) for each in (node.args, node.returns, *node.decorator_list) if each]


def _uses(node: ast.AST) -> Iterator[tuple[str, ...]]:
    """Each name that is read, with the attributes that follow it. "" stands for any other value."""
    if parts := dotted_parts(node):
        yield tuple(parts)
        return
    if isinstance(node, ast.Attribute):
        yield "", node.attr
    for child in ast.iter_child_nodes(node):
        yield from _uses(child)


def _require_plain(new: ast.FunctionDef, old: ast.FunctionDef, module: Module) -> None:
    if _heading(new) != _heading(old):
        raise Refused(f"the parameters, annotations and decorators of {new.name} must stay")
    earlier = set(map(ast.dump, ast.walk(old)))
    for node in ast.walk(new):
        if isinstance(node, _FORBIDDEN) and ast.dump(node) not in earlier:
            raise Refused(f"{FIXED}:{node.lineno}: a patch may not add `{ast.unparse(node)[:60]}`")
    known = set(_uses(old))
    attributes = _PURE_ATTRIBUTES | {part for use in known for part in use[1:]}
    bound = bound_names(ast.walk(new)) | {a.arg for a in ast.walk(new) if isinstance(a, ast.arg)}
    # A name that is bound in one scope could mean a global or a built-in in another.
    own = {name for name in bound if name not in module.units and not hasattr(builtins, name)}
    own = {name for name in own if not name.startswith("__")}
    values = {"", *own, *_PURE_NAMES, *(use[0] for use in known if len(use) == 1)}
    for use in set(_uses(new)) - known:
        if use[0] not in values or not attributes.issuperset(use[1:]):
            raise Refused(
                f"{FIXED}: `{'.'.join(use)}` is not allowed. A patch may use its own variables, "
                f"Python's plain built-ins and their methods, and what {new.name} uses already."
            )
