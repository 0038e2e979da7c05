"""Follows names through the project's imports."""

import ast
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_leanproof.source.module import Import, Module, Unit, dotted_parts
from pytest_leanproof.source.project import Project

_PROVES = {"pytest_leanproof.proves", "pytest_leanproof.decorator.proves"}

# What a name leads to: code of the project, a whole module of it, or a dotted name outside it.
Target = Unit | Module | str


class Index:
    """Parses each file once, when it is first asked for."""

    def __init__(self, project: Project, roots: Sequence[Path] = ()) -> None:
        """`roots` are those of an index in another process, whose import path may differ."""
        self.project = project
        self._modules: dict[Path, Module | None] = {}
        self._places: dict[tuple[Path, str], list[Path]] = {}
        self._parsing = threading.Lock()
        on_path = (Path(entry).resolve() for entry in sys.path if entry)
        self.roots = list(roots) or [
            *(*project.pythonpath, project.root / "src", project.root),
            *(path for path in on_path if project.is_first_party(path / "_")),
        ]

    def module(self, path: Path) -> Module | None:
        """None if it cannot be parsed. Importing it will say why."""
        with self._parsing:
            if path not in self._modules:
                try:
                    self._modules[path] = Module(path, self.project.module_name(path))
                except (SyntaxError, ValueError, OSError, RecursionError):
                    self._modules[path] = None
            return self._modules[path]

    def override(self, path: Path, text: str) -> Module:
        """From now on, the file reads as this text."""
        module = self._modules[path] = Module(path, self.project.module_name(path), text)
        return module

    def close(self) -> None:
        """Empties the syntax trees, which cannot be used after this."""
        for module in filter(None, self._modules.values()):
            methods = (each for unit in module.units.values() for each in unit.methods.values())
            for node in (*module.tree.body, *(node for each in methods for node in each.nodes)):
                vars(node).clear()

    def resolve(self, module: Module, parts: Sequence[str]) -> list[Target]:
        """Everything that `a.b.c` passes through, when it is read at the top of `module`."""
        return list(self._attribute(module, tuple(parts), set()))

    def resolve_import(self, module: Module, target: Import, rest: Sequence[str]) -> list[Target]:
        return list(self._imported(module, target, tuple(rest), set()))

    def is_proves(self, module: Module, node: ast.AST) -> bool:
        parts = dotted_parts(node)
        return bool(parts) and any(each in _PROVES for each in self.resolve(module, parts))

    def unit_named(self, near: Module, dotted: str) -> list[Unit]:
        top, *rest = dotted.split(".")
        units = [
            each for each in self.resolve_import(near, Import(top), rest) if isinstance(each, Unit)
        ]
        methods = [method for unit in units for method in unit.methods.values()]
        return [unit for unit in (*units, *methods) if unit.dotted == dotted]

    def _attribute(
        self, module: Module, parts: tuple[str, ...], seen: set[object]
    ) -> Iterator[Target]:
        if (module, parts) in seen or len(parts) > 20:
            return
        seen.add((module, parts))
        if not parts:
            yield module
            return
        for star in module.starred:
            yield from self._imported(module, star, parts, seen)
        if unit := module.units.get(parts[0]):
            yield unit
            for target in unit.imports:
                yield from self._imported(module, target, parts[1:], seen)
            for node in unit.nodes:
                if isinstance(node, ast.Assign) and (alias := dotted_parts(node.value)):
                    yield from self._attribute(module, (*alias, *parts[1:]), seen)

    def _imported(
        self, module: Module, target: Import, rest: tuple[str, ...], seen: set[object]
    ) -> Iterator[Target]:
        parts = (*filter(None, (*target.module.split("."), target.name)), *rest)
        if target.level:
            starts = list(module.path.parents[target.level - 1 : target.level])
        else:
            starts = self._starts(module, parts[0])
        if not starts:
            yield ".".join(parts)
        modules = len(parts) - len(rest) - bool(target.name)
        for folder in starts:
            yield from self._descend(folder, parts, seen, modules)

    def _starts(self, module: Module, top: str) -> list[Path]:
        """The folders from which an absolute import of `top` leads into the project."""
        key = (module.path.parent, top)
        if key not in self._places:
            outside = (up for up in module.path.parents if not (up / "__init__.py").is_file())
            near = [self.project.import_root(module.path), next(outside, module.path.parent)]
            self._places[key] = [
                root
                for root in dict.fromkeys([*near, *self.roots])
                if top != "pytest_leanproof"
                and ((root / top).is_dir() or (root / f"{top}.py").is_file())
            ]
        return self._places[key]

    def _descend(
        self, folder: Path, parts: tuple[str, ...], seen: set[object], modules: int
    ) -> Iterator[Target]:
        """The first `modules` parts are the path of an import, so no package's attributes."""
        init = folder / "__init__.py"
        if modules <= 0 and init.is_file() and (package := self.module(init)):
            yield from self._attribute(package, parts, seen)
        if parts:
            file = folder / f"{parts[0]}.py"
            if file.is_file() and (module := self.module(file)):
                yield from self._attribute(module, parts[1:], seen)
            if (folder / parts[0]).is_dir():
                yield from self._descend(folder / parts[0], parts[1:], seen, modules - 1)
