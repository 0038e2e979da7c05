"""Proofs of `¬ claim` from inputs on which it fails."""

import re
from collections.abc import Iterator

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.reprove.automation.scripts import Goal

_LONG = 200
_STRING = re.compile(r'"((?:\\.|[^"\\])*)"')
_RUN = re.compile(r"(\\u....|\\.|.)\1*", re.DOTALL)
# The kernel goes one level deeper for each item of a long input.
_DEEP = "set_option maxRecDepth 1000000 in\n"
# Instance search alone cannot decide a statement that holds a `match`.
_BY_PARTS = """  repeat' first
      | infer_instance | intro _
      | refine @instDecidableAnd _ _ ?_ ?_ | refine @instDecidableOr _ _ ?_ ?_
      | refine @Py.existsOk _ _ _ _ ?_ | refine @Py.forallOk _ _ _ _ ?_
      | refine @List.decidableBAll _ _ ?_ _ | refine @List.decidableBEx _ _ ?_ _
      | refine @instDecidableForall _ _ ?_ ?_
      | split | dsimp only) ?_)"""


def _by_runs(literal: re.Match[str]) -> str:
    """The kernel is slow to take a long string apart, and a shrunk one has few runs."""
    runs = [(run[1], len(run[0]) // len(run[1])) for run in _RUN.finditer(literal[1])]
    if len(literal[1]) < _LONG or len(runs) > 20:
        return literal[0]
    lists = (f"List.replicate {count} '{char}'".replace("'" * 3, r"'\''") for char, count in runs)
    return f"(String.ofList ({' ++ '.join(lists)}))"


def refutations(claim: str, goal: Goal, inputs: str) -> Iterator[str]:
    """Whole theorems, the likeliest first."""
    compact = _STRING.sub(_by_runs, inputs)
    instance = f"claim {compact}".strip()

    def theorem(*steps: str) -> str:
        head = f"theorem {identifier(f'bug_{claim}')} : ¬ Claim.{identifier(claim)} model := by"
        return "\n  ".join([head, "intro claim", *steps])

    unfold = f"simp only [{', '.join(goal.definitions)}]"
    opened = (f"have broken := {instance}", "revert broken", unfold)
    if compact != inputs:
        yield theorem(*opened, "py_paths", "all_goals grind")
        yield _DEEP + theorem(*opened, "py_simp", "decide +kernel")
    computed = theorem(f"exact absurd ({instance}) (by decide +kernel)")
    yield computed
    yield theorem(
        f"refine absurd ({instance}) (@of_decide_eq_false _ (by", _BY_PARTS, "decide +kernel"
    )
    yield _DEEP + computed
    yield theorem(*opened, "simp +decide")
    yield theorem(*opened, "py_paths", "all_goals grind")
