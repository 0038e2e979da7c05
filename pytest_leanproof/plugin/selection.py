"""Which functions the path arguments of a run ask for."""

import glob
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

import pytest

from pytest_leanproof.plugin.setup import TEST_FOLDERS
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.project import Project
from pytest_leanproof.source.text import digest


class Selection:
    """`arguments` are those that are left for pytest, which knows nothing of the gate's items."""

    def __init__(
        self, config: pytest.Config, project: Project, declarations: Sequence[Declaration]
    ) -> None:
        self.config, self.project = config, project
        self.arguments: list[str] = []
        chosen: set[Declaration] = set()
        folders = []
        for argument in config.args:
            location, *names = argument.split("::")
            path = self._absolute(location)
            matching = [each for each in declarations if self._matches(each, path, ".".join(names))]
            chosen.update(matching)
            folders += [path] if path.is_dir() else []
            if not matching or self._may_hold_tests(path, names):
                self.arguments.append(argument)
        everything = self._is_whole_suite(folders)
        wanted = [
            d for d in declarations if (everything or d in chosen) and not self._is_ignored(d.path)
        ]
        self.declarations = list(filter(self._is_in_shard, wanted))
        self.is_for_other_shards = bool(wanted) and not self.declarations

    def _is_in_shard(self, declaration: Declaration) -> bool:
        """By its name alone, so that jobs agree whatever else each of them finds."""
        shard = self.config.option.leanproof_shard
        return not shard or int(digest(declaration.name), 16) % shard.total == shard.number - 1

    def _absolute(self, location: str) -> Path:
        return Path(os.path.abspath(self.config.invocation_params.dir / location))

    def _matches(self, declaration: Declaration, path: Path, qualname: str) -> bool:
        if qualname:
            return declaration.path == path and f"{declaration.qualname}.".startswith(
                f"{qualname}."
            )
        folder = self.project.proofs.joinpath(*declaration.name.split("."))
        return (
            declaration.path.is_relative_to(path)
            or folder.is_relative_to(path)
            or path.parent == folder
        )

    def _is_test_file(self, name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in self.config.getini("python_files"))

    def _may_hold_tests(self, path: Path, names: list[str]) -> bool:
        if names:
            return len(names) == 1 and names[0].startswith("Test")
        if path.is_dir() or self._is_test_file(path.name):
            return True
        if path.suffix != ".py":
            return False
        doctests = self.config.getoption("doctestmodules", False)
        return bool(doctests or re.search(rb"def test|class Test", path.read_bytes()))

    def _is_whole_suite(self, folders: list[Path]) -> bool:
        root = self.project.root
        if self.config.args_source == pytest.Config.ArgsSource.TESTPATHS:
            return True
        if any(
            root.is_relative_to(each) or (each.parent == root and each.name in TEST_FOLDERS)
            for each in folders
        ):
            return True

        def is_covered(path: Path) -> bool:
            return any(path.is_relative_to(folder) for folder in folders)

        if not folders:
            return False
        patterns = self.config.getini("testpaths")
        testpaths = [
            root / found
            for each in patterns
            for found in glob.glob(each, root_dir=root, recursive=True)
        ]
        if testpaths:
            return all(map(is_covered, testpaths))
        tests = [
            Path(file)
            for file in self.project.python_files()
            if self._is_test_file(os.path.basename(file))
        ]
        return bool(tests) and all(map(is_covered, tests))

    def _is_ignored(self, path: Path) -> bool:
        if any(
            path.is_relative_to(self._absolute(each)) for each in self.config.option.ignore or ()
        ):
            return True
        return any(
            fnmatch(str(path), str(self._absolute(each)))
            for each in self.config.option.ignore_glob or ()
        )
