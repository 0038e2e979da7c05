"""Which files are the project's own, and what each is called as a module."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

# A file that holds none of these makes no claim.
CLUES = ("proves", "pytest_leanproof")
# The only words that can follow a name in Python.
_AFTER_A_NAME = r"(?:and|as|async|else|for|from|if|import|in|is|not|or)\b"
_NEVER_SOURCE = {"__pycache__", "node_modules", "site-packages", "dist-packages"}
_BUILD_OUTPUT = {"build", "dist", "venv", "_build", "htmlcov"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_PROJECT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "pytest.toml", "tox.ini")
_CONTAINERS = {"src", "lib", "python"}


@dataclass(frozen=True)
class Project:
    root: Path
    proofs: Path
    # pytest's `pythonpath`. Unlike `sys.path`, it is the same however pytest is started.
    pythonpath: tuple[Path, ...] = ()
    excluded: tuple[str, ...] = ()

    def shown(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def locate(self, file: str) -> Path:
        """A file's path as discovery spells it, however it got onto the import path."""
        path = Path(os.path.abspath(file))
        if not path.is_relative_to(self.root) and path.resolve().is_relative_to(
            self.root.resolve()
        ):
            return self.root / path.resolve().relative_to(self.root.resolve())
        return path

    def python_files(self) -> Iterator[str]:
        """Every file that may hold a claim, in a fixed order."""
        for folder, subfolders, files in os.walk(self.root):
            if folder != str(self.root) and self._is_foreign(Path(folder), {*files, *subfolders}):
                subfolders.clear()
                continue
            subfolders[:] = sorted(name for name in subfolders if not _is_never_source(name))
            start = os.path.join(folder, "")
            paths = [start + name for name in sorted(files) if name.endswith(".py")]
            yield from itertools.filterfalse(self._is_excluded, paths) if self.excluded else paths

    def files_mentioning(self, words: Iterable[str]) -> list[str]:
        """Those that may use one of the words as a name. Prose, as in "it proves that", is none."""
        find = re.compile("|".join(map(_as_a_name, sorted(words))).encode()).finditer
        files = self.python_files()
        return [file for file in files if not all(map(_is_in_comment, find(read_bytes(file))))]

    def _is_excluded(self, path: str | Path) -> bool:
        return any(fnmatch(self.shown(Path(path)), glob.rstrip("/")) for glob in self.excluded)

    def _is_foreign(self, folder: Path, entries: set[str]) -> bool:
        if not entries.isdisjoint(_ENVIRONMENT_MARKS) or self._is_excluded(folder):
            return True
        if "__init__.py" in entries:  # a package may well be called `build`
            return False
        if folder.name in _BUILD_OUTPUT and self._is_project(folder.parent):
            return True
        # A project within the project keeps its own proofs, and has its own gate.
        own_proofs = self.proofs.name in entries and folder != self.proofs.parent
        return own_proofs and not entries.isdisjoint(_PROJECT_MARKS)

    def _is_project(self, folder: Path) -> bool:
        return folder == self.root or any((folder / mark).is_file() for mark in _PROJECT_MARKS)

    def is_first_party(self, path: Path) -> bool:
        top = next((top for top in (self.root, *self.pythonpath) if path.is_relative_to(top)), None)
        if top is None:
            return False
        folders = [top / parent for parent in path.relative_to(top).parents][:-1]
        return not any(
            _is_never_source(folder.name) or (folder / "pyvenv.cfg").exists() for folder in folders
        )

    def import_root(self, path: Path) -> Path:
        """The folder that the module's dotted name starts from."""
        for folder in path.parents:
            if folder in self.pythonpath or not folder.name.isidentifier():
                return folder
            is_package = (folder / "__init__.py").is_file()
            if folder == self.root:
                return folder
            if not is_package and (folder.name in _CONTAINERS or self._is_project(folder)):
                return folder
        return path.parent

    def module_name(self, path: Path) -> str:
        return dotted_name(path, self.import_root(path)) or path.parent.name


def _as_a_name(word: str) -> str:
    # Both clues then start with `pro`, and one fast pass over a file finds either.
    before, middle, after = word.rpartition("pro")
    start = re.escape(middle + after) + f"(?<={re.escape(word)})" * bool(before)
    return rf"{start}(?<!\w{re.escape(word)})(?!\w| +(?!{_AFTER_A_NAME})[A-Za-z])"


def _is_in_comment(found: re.Match[bytes]) -> bool:
    start = max(found.string.rfind(end, 0, found.start()) for end in (b"\n", b"\r")) + 1
    before = found.string[start : found.start()]
    # With a quote, the `#` might be the last line of a string.
    return before.lstrip().startswith(b"#") and not re.search(rb"\"|'''|\{", before)


def dotted_name(path: Path, root: Path) -> str:
    parts = path.relative_to(root).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


def read_bytes(file: str | Path) -> bytes:
    try:
        with open(file, "rb", buffering=0) as opened:
            return opened.readall()
    except OSError:
        return b""  # such as a dangling link; a pinned function in it is reported as orphaned


def _is_never_source(name: str) -> bool:
    return name.startswith(".") or name in _NEVER_SOURCE or name.endswith((".egg", ".egg-info"))
