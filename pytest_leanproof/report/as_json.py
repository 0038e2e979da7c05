"""Verdicts as JSON, for other programs."""

import json
from collections.abc import Iterable
from typing import Any

from pytest_leanproof.gate.verdict import Verdict

SCHEMA = 1


def function_data(verdict: Verdict) -> dict[str, Any]:
    data = verdict.as_data()
    statuses = list(dict.fromkeys(problem.status for problem in verdict.problems))
    return {**data, "problems": statuses, "details": data["problems"]}


def report_json(verdicts: Iterable[Verdict], left_out: int) -> str:
    functions = [function_data(verdict) for verdict in sorted(verdicts, key=lambda v: v.name)]
    return (
        json.dumps({"schema": SCHEMA, "functions": functions, "left_out": left_out}, indent=2)
        + "\n"
    )
