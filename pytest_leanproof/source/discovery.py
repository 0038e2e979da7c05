"""Finds every use of `@proves` in the project, by reading it."""

import ast
import dataclasses
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.claims import (
    BadClaim,
    Declaration,
    DeclaredClaim,
    check_options,
    read_claim,
)
from pytest_leanproof.source.classes import call_name, takes_self
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import (
    Definition,
    Function,
    Module,
    dotted_parts,
    imports_in,
    own_scope,
)
from pytest_leanproof.source.project import CLUES, read_bytes

_PACKAGE = Path(__file__).parents[1]
_LOOKS_LIKE_A_CLAIM = re.compile(rb"@\s*[\w.]*proves\b|import\b.*\bproves\s+as\b")


def discover(index: Index, pinned: dict[str, Path]) -> list[Declaration]:
    """The declared functions, then the pinned ones that are gone. `pinned` has their paths."""
    found: dict[str, list[Declaration]] = {}
    searched: set[str] = set()
    spellings = set(CLUES)
    while fresh := spellings - searched:
        searched |= fresh  # a module may offer the decorator to others under another name
        for file in index.project.files_mentioning(fresh):
            if module := index.module(Path(file)):
                found[file] = _Finder(index, module).declarations()
                spellings |= _aliases(index, module)
            else:
                found[file] = _unreadable(index, Path(file), pinned)
    declared = _refuse_clashes([each for file in sorted(found) for each in found[file]])
    names = {each.name for each in declared}
    gone = (name for name in pinned if name not in names)
    return [*declared, *(Declaration(name, pinned[name], name.rpartition(".")[2]) for name in gone)]


def _aliases(index: Index, module: Module) -> set[str]:
    return {name for name in module.units if index.is_proves(module, ast.Name(name))}


def _unreadable(index: Index, path: Path, pinned: dict[str, Path]) -> list[Declaration]:
    if not _LOOKS_LIKE_A_CLAIM.search(read_bytes(path)):
        return []
    name, cause = index.project.module_name(path), "it changed during the run"
    try:
        Module(path, name)
    except (SyntaxError, ValueError, OSError, RecursionError) as error:
        cause = str(error)
    message = f"{index.project.shown(path)} holds a claim, but cannot be parsed: {cause}"
    own = [each for each in pinned if each.rpartition(".")[0] == name] or [f"{name}.<module>"]
    return [Declaration(each, path, each.rpartition(".")[2], error=message) for each in own]


def _calls_and_imports(tree: ast.Module) -> list[ast.AST]:
    """Faster than `ast.walk`, which also looks into each name and constant."""
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        if not isinstance(node, (ast.Name, ast.Constant)):
            nodes += ast.iter_child_nodes(node)
    return [node for node in nodes if isinstance(node, (ast.Call, ast.Import, ast.ImportFrom))]


class _Finder:
    def __init__(self, index: Index, module: Module) -> None:
        self.index, self.module = index, module
        self.understood: set[ast.AST] = set()
        self.calls_and_imports = _calls_and_imports(module.tree)
        # `is_proves` knows only module-level names, and an import inside a function binds none.
        self.spells_proves = {
            name: True
            for name, target in imports_in(self.calls_and_imports)
            if str(target) == "pytest_leanproof.proves"
        }

    def declarations(self) -> list[Declaration]:
        found = list(self._search(self.module.tree, [], nested=False))
        for node in self.calls_and_imports:
            if isinstance(node, ast.Call) and node not in self.understood and self._is_claim(node):
                error = "proves(...) is used other than as a decorator, so no run would check it"
                found.append(self._declare(f"<line {node.lineno}>", node.lineno, error=error))
            elif isinstance(node, ast.ImportFrom) and node.module == "pytest_leanproof":
                for name in {alias.name for alias in node.names} - {"proves", "*"}:
                    if not (_PACKAGE / f"{name}.py").exists() and not (_PACKAGE / name).is_dir():
                        error = f"pytest_leanproof has no `{name}`. The decorator is `proves`."
                        found.append(self._declare(f"<line {node.lineno}>", node.lineno, error))
        return found

    def _is_claim(self, decorator: ast.expr) -> bool:
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        name = ".".join(dotted_parts(callee))
        if name not in self.spells_proves:
            self.spells_proves[name] = self.index.is_proves(self.module, callee)
        return self.spells_proves[name]

    def _declare(self, qualname: str, line: int, error: str | None = None) -> Declaration:
        name = f"{self.module.name}.{qualname}"
        return Declaration(name, self.module.path, qualname, line, error=error)

    def _search(self, parent: ast.AST, owners: list[str], *, nested: bool) -> Iterator[Declaration]:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, Definition):
                if decorators := self._claims_on(node):
                    yield self._read(node, decorators, owners, nested=nested)
                inside = nested or isinstance(node, Function)
                yield from self._search(node, [*owners, node.name], nested=inside)
            elif not isinstance(node, ast.expr):
                yield from self._search(node, owners, nested=nested)

    def _claims_on(self, node: Definition) -> dict[ast.expr, str | None]:
        """Each with the method that it is on: a claim on a method belongs to its class."""
        found: dict[ast.expr, str | None] = dict.fromkeys(node.decorator_list)
        for each in own_scope(node.body) if isinstance(node, ast.ClassDef) else ():
            if isinstance(each, Function) and takes_self(each):
                found |= dict.fromkeys(each.decorator_list, call_name(each))
        found = {d: m for d, m in found.items() if d not in self.understood and self._is_claim(d)}
        self.understood.update(found)
        return found

    def _read(
        self,
        node: Definition,
        decorators: dict[ast.expr, str | None],
        owners: list[str],
        *,
        nested: bool,
    ) -> Declaration:
        declaration = self._declare(".".join([*owners, node.name]), node.lineno)
        is_class = isinstance(node, ast.ClassDef)
        try:
            if nested or [*owners, node.name][0] not in self.module.units:
                raise _needs_adapter(
                    f"a {'class' if is_class else 'function'} that cannot be imported"
                )
            if is_class and owners:
                raise _needs_adapter("a class within a class")
            claims = tuple(read_claim(*each) for each in decorators.items())
            for name, count in Counter(claim.name for claim in claims).items():
                if count > 1:
                    raise BadClaim(f"two claims are named {name!r}. Rename one.")
            check_options(claims, is_class=is_class)
        except BadClaim as error:
            return dataclasses.replace(declaration, error=str(error))
        return dataclasses.replace(declaration, node=node, claims=claims)


def _needs_adapter(what: str) -> BadClaim:
    return BadClaim(
        f"@proves is on {what}\nPut it on a typed adapter: a plain function that calls this code."
    )


def _refuse_clashes(found: list[Declaration]) -> list[Declaration]:
    """Some file systems would give names that differ only in case one proof folder."""
    groups: dict[str, list[Declaration]] = {}
    for each in found:
        groups.setdefault(each.name.casefold(), []).append(each)
    result = {}
    for each in found:
        others = [other for other in groups[each.name.casefold()] if other is not each]
        if others:
            error = (
                f"{others[0].name} ({others[0].path.name}, line {others[0].line}) also has claims, "
                "and would share this function's proof folder. Rename one of them."
            )
            each = dataclasses.replace(each, error=error)
        result[each.path, each.qualname] = each
    return list(result.values())


def partners_of(declaration: Declaration, claim: DeclaredClaim, index: Index) -> list[Declaration]:
    """The other functions of a contract, in the order that `using=` names them."""
    using, partners = claim.arguments.get("using"), []
    for node in getattr(using, "elts", [using]) if using else ():
        units = [unit for unit in declaration.named_by(node, index) if unit.nodes]
        declared = (each for unit in units for each in _Finder(index, unit.module).declarations())
        ours = (each for each in declared if each.path.is_relative_to(index.project.root))
        found = [each for each in ours if each.node and each.units(index)[0] in units]
        if not found or found[-1].is_class or found[-1].name == declaration.name:
            raise LeanProofError(
                f"claim {claim.name}: using= names `{ast.unparse(node)}`, which is not another "
                "function of this project with @proves\n"
                "Put a claim on it, or on a typed adapter that calls it."
            )
        partners.append(found[-1])
    return partners
