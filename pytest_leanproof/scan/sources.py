"""The files that a scan reads, the functions in them, and who calls those."""

import ast
import codecs
import functools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.index import Index, Target
from pytest_leanproof.source.module import Module, Unit, dotted_parts
from pytest_leanproof.source.project import Project, read_bytes

_PROJECT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", ".git")
_NOT_THE_PRODUCT = re.compile(
    r"(^|/)(tests?|testing|docs?|examples?|benchmarks?|migrations|_?vendor(ed)?)/"
    r"|(^|/)(test_[^/]*|[^/]*_test|tests|conftest|setup|noxfile|__main__)\.py$"
)
_DEFINES = re.compile(rb"def \w+[(\[]")
_WITHOUT_OBJECTS = (b"\ndef ", b"@staticmethod", b"@classmethod", b"dataclass", b"NamedTuple")
_LONGEST = 60  # lines, without the docstring
_NEVER_PLAIN = {"overload", "abstractmethod", "contextmanager", "setter", "deleter", "fixture"}


@dataclass(frozen=True, eq=False)
class Candidate:
    module: Module
    node: ast.FunctionDef
    owner: ast.ClassDef | None
    # Its text, without the signature and the docstring.
    code: str

    @property
    def qualname(self) -> str:
        return f"{self.owner.name}.{self.node.name}" if self.owner else self.node.name

    @property
    def name(self) -> str:
        return f"{self.module.name}.{self.qualname}"

    @functools.cached_property
    def docstring(self) -> str:
        return ast.get_docstring(self.node) or ""

    @functools.cached_property
    def marks(self) -> set[str]:
        """The last names of its decorators."""
        callees = (getattr(each, "func", each) for each in self.node.decorator_list)
        return {name for each in callees for name in dotted_parts(each)[-1:]}

    @property
    def takes_self(self) -> bool:
        marks = self.marks if self.node.decorator_list else set()
        return self.owner is not None and marks.isdisjoint(("staticmethod", "classmethod"))

    @property
    def needs_object(self) -> bool:
        """Whether it is a method of a class that is no record."""
        if self.owner is None or not self.takes_self:
            return False
        marks = (*self.owner.decorator_list, *self.owner.bases)
        names = {name for each in marks for name in dotted_parts(getattr(each, "func", each))}
        return names.isdisjoint(("dataclass", "NamedTuple"))

    @functools.cached_property
    def parameters(self) -> list[ast.arg]:
        """Those that a caller gives, but for `**kwargs`."""
        return given_parameters(self.node)[bool(self.owner) and "staticmethod" not in self.marks :]


@dataclass(frozen=True)
class CallSite:
    path: str
    line: int
    # From the function's name on, for as long as the call may go.
    text: str


def given_parameters(node: ast.FunctionDef) -> list[ast.arg]:
    given = node.args
    every = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs)
    return [each for each in every if each]


def defaults_of(node: ast.FunctionDef) -> dict[str, ast.expr]:
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    pairs = [
        *zip(positional[::-1], given.defaults[::-1], strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return {each.arg: default for each, default in pairs if default}


def body_of(node: ast.FunctionDef) -> list[ast.stmt]:
    return node.body[ast.get_docstring(node, clean=False) is not None :]


def project_around(path: Path) -> Project:
    """Without pytest's configuration, since reading that runs conftest files."""
    if not path.exists():
        raise LeanProofError(f"there is no file or folder {path}")
    if not path.is_dir() and path.suffix != ".py":
        raise LeanProofError(f"{path} is neither a folder nor a .py file")
    outside = [up for up in (path, *path.parents) if up.is_dir()]
    outside = outside[next(i for i, up in enumerate(outside) if not _is_package(up)) :]
    marked = (up for up in outside if any((up / mark).exists() for mark in _PROJECT_MARKS))
    root = next(marked, Path.cwd() if Path.cwd() in outside else outside[0])
    if not Project(root, root / "proofs").is_first_party(path / "_"):
        root = outside[0]  # an installed package, or the like
    return Project(root, root / "proofs")


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file() and folder != folder.parent


class QuickIndex(Index):
    """Takes `a.b` in a package for its module `a`, and never for a name that `*` has brought in."""

    def _attribute(
        self, module: Module, parts: tuple[str, ...], seen: set[object]
    ) -> Iterator[Target]:
        if parts[1:] and module.path.name == "__init__.py":
            inner = module.path.parent / parts[0]
            if inner.is_dir() or inner.with_suffix(".py").is_file():
                return
        yield from super()._attribute(module, parts, seen)


class Sources:
    def __init__(self, index: Index, path: Path) -> None:
        self.index, self.path = index, path
        self.unreadable: set[Path] = set()
        inside = [str(path)] if path.is_file() else list(Project(path, path).python_files())
        self._contents = {file: read_bytes(file) for file in inside}
        start = len(str(path))
        self._product = dict.fromkeys(
            file
            for file in inside
            if not _NOT_THE_PRODUCT.search(file[start:].replace(os.sep, "/"))
        )

    def count_functions(self) -> int:
        return sum(len(_DEFINES.findall(self._contents[file])) for file in self._product)

    def candidates(self, *, on_objects: bool) -> Iterator[Candidate]:
        """Either the methods that need an object of an ordinary class, or all the others."""
        clues = (b"def ",) if on_objects else _WITHOUT_OBJECTS
        for file in self._product:
            content = self._contents[file]
            if not any(clue in b"\n" + content.removeprefix(codecs.BOM_UTF8) for clue in clues):
                continue
            if (module := self.index.module(Path(file))) is None:
                self.unreadable.add(Path(file))
            elif all(part.isidentifier() for part in module.name.split(".")):
                yield from (e for e in candidates_in(module) if e.needs_object == on_objects)

    def claimed(self) -> set[ast.AST]:
        """The functions that have `@proves`, or that an adapter with it calls."""
        found: set[ast.AST] = set()
        files = [file for file, content in self._contents.items() if b"@proves" in content]
        for folder in ("tests", "test"):
            if not (tests := self.index.project.root / folder).is_relative_to(self.path):
                files += Project(tests, tests).files_mentioning(["@proves"])
        for module in filter(None, (self.index.module(Path(file)) for file in files)):
            for each in candidates_in(module):
                if "proves" in each.marks:
                    found.update([called.node for called in self.called_by(each)] or [each.node])
        return found

    def called_by(self, adapter: Candidate) -> Iterator[Candidate]:
        """The functions of other modules that an adapter in the tests folder calls."""
        if not _NOT_THE_PRODUCT.search(self.index.project.shown(adapter.module.path)):
            return
        calls = (n for s in adapter.node.body for n in ast.walk(s) if isinstance(n, ast.Call))
        for parts in filter(None, (dotted_parts(call.func) for call in calls)):
            for unit in self.index.resolve(adapter.module, parts):
                if isinstance(unit, Unit) and unit.module is not adapter.module:
                    nodes = unit.methods.get(parts[-1], unit).nodes
                    yield from (each for each in candidates_in(unit.module) if each.node in nodes)

    def call_sites(self, candidate: Candidate, *, in_product: bool) -> list[CallSite]:
        """By name, in the files that also name its class, module or package."""
        name = candidate.node.name.encode()
        call = re.compile(rb"%s(?<!\w%s)(?<!def %s)\(" % (name, name, name))
        homes = [candidate.owner.name] if candidate.owner else candidate.module.name.split(".")[-2:]
        found = []
        for file, content in self._contents.items():
            if (file in self._product) != in_product or name + b"(" not in content:
                continue
            if file != str(candidate.module.path) and not any(h.encode() in content for h in homes):
                continue
            for at in (match.start() for match in call.finditer(content)):
                before = content[content.rfind(b"\n", 0, at) + 1 : at]
                receiver = re.search(rb"(\w*)\.$", before)
                is_other = receiver and not candidate.owner and receiver[1].decode() not in homes
                if not (is_other or b">>>" in before or b"#" in before):
                    text = content[at : at + 300].decode(errors="replace")
                    found.append(CallSite(file, content.count(b"\n", 0, at) + 1, text))
        return found


def candidates_in(module: Module) -> Iterator[Candidate]:
    lines = module.text.split("\n")
    for top in module.tree.body:
        owner = top if isinstance(top, ast.ClassDef) else None
        # The last definition of a name is the one that counts.
        named = {n.name: n for n in (owner.body if owner else [top]) if type(n) is ast.FunctionDef}
        for name, node in named.items():
            body = body_of(node)
            if (
                not body
                or name.startswith("__")
                or (node.end_lineno or 0) - body[0].lineno > _LONGEST
            ):
                continue
            if owner is None and module.units[name].nodes[-1] is not node:
                later = module.units[name].nodes[-1]
                if isinstance(later, ast.FunctionDef | ast.Assign):
                    continue
            found = Candidate(
                module, node, owner, "\n".join(lines[body[0].lineno - 1 : node.end_lineno])
            )
            if not node.decorator_list or found.marks.isdisjoint(_NEVER_PLAIN):
                yield found
