"""One activation of a function or comprehension, and the ways out of it."""

from __future__ import annotations

import ast
import enum
from dataclasses import dataclass, field
from types import FunctionType

from pytest_leanproof.reprove.translate.sources import Source
from pytest_leanproof.reprove.translate.tree import Hole
from pytest_leanproof.reprove.translate.values import Env, Key

# Hidden variables. No Python name has a space in it.
VALUE: Key = (0, "the value")
YIELDED = "the yielded"


@dataclass(eq=False)
class Path:
    """An open end of the tree, and what each variable of every frame holds there."""

    hole: Hole
    env: Env

    def branch(self) -> Path:
        return Path(Hole(narrowed=self.hole.narrowed), dict(self.env))


class Jump(enum.Enum):
    CONTINUE = enum.auto()
    BREAK = enum.auto()
    RETURN = enum.auto()


@dataclass(eq=False)
class Frame:
    """`function` is the live one whose globals and cells are in scope."""

    number: int
    function: FunctionType
    source: Source
    names: frozenset[str]
    last_reads: dict[str, float] | None = None
    parent: Frame | None = None
    exits: list[tuple[Jump, Path]] = field(default_factory=list)
    handling: type[BaseException] | None = None
    node: ast.AST | None = None

    def key(self, name: str) -> Key | None:
        """The variable that a name means here, or None for a global or a live cell."""
        if name in self.names:
            return (self.number, name)
        return self.parent.key(name) if self.parent else None

    def is_dead(self, key: Key, line: int) -> bool:
        """Whether nothing from `line` on reads the variable."""
        if self.last_reads is None or key[0] != self.number or key[1] not in self.names:
            return False
        return self.last_reads.get(key[1], 0) < line

    def take_exits(self, since: int, *jumps: Jump) -> list[Path]:
        later = self.exits[since:]
        self.exits[since:] = [each for each in later if each[0] not in jumps]
        return [path for jump, path in later if jump in jumps]
