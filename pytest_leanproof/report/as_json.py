"""Verdicts as JSON, for other programs."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pytest_leanproof.gate.verdict import Verdict

if TYPE_CHECKING:
    from pytest_leanproof.reprove.agent.effort import Effort

SCHEMA = 1


def function_data(verdict: Verdict) -> dict[str, Any]:
    data = verdict.as_data()
    statuses = list(dict.fromkeys(problem.status for problem in verdict.problems))
    return {**data, "problems": statuses, "details": data["problems"]}


def report_json(verdicts: Iterable[Verdict], left_out: int, efforts: Mapping[str, "Effort"]) -> str:
    functions = [function_data(verdict) for verdict in sorted(verdicts, key=lambda v: v.name)]
    for function in functions:
        if effort := efforts.get(function["name"]):
            function["agent"] = vars(effort)
    return (
        json.dumps({"schema": SCHEMA, "functions": functions, "left_out": left_out}, indent=2)
        + "\n"
    )
