"""Fingerprints: all the project's code and constants that some code reaches."""

import ast
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pytest_leanproof.source.canonical import canonical
from pytest_leanproof.source.index import Index, Target
from pytest_leanproof.source.module import (
    Function,
    Module,
    Unit,
    bound_names,
    dotted_parts,
    first_line,
    imports_in,
    own_scope,
)
from pytest_leanproof.source.text import digest


class Reach:
    """The units reached so far. In doubt it takes in too much, which costs one re-pin."""

    def __init__(
        self, index: Index, *, without: Unit | None = None, partners: Iterable[Unit] = ()
    ) -> None:
        self.index, self._without = index, {without, *partners}
        self.units: dict[Unit, None] = {}
        self._attributes: set[str] = set()
        self._pending: list[Target] = []

    def add(self, targets: Iterable[Target]) -> "Reach":
        self._pending.extend(targets)
        while self._pending:
            while self._pending:
                self._visit(self._pending.pop())
            self._pending.extend(
                method
                for unit in self.units
                for name, method in unit.methods.items()
                if method not in self.units and method not in self._without
                if name in self._attributes or (name.startswith("_") and name.endswith("_"))
            )
        return self

    def add_code(self, module: Module, nodes: Iterable[ast.AST]) -> "Reach":
        for node in nodes:
            self._scan(module, node)
        return self.add(())

    def _visit(self, target: Target) -> None:
        if isinstance(target, Module):  # used as a value, so any of its names may be read
            self._pending.extend(unit for unit in target.units.values() if unit not in self.units)
        elif isinstance(target, Unit) and target not in self.units and target not in self._without:
            self.units[target] = None
            self._pending.extend(filter(None, [target.owner]))
            for node in target.nodes:
                self._scan(target.module, node, target)

    def _omits(self, unit: Unit | None, module: Module, node: ast.AST) -> bool:
        """Claims have digests of their own, and so have methods."""
        if isinstance(node, ast.Call):
            return self.index.is_proves(module, node.func)
        method = unit.methods.get(node.name) if unit and isinstance(node, Function) else None
        return method is not None and node in method.nodes

    def _scan(self, module: Module, top: ast.AST, unit: Unit | None = None) -> None:
        imports = list(imports_in(ast.walk(top))) if isinstance(top, ast.stmt) else []
        pending: list[tuple[ast.AST, frozenset[str]]] = [(top, frozenset())]
        while pending:
            node, local = pending.pop()
            if self._omits(unit, module, node):
                continue
            if parts := dotted_parts(node):
                self._attributes.update(parts[1:] if unit is None or not unit.methods else parts)
                for name, target in imports:
                    if name == parts[0]:
                        self._pending += self.index.resolve_import(module, target, parts[1:])
                if parts[0] not in local:
                    self._pending += self.index.resolve(module, parts)
                continue
            if isinstance(node, ast.Attribute):
                self._attributes.add(node.attr)
            pending += [(quoted, local) for quoted in _quoted_annotations(node)]
            body, names = _body_and_locals(node)
            pending += [
                (c, local | names if c in body else local) for c in ast.iter_child_nodes(node)
            ]

    def digest_of(self, unit: Unit) -> str:
        code = canonical(unit.nodes, lambda node: self._omits(unit, unit.module, node))
        return digest(" ".join([code, *map(str, unit.imports)]))

    def fingerprint(self) -> dict[str, str]:
        found: dict[str, list[str]] = {}
        for unit in self.units:  # two files can have one dotted name
            found.setdefault(unit.dotted, []).append(self.digest_of(unit))
        return {name: "+".join(sorted(digests)) for name, digests in sorted(found.items())}

    def content(self) -> str:
        """Like `fingerprint`, but the same after the code has moved to another module."""
        parts = set()
        for unit in self.units:
            if unit.nodes:
                parts.add(self.digest_of(unit))
            for target in unit.imports:
                found = self.index.resolve_import(unit.module, target, ())
                names = {each if isinstance(each, str) else each.name for each in found}
                parts.update(f"{unit.name}={name}" for name in names - {unit.name})
        return digest(" ".join(sorted(parts)))


def source_of(unit: Unit) -> str:
    """The unit as it is written."""
    lines = unit.module.text.split("\n")
    blocks = ("\n".join(lines[first_line(node) - 1 : node.end_lineno]) for node in unit.nodes)
    return "\n".join(map(textwrap.dedent, blocks))


def _body_and_locals(node: ast.AST) -> tuple[list[ast.AST], set[str]]:
    if not isinstance(node, Function | ast.Lambda):
        return [], set()
    body: list[ast.AST] = [*node.body] if isinstance(node.body, list) else [node.body]
    within = list(own_scope(body))
    names = bound_names(within) | {
        each.arg for each in own_scope([node.args]) if isinstance(each, ast.arg)
    }
    shared = {name for each in within if isinstance(each, ast.Global) for name in each.names}
    return body, names - shared


def _quoted_annotations(node: ast.AST) -> Iterator[ast.AST]:
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    for part in ast.walk(annotation) if annotation else ():
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            with suppress(SyntaxError, ValueError):
                yield ast.parse(part.value.strip(), mode="eval")
