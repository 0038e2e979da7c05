"""Imports the very file that was fingerprinted, whatever pytest's import mode."""

import importlib
import importlib.util
import os
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.project import Project, dotted_name


def bypass_bytecode(project: Project) -> None:
    """A .pyc file outlives an edit that keeps the size, if both fall in one second."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = loader.get_filename(name)
        if project.is_first_party(project.locate(path)):
            return loader.source_to_code(loader.get_data(path), path)
        return cached(loader, name)

    setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010 - mypy forbids the assignment


def import_with_conftests(path: Path, project: Project, config: pytest.Config) -> ModuleType:
    for folder in reversed(path.parents):
        conftest = folder / "conftest.py"
        wanted = folder.is_relative_to(project.root) and not config.getoption("noconftest")
        if wanted and conftest.is_file():
            plugins = config.pluginmanager.get_plugins()
            known = [each for each in plugins if _is_from(each, conftest)]
            if known and conftest == path:
                assert isinstance(known[0], ModuleType)
                return known[0]
            if not known:
                config.pluginmanager.register(_import(conftest, project), str(conftest))
    return _import(path, project)


def _is_from(module: object, path: Path) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and file.endswith(path.name) and _same(file, path)


def _same(file: str | None, path: Path) -> bool:
    return file is not None and os.path.realpath(file) == os.path.realpath(path)


def _import(path: Path, project: Project) -> ModuleType:
    for module in list(sys.modules.values()):
        if _is_from(module, path):
            return module
    named = project.import_root(path)
    outside = next(up for up in path.parents if not (up / "__init__.py").is_file())
    on_path = [up for up in (outside, *outside.parents) if up in map(project.locate, sys.path)]
    is_test = path.name == "conftest.py" or any(
        p.startswith("test") for p in path.relative_to(named).parts
    )
    if is_test and str(outside) not in sys.path:
        sys.path.insert(
            0, str(outside)
        )  # as pytest does, so that tests can import their neighbours
    roots = [root for root in (*on_path, named, outside) if root.is_relative_to(named)]
    for root in dict.fromkeys(roots):
        if _is_found(dotted_name(path, root), root, path):
            return importlib.import_module(dotted_name(path, root))
    # An installed copy of the package is in the way.
    name = dotted_name(path, named)
    top = name.partition(".")[0]
    for loaded in [each for each in sys.modules if each.partition(".")[0] == top]:
        del sys.modules[loaded]
    sys.path.insert(0, str(named))
    if not _is_found(name, named, path):
        raise LeanProofError(
            f"{project.shown(path)} cannot be imported as {name}\n"
            "Name the folder that its imports start from in pytest's `pythonpath` setting."
        )
    return importlib.import_module(name)


def _is_found(name: str, root: Path, path: Path) -> bool:
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    with suppress(ValueError):
        try:
            spec = importlib.util.find_spec(name)
        except ModuleNotFoundError as error:
            if name.startswith(f"{error.name}.") or error.name == name:
                return False
            raise
        return spec is not None and _same(spec.origin, path)
    return False
