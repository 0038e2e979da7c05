"""What the checker says of one function's Lean files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pytest_leanproof.source.text import digest

Standing = Literal["missing", "unfinished", "proved", "other"]


@dataclass(frozen=True)
class Note:
    """`status` is "rejected", "unproved", or "goals" for the answer to a probe."""

    status: str
    path: str
    line: int
    message: str


@dataclass(frozen=True)
class ClaimInput:
    name: str
    shape: Any
    feeds: int | None  # the parameter that the claim passes it as


@dataclass(frozen=True)
class Statement:
    """`Claim.NAME`, and the theorems about it."""

    meaning: str
    text: str
    elaborated: str
    line: int
    proof: Standing
    bug: Standing
    witness: Standing
    witness_goal: str
    axioms: tuple[str, ...]
    # None if not even the assumptions can be evaluated; `obstacle` then says why.
    inputs: tuple[ClaimInput, ...] | None
    obstacle: str | None
    decides: bool
    # For a contract: digests of the other functions' models.
    partners: tuple[str, ...] = ()

    @classmethod
    def from_reply(cls, reply: dict[str, Any]) -> "Statement":
        inputs = reply["inputs"]
        return cls(
            meaning=digest(reply["meaning"]),
            text=reply["text"],
            elaborated=reply["elaborated"],
            line=reply["line"],
            proof=reply["proof"],
            bug=reply["bug"],
            witness=reply["witness"],
            witness_goal=reply["witnessGoal"],
            axioms=tuple(sorted(reply["axioms"])),
            inputs=None if inputs is None else tuple(ClaimInput(n, *rest) for n, rest in inputs),
            obstacle=reply["obstacle"],
            decides=reply["decides"] and inputs is not None,
            partners=tuple(map(digest, reply["partners"])),
        )


@dataclass(frozen=True)
class Loaded:
    notes: tuple[Note, ...] = ()
    # The shapes of the parameters, and of the whole `Py.Result`.
    signature: tuple[list[Any], Any] | None = None
    signature_error: str | None = None
    model_error: str | None = None
    model_meaning: str = ""
    # For each type of the user's: its constructors, and their fields' names and shapes.
    declared: dict[str, list[Any]] = field(default_factory=dict)
    statements: dict[str, Statement] = field(default_factory=dict)
    # Where each name in the function's namespace is declared.
    places: dict[str, tuple[str, int]] = field(default_factory=dict)
    literals: tuple[int | str, ...] = ()
    # The other files that were imported or looked for, with their texts.
    imported: dict[Path, str | None] = field(default_factory=dict)

    @property
    def runs(self) -> bool:
        return self.signature is not None and self.model_error is None
