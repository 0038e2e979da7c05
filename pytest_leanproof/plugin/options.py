"""Command-line options and ini settings."""

import argparse
import math
from typing import Any, NamedTuple

import pytest


class Startup(NamedTuple):
    """How things stood before the first conftest file ran."""

    sys_path: tuple[str, ...]
    option_names: frozenset[str]


COLLECTION = "leanproof-collection"
STARTUP = pytest.StashKey[Startup]()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def dollars(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount above 0")
    return float(text)


class Shard(NamedTuple):
    number: int
    total: int


def shard(text: str) -> Shard:
    number, _, total = text.partition("/")
    if not (number.isdecimal() and total.isdecimal() and 1 <= int(number) <= int(total)):
        raise argparse.ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N, such as 2/4")
    return Shard(int(number), int(total))


# Each is --leanproof-NAME for pytest, and --NAME for `leanproof prove`.
AGENT_OPTIONS: dict[str, dict[str, Any]] = {
    "agent": {"metavar": "NAME", "help": "the agent: claude (default), none, or a plugin's"},
    "model": {"metavar": "NAME", "help": "the agent's model"},
    "policy": {"metavar": "PATH", "help": "a file of changes to the agent's policy"},
    "tries": {"metavar": "N", "type": positive, "help": "the agent's tries for each function (30)"},
    "dollars": {
        "metavar": "N",
        "type": dollars,
        "help": "what the agent may cost in this run (20)",
    },
}


def add_options(parser: pytest.Parser) -> None:
    add = parser.getgroup("leanproof", "Lean proofs about functions with @proves").addoption
    add(
        "--reprove",
        action="store_true",
        help="bring models, proofs and pins up to date, then judge",
    )
    for name, option in AGENT_OPTIONS.items():
        add(f"--leanproof-{name}", **option)
    add("--leanproof-cases", metavar="N", type=positive, help="inputs for each function (10000)")
    add(
        "--leanproof-seconds",
        metavar="N",
        type=positive,
        help="search each function for this long at most",
    )
    add("--leanproof-seed", metavar="N", type=int, default=0, help="seed of the inputs (0)")
    add("--leanproof-no-cache", action="store_true", help="check everything again")
    add("--leanproof-locked", action="store_true", help="fail a function that differs from its pin")
    add("--leanproof-json", metavar="PATH", help="write the verdicts as JSON")
    add("--leanproof-markdown", metavar="PATH", help="write a summary as Markdown")
    add("--leanproof-annotations", action="store_true", help="print annotations for GitHub Actions")
    add("--leanproof-base", metavar="REF", help="fail on promises changed or dropped since REF")
    add(
        "--leanproof-accept",
        metavar="NAME",
        action="append",
        default=[],
        help="accept such changes: to FUNCTION, to FUNCTION::CLAIM, or all",
    )
    add("--leanproof-shard", metavar="K/N", type=shard, help="judge part K of N of the functions")
    number: Any = "int" if pytest.version_tuple >= (8, 4) else "string"
    parser.addini("leanproof_dir", "the folder of models, proofs and pins", default="proofs")
    parser.addini(
        "leanproof_exclude", "globs of paths that hold no claims of this project", type="args"
    )
    parser.addini("leanproof_model", "the agent's model")
    parser.addini("leanproof_policy", "a file of changes to the agent's policy")
    parser.addini("leanproof_cases", "inputs for each function", type=number, default=None)
    parser.addini(
        "leanproof_proof_seconds", "CPU time for each Lean declaration", type=number, default=None
    )
    parser.addini("leanproof_proof_megabytes", "memory for Lean", type=number, default=None)
