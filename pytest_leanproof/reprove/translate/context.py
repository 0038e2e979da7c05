"""The state of one translation, and the steps by which every construct adds to the model."""

from __future__ import annotations

import ast
import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from pytest_leanproof.differential.types.records import Declared
from pytest_leanproof.reprove.translate.definitions import Definitions
from pytest_leanproof.reprove.translate.frames import Frame, Path
from pytest_leanproof.reprove.translate.kinds import NEVER, Kind
from pytest_leanproof.reprove.translate.literals import static, term_of
from pytest_leanproof.reprove.translate.refusal import Declined, Refusal
from pytest_leanproof.reprove.translate.sharing import NEW, UNTRACKED, Mark
from pytest_leanproof.reprove.translate.text import Names, is_token
from pytest_leanproof.reprove.translate.tree import Hole, If, Let, Match, Throw, Unmodelled
from pytest_leanproof.reprove.translate.values import ATOM, Env, Static, Term, Value, sharing_of

if TYPE_CHECKING:
    from pytest_leanproof.reprove.translate.loops import Loop
    from pytest_leanproof.reprove.translate.recursion import Activation

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Any])
_MAX_STEPS = 150_000


class Ended(Exception):
    """The current path has raised, so nothing follows on it."""


class Table(dict[Any, Callable[..., Any]]):
    """Handlers by what they translate."""

    def __call__(self, *keys: object) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.update(dict.fromkeys(keys, handler))
            return handler

        return register


EXPRESSIONS, STATEMENTS = Table(), Table()
FUNCTIONS = Table()  # by the live builtin
METHODS = Table()  # by the name of the kind, and of the method
MUTATORS = Table()  # likewise; these get a `Place`

_CONSTRUCTS = {
    "Global": "a global statement",
    "ClassDef": "a class definition",
    "AsyncFunctionDef": "a nested async def",
    "AsyncFor": "async for",
    "Yield": "a yield whose value is used",
    "TryStar": "except*",
    "TemplateStr": "a t-string",
}


@dataclass
class Log:
    """What has happened so far, for the checks that look back."""

    changes: list[frozenset[Mark]] = field(default_factory=list)
    reads: list[frozenset[Mark]] = field(default_factory=list)
    loops: dict[ast.AST, Loop] = field(default_factory=dict)


class Context:
    frame: Frame

    def __init__(self, declared: Iterable[Declared], *, self_contained: bool = False) -> None:
        """A `self_contained` text, such as a statement, has helpers and constants written out."""
        self.names = Names()
        self.definitions = Definitions(self.names, declared)
        self.self_contained = self_contained
        self.path = Path(Hole(), {})
        self.log = Log()
        self.calls: list[Activation] = []
        self.try_depth = 0
        self.perhaps_unbound: frozenset[str] = frozenset()
        # What a call means in this translation alone, by the live function or class.
        self.stand_ins: dict[object, Callable[[Sequence[Value], Mapping[str, Value]], Value]] = {}
        # Whether a float such as 60.0 is taken for an int, as the readings of a clock then are.
        self.whole_floats = False
        self.serial = itertools.count(1)
        self._steps = 0

    @property
    def env(self) -> Env:
        return self.path.env

    def eval(self, node: ast.expr) -> Value:
        value: Value = self._dispatch(EXPRESSIONS, node)
        return value

    def execute(self, node: ast.stmt) -> list[Path]:
        """The paths on which the statement ends normally."""
        try:
            paths: list[Path] | None = self._dispatch(STATEMENTS, node)
        except Ended:
            return []
        return [self.path] if paths is None else paths

    def _dispatch(self, table: Table, node: ast.expr | ast.stmt) -> Any:
        with self.located(node):
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise Declined("code with this many paths")
            if type(node) not in table:
                name = type(node).__name__
                raise Declined(_CONSTRUCTS.get(name, f"the construct {name}"))
            return table[type(node)](self, node)

    @contextlib.contextmanager
    def located(self, node: ast.expr | ast.stmt | ast.pattern) -> Iterator[None]:
        source = self.frame.source
        try:
            yield
        except Declined as declined:
            place = (source.file, node.lineno, source.line(node.lineno))
            declined.refusal = declined.refusal or Refusal(declined.construct, *place)
            raise

    def eval_all(self, nodes: Iterable[ast.expr]) -> list[Value]:
        found = [(self.eval(node), len(self.log.changes)) for node in nodes]
        for value, moment in found:
            self.check_unchanged(value, moment)
        return [value for value, _ in found]

    def check_unchanged(self, value: Value, since: int) -> None:
        marks = sharing_of(value).marks - {UNTRACKED}
        if any(marks & changed for changed in self.log.changes[since:]):
            raise Declined("aliased mutation: an operand changes while the expression is evaluated")

    def constant(self, value: object) -> Static:
        if self.whole_floats and type(value) is float and value.is_integer():
            value = int(value)
        return static(value, self.definitions.kind_of_class)

    def variable(self, name: str, kind: Kind, *, temporary: bool = False) -> Term:
        return Term(self.names.new(name, kind, temporary=temporary), kind, ATOM)

    def grow(self, make: Callable[[Hole], Let]) -> None:
        body = Hole(narrowed=self.path.hole.narrowed)
        self.path.hole.node = make(body)
        self.path = Path(body, self.env)

    def let(self, name: str, value: Value, *, temporary: bool = False) -> Term:
        term = term_of(value)
        bound = self.variable(name, term.kind, temporary=temporary)
        self.grow(lambda body: Let(bound.code, term.kind.lean(), term.code, body))
        return bound.shared(term.sharing)

    def reusable(self, value: T, name: str = "value") -> T | Term:
        """The value in a form that is cheap to write more than once."""
        if isinstance(value, Term) and not is_token(value.code) and len(value.code) > 24:
            return self.let(name, value, temporary=True)
        return value

    def bind(
        self, code: str, kind: Kind, *raises: type[BaseException], name: str = "value"
    ) -> Term:
        """The value of `code`, a `Py.Result`."""
        bound = self.variable(name, kind, temporary=True)
        state = dict(self.env)
        self.grow(lambda body: Let(bound.code, kind.lean(), code, body, frozenset(raises), state))
        if kind == NEVER:
            self.throw(Unmodelled)
        return bound.shared(NEW)

    def throw(self, cls: type[BaseException]) -> NoReturn:
        self.path.hole.node = Throw(frozenset({cls}), dict(self.env))
        raise Ended

    def fork(self, condition: Value) -> tuple[list[Path], list[Path]]:
        """The paths, one at most each, on which a condition is true and false."""
        if isinstance(condition, Static):
            return ([self.path], []) if condition.value else ([], [self.path])
        assert isinstance(condition, Term)
        then, otherwise = self.path.branch(), self.path.branch()
        self.path.hole.node = If(condition, then.hole, otherwise.hole)
        return [then], [otherwise]

    def match(self, subject: str, patterns: Sequence[str]) -> list[Path]:
        paths = [self.path.branch() for _ in patterns]
        arms = [(pattern, path.hole) for pattern, path in zip(patterns, paths, strict=True)]
        self.path.hole.node = Match(subject, arms)
        return paths

    def raise_if(self, condition: Value, cls: type[BaseException]) -> None:
        failing, passing = self.fork(condition)
        self.each(failing, lambda: self.throw(cls))
        if not passing:
            raise Ended
        self.path = passing[0]

    def each(self, paths: Iterable[Path], step: Callable[[], list[Path] | None]) -> list[Path]:
        """Take a step on each path. One that returns None leaves its path open where it is."""
        found = []
        for self.path in paths:
            with contextlib.suppress(Ended):
                after = step()
                found += [self.path] if after is None else after
        return found

    def forget(self, frame: Frame) -> None:
        """Drop the variables of a frame that has ended."""
        self.path.env = {key: value for key, value in self.env.items() if key[0] != frame.number}

    @contextlib.contextmanager
    def aside(self) -> Iterator[Hole]:
        """Translate into a tree of its own, leaving the current path as it is."""
        before = self.path
        self.path = before.branch()
        try:
            yield self.path.hole
        finally:
            self.path = before

    @contextlib.contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        before, self.frame = getattr(self, "frame", frame), frame
        try:
            yield
        finally:
            self.frame = before
