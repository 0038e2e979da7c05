"""pin.toml: what a person or `--reprove` has accepted for one function."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from typing import Any, TypeVar

import tomli_w

from pytest_leanproof.errors import LeanProofError

FORMAT = 1
_HEADER = "# Written by `leanproof approve` and `pytest --reprove`. Commit it; do not edit it.\n"
_CONFLICT = re.compile(r"^(<{7}|>{7})", re.MULTILINE)

T = TypeVar("T")


@dataclass(frozen=True)
class Approval:
    """`meaning` and `python` are digests and decide. The texts are for people."""

    meaning: str
    python: str
    claim: str
    statement: str


@dataclass(frozen=True)
class PinnedUnit:
    digest: str
    source: str = ""


@dataclass(frozen=True)
class Pin:
    """Inputs are JSON text. `model` is empty until `--reprove` has accepted the code."""

    model: str = ""
    code: dict[str, PinnedUnit] = field(default_factory=dict)
    # Code that ran although reading the source did not lead to it.
    dynamic: tuple[str, ...] = ()
    approvals: dict[str, Approval] = field(default_factory=dict)
    witnesses: dict[str, str] = field(default_factory=dict)
    unreached: dict[str, str] = field(default_factory=dict)
    # Inputs that once broke a claim.
    inputs: tuple[str, ...] = ()
    # Inputs at the edges of the pinned code's conditions, which an edit may remove.
    boundaries: tuple[str, ...] = ()

    def dumps(self) -> str:
        tables = {
            "model": self.model,
            "inputs": sorted(self.inputs),
            "boundaries": sorted(self.boundaries),
            "dynamic": sorted(self.dynamic),
            "claims": {name: vars(each) for name, each in sorted(self.approvals.items())},
            "witnesses": dict(sorted(self.witnesses.items())),
            "unreached": dict(sorted(self.unreached.items())),
            "code": {name: vars(each) for name, each in sorted(self.code.items())},
        }
        filled = {"format": FORMAT} | {name: table for name, table in tables.items() if table}
        text = tomli_w.dumps(filled, multiline_strings=True).encode(errors="replace").decode()
        # Only within a string can a line start so. Escaped, it is not taken for a conflict.
        return _HEADER + _CONFLICT.sub(lambda mark: f"\\u{ord(mark[0][0]):04x}{mark[0][1:]}", text)


def parse_pin(text: str, path: str) -> Pin:
    if _CONFLICT.search(text):  # within a string, TOML would let them pass
        raise _damaged(path, "it has merge-conflict markers")
    try:
        data = tomllib.loads(text)
        if _typed(data["format"], int) > FORMAT:
            raise LeanProofError(
                f"{path} has format {data['format']}, and this release reads format {FORMAT}.\n"
                "Upgrade pytest-leanproof."
            )
        pin = Pin(
            model=_typed(data.get("model", ""), str),
            boundaries=_texts(data.get("boundaries", [])),
            inputs=_texts(data.get("inputs", [])),
            dynamic=_texts(data.get("dynamic", [])),
            approvals={n: Approval(**_table(t)) for n, t in data.get("claims", {}).items()},
            witnesses=_table(data.get("witnesses", {})),
            unreached=_table(data.get("unreached", {})),
            code={name: PinnedUnit(**_table(t)) for name, t in data.get("code", {}).items()},
        )
        for saved in (*pin.inputs, *pin.boundaries, *pin.witnesses.values()):
            # A lone surrogate is no input: Lean could not be told of it.
            json.dumps(_typed(json.loads(saved), list), ensure_ascii=False).encode()
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise _damaged(path, f"{type(error).__name__}: {error}") from error
    return pin


def _damaged(path: str, cause: str) -> LeanProofError:
    return LeanProofError(
        f"{path} is damaged: {cause}\n"
        "Restore it from version control (after a merge, either side), then run: pytest --reprove"
    )


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not of type {kind.__name__}")
    return value


def _texts(values: object) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in _typed(values, list))


def _table(table: Any) -> dict[str, str]:
    return {name: _typed(value, str) for name, value in _typed(table, dict).items()}
