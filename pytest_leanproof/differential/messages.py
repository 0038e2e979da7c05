"""What pytest and the worker say to each other. All of it is plain data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pytest_leanproof.differential.signature import Arguments, Signature
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.source.mutants import Mutant
from pytest_leanproof.store.dependencies import Dependency

MANY_STEPS = 300
# An outcome is `[RETURNED, value]`, `[RAISED, name]`, or an `Abnormal`.
RAISED, RETURNED = 0, 1
# The exception of a model that gave up on a loop or a recursion: `Py.Exception.outOfFuel`.
OUT_OF_FUEL = "<out of fuel>"
# What a claim says of one input. The checker uses the first three too.
UNMET, HOLDS, BROKEN, BAD_ASSUMPTION, NO_CONDITION = range(5)

# How far a comparison was from flipping: a difference, or the two strings that it compared.
Distance = int | float | tuple[str, str]


@dataclass(frozen=True)
class Span:
    """Lines that the fingerprint covers. `changed` is against the pin."""

    path: Path
    first: int
    last: int
    changed: bool


@dataclass(frozen=True)
class Request:
    name: str
    path: Path
    qualname: str
    # The first and last line of the definition, decorators included.
    lines: tuple[int, int]
    claims: tuple[str, ...]
    spans: tuple[Span, ...]
    seed: int = 0
    # An edit to make to the imported code, for `leanproof strength`.
    mutant: Mutant | None = None
    # For a class: each claim's name, method, first and last line; and what they read of it.
    places: tuple[tuple[str, str | None, int, int], ...] = ()
    viewed: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClaimInfo:
    """`form` is "words", "lambda", or "calls" for a function of `f`, which has its own inputs.

    A claim about orders of calls counts as "calls" too.
    """

    form: Literal["words", "lambda", "calls"]
    known_bug: str | None
    effects: frozenset[str]
    arguments: Arguments | None = None
    is_bounded: bool = False
    unchecked: tuple[str, ...] = ()


@dataclass(frozen=True)
class Description:
    signature: Signature
    claims: dict[str, ClaimInfo]
    examples: list[Wire]


@dataclass(frozen=True)
class Budget:
    """What one call may spend. Steps are loop turns and calls; seconds are of CPU time."""

    steps: int = 20_000
    seconds: float = 0.25


@dataclass(frozen=True)
class Abnormal:
    """In place of an outcome that a model could have.

    outside   the input is not one that the function accepts
    skipped   the batch ended before this input
    costly    the call ran out of steps, stack or memory, or its result is too large
    slow      the call ran out of time
    mistyped  the result is not of the declared type
    changed   the call changed the arguments in `names`, of which the model says nothing
    effect    the call tried to write, start a process or use the network
    fatal     the call ended the interpreter
    """

    kind: str
    detail: str = ""
    names: tuple[str, ...] = ()
    outcome: Wire = None


@dataclass
class Batch:
    """What came of some inputs. Keys are positions in the batch."""

    outcomes: list[Wire] = field(default_factory=list)
    claims: dict[str, list[int]] = field(default_factory=dict)
    claim_errors: dict[tuple[str, int], str] = field(default_factory=dict)
    # The input as the function really got it, where a constructor has normalised it.
    rebuilt: dict[int, Wire] = field(default_factory=dict)
    # The instrumented copy gave another outcome.
    wavering: list[int] = field(default_factory=list)
    # The sites that each input reached.
    paths: dict[int, frozenset[int]] = field(default_factory=dict)
    # The steps that each input took, for those that took many.
    steps: dict[int, int] = field(default_factory=dict)
    # The steps of all inputs that were turns of a `while` loop.
    turns: int = 0
    distances: dict[int, dict[int, Distance]] = field(default_factory=dict)
    # Comparisons in code that has changed since the pin.
    changed_comparisons: set[int] = field(default_factory=set)
    constants: list[object] = field(default_factory=list)
    # Lines at which entered functions start, in files that are not in the standard library.
    entered: list[tuple[Path, int]] = field(default_factory=list)
    # What was first read during this batch.
    dependencies: list[Dependency] = field(default_factory=list)


@dataclass(frozen=True)
class Unreached:
    """`key` names the code and the conditions that lead to it, whatever its position."""

    key: str
    path: Path
    line: int
    what: str
    source: str
    first_party: bool
