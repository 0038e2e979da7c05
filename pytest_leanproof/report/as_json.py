"""Verdicts as JSON, for other programs."""

import json
from typing import Any

from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.report.outcome import RunOutcome

SCHEMA = 1


def function_data(verdict: Verdict) -> dict[str, Any]:
    data = verdict.as_data()
    statuses = list(dict.fromkeys(problem.status for problem in verdict.problems))
    return {**data, "problems": statuses, "details": data["problems"]}


def report_json(run: RunOutcome) -> str:
    functions = []
    for verdict in run.verdicts:
        place, effort = run.places[verdict.name], run.efforts.get(verdict.name)
        functions.append(function_data(verdict) | {"path": place.path, "line": place.line})
        if effort:
            functions[-1]["agent"] = vars(effort)
    report = {"schema": SCHEMA, "functions": functions, "left_out": run.left_out}
    if base := run.comparison:
        report["base"] = vars(base) | {"changes": [vars(change) for change in base.changes]}
    return json.dumps(report, indent=2) + "\n"
