"""One parsed file, cut into units: the things that a fingerprint can reach by name."""

import ast
import importlib.util
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
_SCOPES = (Definition, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Import:
    """`name` in `module`, or the module itself. `level` counts the dots of a relative import."""

    module: str
    name: str | None = None
    level: int = 0

    def __str__(self) -> str:
        return "." * self.level + ".".join(filter(None, (self.module, self.name)))


@dataclass(eq=False)
class Unit:
    """A module-level name or a method, with every statement that binds or may change it."""

    module: "Module"
    name: str
    nodes: list[ast.stmt] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    # A class's methods are units of their own, reached only if their names are used.
    methods: dict[str, "Unit"] = field(default_factory=dict)
    owner: "Unit | None" = None

    @property
    def dotted(self) -> str:
        return f"{self.module.name}.{self.name}"


class Module:
    """Raises SyntaxError or ValueError for a file that Python cannot read."""

    def __init__(self, path: Path, name: str, text: str | None = None) -> None:
        self.path, self.name = path, name
        self.text = text or importlib.util.decode_source(path.read_bytes())
        self.tree = parse(self.text, path)
        self.units: dict[str, Unit] = {}
        self.starred: list[Import] = []
        for statement in self.tree.body:
            if not _is_main_block(statement):
                self._index(statement)

    def _unit(self, name: str) -> Unit:
        return self.units.setdefault(name, Unit(self, name))

    def _index(self, statement: ast.stmt) -> None:
        within = list(own_scope([statement]))
        for name, target in imports_in(within):
            (self.starred if name == "*" else self._unit(name).imports).append(target)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return
        names = bound_names(within) | {name for name, _ in imports_in(within)} - {"*"}
        for name in names | _changed_names(within):
            self._unit(name).nodes.append(statement)
        if isinstance(statement, ast.ClassDef):
            self._index_methods(self.units[statement.name], statement)

    def _index_methods(self, owner: Unit, definition: ast.ClassDef) -> None:
        for node in definition.body:
            if isinstance(node, Function):
                method = Unit(self, f"{owner.name}.{node.name}", owner=owner)
                owner.methods.setdefault(node.name, method).nodes.append(node)

    def units_at(self, line: int) -> list[Unit]:
        """The units whose own code holds the line."""

        def holds(unit: Unit) -> bool:
            return any(first_line(n) <= line <= (n.end_lineno or 0) for n in unit.nodes)

        found = [unit for unit in self.units.values() if holds(unit)]
        methods = [method for unit in found for method in unit.methods.values() if holds(method)]
        defining = [u for u in found if any(getattr(n, "name", None) == u.name for n in u.nodes)]
        return methods or defining or found


def parse(text: str, path: Path) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python itself warns of these when it imports the file
        return ast.parse(text, path)


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and what they hold, without entering a function, class or comprehension."""
    pending = list(nodes)[::-1]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending.extend(list(ast.iter_child_nodes(node))[::-1])


def bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, Definition):
            names.add(node.name)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
    return names


def imports_in(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, Import]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or module, Import(module)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = None if alias.name == "*" else alias.name
                yield alias.asname or alias.name, Import(node.module or "", name, node.level)


def dotted_parts(node: ast.AST) -> list[str]:
    """`a.b.c` as its names; nothing for any other expression."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.insert(0, node.attr)
        node = node.value
    return [node.id, *parts] if isinstance(node, ast.Name) else []


def _changed_names(within: list[ast.AST]) -> set[str]:
    """Names whose objects these nodes may change, as `TABLE[k] = v` and `@f.register` do."""
    changed: list[ast.AST] = []
    for node in within:
        stores = isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load
        if stores or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            changed.extend(ast.walk(node))
        elif isinstance(node, Definition):
            callees = (getattr(each, "func", each) for each in node.decorator_list)
            changed.extend(
                c.value for c in callees if isinstance(c, ast.Attribute) and c.attr != "proves"
            )
    return {node.id for node in changed if isinstance(node, ast.Name)}


def _is_main_block(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.If) or statement.orelse:
        return False
    return ast.unparse(statement.test) == "__name__ == '__main__'"
