"""Reads policy.toml, and a user's changes to it."""

import math
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import tomli_w

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import read_text

_JOB_DEFAULTS = {"enabled": True, "tries": 1_000_000}
_FRACTIONAL = ("minutes", "dollars", "silence_seconds")


@dataclass(frozen=True)
class RunLimits:
    tries: int
    minutes: float
    dollars: float
    parallel: int
    silence_seconds: float


@dataclass(frozen=True)
class FunctionLimits:
    tries: int
    idle_tries: int
    requests: int
    minutes: float
    dollars: float


@dataclass(frozen=True)
class JobRules:
    enabled: bool
    tries: int
    tools: list[str]
    writable: list[str]
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Policy:
    run: RunLimits
    function: FunctionLimits
    jobs: dict[str, JobRules]
    text: str


def load_policy(
    path: Path | None = None, *, tries: int | None = None, dollars: float | None = None
) -> Policy:
    """`tries` is for each function, and `dollars` for the run."""
    text = resources.files(__package__).joinpath("policy.toml").read_text(encoding="utf-8")
    data = tomllib.loads(text)
    if path is not None:
        if (own := read_text(path)) is None:
            raise LeanProofError(f"the setting leanproof_policy names {path}, which is missing")
        try:
            data = _merged(data, tomllib.loads(own), "")
        except ValueError as error:
            raise LeanProofError(
                f"{path}: {error}\nTo see what it may change, run: leanproof policy --default"
            ) from error
    for table, key, value in (("function", "tries", tries), ("run", "dollars", dollars)):
        if value is not None:
            data[table] = data[table] | {key: value}
    if data != tomllib.loads(text):
        text = tomli_w.dumps(data)
    jobs = {name: JobRules(**_JOB_DEFAULTS | job) for name, job in data["jobs"].items()}
    return Policy(RunLimits(**data["run"]), FunctionLimits(**data["function"]), jobs, text)


def _merged(default: dict[str, Any], own: dict[str, Any], table: str) -> dict[str, Any]:
    known: dict[str, Any] = _JOB_DEFAULTS | default if "tools" in default else default
    merged = dict(default)
    for key, value in own.items():
        if key not in known:
            raise ValueError(f"there is no key {table}{key}; there are {', '.join(known)}")
        if isinstance(known[key], dict) and isinstance(value, dict):
            merged[key] = _merged(known[key], value, f"{table}{key}.")
        elif wanted := _unmet(key, known[key], value):
            raise ValueError(f"{table}{key} is {value!r}, and must be {wanted}")
        else:
            merged[key] = value
    return merged


def _unmet(key: str, default: object, value: object) -> str | None:
    """What the value would have to be, if it is not."""
    if isinstance(default, dict):
        return "a table"
    if isinstance(default, bool):
        return None if isinstance(value, bool) else "true or false"
    if key in ("before", "after"):
        return None if value == default else f"{default}: a job's checks cannot be changed"
    if isinstance(default, list):
        narrows = isinstance(value, list) and all(each in default for each in value)
        return None if narrows else f"a list with some of {default}"
    if key in _FRACTIONAL:
        fits = (type(value) is int or type(value) is float) and 0 < value < math.inf
        return None if fits else "a number above 0"
    return None if type(value) is int and value > 0 else "a whole number above 0"
