"""Notes what the project reads, so that a cached pass ends when any of it changes."""

import os
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

import pluggy
import pytest

from pytest_leanproof.source.project import Project
from pytest_leanproof.store.dependencies import Dependency

_STANDARD = sysconfig.get_path("stdlib") + os.sep
_OWN = str(Path(__file__).parents[2]) + os.sep
_PYTEST = str(Path(pytest.__file__).parent.with_name("_pytest")) + os.sep
_PLUGGY = str(Path(pluggy.__file__).parent) + os.sep
_UNSTEADY = ("/dev/", "/proc/", "/sys/")
_RAM_DISK = "/dev/shm/"


def is_standard(file: str) -> bool:
    return file.startswith("<") or (file.startswith(_STANDARD) and "site-packages" not in file)


def is_own(file: str) -> bool:
    return file.startswith(_OWN)


class Observer:
    def __init__(self, project: Project, scratch: str) -> None:
        self.project, self.scratch = project, scratch
        self._used: set[Dependency] = set()
        self._told: set[Dependency] = set()
        self._imports: set[str] = set()
        self._owners: dict[str, Dependency] = {}

    def start(self) -> None:
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        # Python raises no audit event for these.
        for name in ("stat", "lstat", "access"):
            self._spy(os, name, lambda path, *_, **__: self._note_path("exists", path))
        environ = type(os.environ)
        self._spy(environ, "__getitem__", lambda _, key: self._note(("variable", os.fsdecode(key))))
        self._spy(environ, "__iter__", lambda _: self._note(("variable", "*")))

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self._imports.add(name)

    def _spy(self, owner: object, name: str, note: Callable[..., None]) -> None:
        original = getattr(owner, name)

        def spy(*args: Any, **kwargs: Any) -> Any:
            if args:
                note(*args, **kwargs)
            return original(*args, **kwargs)

        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in supported:
                supported.add(spy)
        setattr(owner, name, spy)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note_path("content", arguments[0])
        elif event == "sqlite3.connect":
            name = os.fsdecode(arguments[0])
            self._note_path(
                "content", unquote(urlsplit(name).path) if name[:5] == "file:" else name
            )
        elif event in ("os.listdir", "os.scandir"):
            self._note_path("listing", arguments[0] or ".")

    def _note_path(self, kind: str, path: object) -> None:
        if not isinstance(path, str | bytes | os.PathLike):
            return
        name = os.path.abspath(os.fsdecode(path))
        if name.endswith(".pyc"):
            with suppress(ValueError):  # `sys.modules` need not show the module later
                name = source_from_cache(name) if kind == "content" else name
        unsteady = name.startswith(_UNSTEADY) and not name.startswith(_RAM_DISK)
        if is_standard(name) or unsteady or name.startswith(self.scratch):
            return
        if name.endswith(".py") and kind == "content":
            self._used.add(("module", name))
        elif os.path.basename(name) == "conftest.py":  # one that pytest seeks may exist tomorrow
            self._used.add(("modules", os.path.dirname(name), "conftest"))
        elif not name.endswith(".pyc"):
            self._note((kind, name))

    def _note(self, dependency: Dependency) -> None:
        """Only what the project or its libraries ask for: not pytest, importlib or this package."""
        if dependency in self._used:
            return
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename == __file__:
            frame = frame.f_back
        while frame and is_standard(file := frame.f_code.co_filename):
            if file.startswith("<frozen importlib") and dependency[0] != "content":
                return
            frame = frame.f_back
        if frame and not frame.f_code.co_filename.startswith((_OWN, _PYTEST, _PLUGGY)):
            self._used.add(dependency)

    def news(self) -> list[Dependency]:
        """What has been read since the last call."""
        fresh = self._used - self._told
        self._told |= fresh
        return [self._by_owner(each[1]) if each[0] == "module" else each for each in fresh]

    def dependencies(self) -> set[Dependency]:
        used = set(self._used)
        folders = {entry: {name for name in self._imports if "." not in name} for entry in sys.path}
        for name, module in list(sys.modules.items()):
            fields = getattr(module, "__dict__", {}) if type(module) is type(sys) else {}
            if isinstance(file := fields.get("__file__"), str) and not is_standard(file):
                used.add(("module", os.path.abspath(file)))
            if name in self._imports:
                children = {
                    n.rpartition(".")[2] for n in self._imports if n.rpartition(".")[0] == name
                }
                folders.update(dict.fromkeys(fields.get("__path__", ()), children | {"__init__"}))
        for folder, names in folders.items():
            ours = self.project.is_first_party(self.project.locate(folder) / "_")
            if ours or (folder in sys.path and not is_standard(folder + os.sep)):
                used.add(("modules", os.path.abspath(folder), *sorted(names)))
        return {self._by_owner(each[1]) if each[0] == "module" else each for each in used}

    def _by_owner(self, file: str) -> Dependency:
        if file not in self._owners:
            ours = "site-packages" not in file and self.project.is_first_party(
                self.project.locate(file)
            )
            self._owners[file] = "content" if ours else "stamp", file
        return self._owners[file]
