"""What an expression can stand for while it is translated."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from pytest_leanproof.reprove.translate.kinds import BOOL, Kind
from pytest_leanproof.reprove.translate.sharing import NEW, UNTRACKED, Sharing, combined

if TYPE_CHECKING:
    from pytest_leanproof.reprove.translate.frames import Frame
    from pytest_leanproof.reprove.translate.sources import FunctionNode

# Lean's precedences.
ATOM, APPLIED, POWER, PRODUCT, SUM = 99, 90, 75, 70, 65
RELATION, NOT, AND, OR, LOWEST = 50, 40, 35, 30, 0

# The number of a frame, and the name of one of its variables.
Key: TypeAlias = tuple[int, str]
Raised: TypeAlias = frozenset[type[BaseException]]


@dataclass(frozen=True)
class Term:
    """A Lean expression that cannot raise."""

    code: str
    kind: Kind
    level: int = field(default=APPLIED, compare=False)
    is_prop: bool = False
    needs_type: bool = field(default=False, compare=False)  # such as `[]`, `none` and numerals
    sharing: Sharing = field(default=NEW, compare=False)
    narrowed_from: Term | None = field(default=None, compare=False)
    opposite: str = field(default="", compare=False)  # the negation of a relation

    def at(self, level: int) -> str:
        """The code as an operand, where Lean knows which type to expect."""
        return self.code if self.level >= level else f"({self.code})"

    @property
    def argument(self) -> str:
        return self.at(ATOM)

    @property
    def typed(self) -> str:
        """The code as an argument from which Lean must learn the type."""
        return f"({self.code} : {self.kind.lean()})" if self.needs_type else self.argument

    def shared(self, sharing: Sharing) -> Term:
        """With as much of `sharing` as a value of this type can have."""
        within = list(self.kind.walk())
        possible = Sharing(
            sharing.own if self.kind.is_mutable else NEW.own,
            sharing.inner if self.kind.holds_mutable else NEW.inner,
            sharing.watched if any(each.is_view for each in within) else NEW.watched,
        )
        return dataclasses.replace(self, sharing=possible)

    def made_from(self, *sources: Value) -> Term:
        """As a new container whose items come from `sources`, perhaps more than once each."""
        given = combined(map(sharing_of, sources))
        return self.shared(
            Sharing(inner=given.own | given.inner | {UNTRACKED}, watched=given.marks)
        )

    def retyped(self, kind: Kind) -> Term:
        return dataclasses.replace(self, kind=kind, narrowed_from=None)


@dataclass(frozen=True, eq=False)
class Static:
    """A Python object that is known now. `term` is its Lean form, if it has one."""

    value: Any
    term: Term | None = None
    narrowed_from: Term | None = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Static) or type(self.value) is not type(other.value):
            return False
        plain = type(self.value) in (int, str, bytes)
        return self.value is other.value or (plain and self.value == other.value)

    def __hash__(self) -> int:
        return hash(type(self.value))


@dataclass(frozen=True)
class Items:
    """A tuple of known length, whose items need not be data. With `keywords`, a `**kwargs`."""

    items: tuple[Value, ...]
    keywords: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Closure:
    """A lambda or a nested function."""

    node: FunctionNode
    frame: Frame
    defaults: dict[str, Value]


@dataclass(frozen=True)
class Method:
    """A method taken off its object, which a hidden variable holds."""

    receiver: Key
    name: str


@dataclass(frozen=True)
class Lazy:
    """An iterator that can raise while it is read. `code` is a `Py.Result` of all its items."""

    code: str
    kind: Kind
    raises: Raised
    sharing: Sharing = field(default=NEW, compare=False)


@dataclass(frozen=True)
class Unusable:
    """What a variable holds once reading it could not be translated faithfully."""

    reason: str = field(compare=False)
    is_unbound: bool = field(default=False, compare=False)


def unbound(key: Key) -> Unusable:
    return Unusable(f"{key[1]}, which is not assigned on every path to here", is_unbound=True)


def is_perhaps_unbound(value: Value) -> bool:
    return isinstance(value, Term) and value.kind.cls is UnboundLocalError


Value: TypeAlias = Term | Static | Items | Closure | Method | Lazy | Unusable
Env: TypeAlias = dict[Key, Value]


def prop(code: str, level: int = RELATION) -> Term:
    return Term(code, BOOL, level, is_prop=True)


def sharing_of(value: Value) -> Sharing:
    match value:
        case Term() | Lazy():
            return value.sharing
        case Static(term=Term() as term):
            return term.sharing
        case Items():
            return combined(sharing_of(item).as_item() for item in value.items)
    return NEW


def leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, Items):
        for item in value.items:
            yield from leaves(item)
    else:
        yield value


def map_terms(value: Value, change: Callable[[Term], Value]) -> Value:
    if isinstance(value, Items):
        return Items(tuple(map_terms(item, change) for item in value.items), value.keywords)
    return change(value) if isinstance(value, Term) else value


def describe(value: Value) -> str:
    match value:
        case Term() | Lazy():
            return str(value.kind)
        case Static(value=known):
            name = getattr(known, "__qualname__", None)
            return name if isinstance(name, str) else type(known).__qualname__
        case Items():
            return "tuple"
    return "a function"
