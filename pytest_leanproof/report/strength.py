"""`leanproof strength` as text and as JSON."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from pytest_leanproof.gate.strength import MutantResult
from pytest_leanproof.report.as_json import SCHEMA


def _counts(results: Sequence[MutantResult]) -> dict[str, int]:
    return {
        "mutants": len(results),
        "caught": sum(each.caught for each in results),
        "break_a_claim": sum(bool(each.broken_claims) for each in results),
    }


def shares_text(title: str, results: Sequence[MutantResult]) -> str:
    total, caught, breaking = _counts(results).values()
    if not total:
        return f"{title}: nothing to mutate"
    return (
        f"{title}: {total} mutants\n"
        f"  the differential test catches {caught} ({caught / total:.0%}): how tight the link is\n"
        f"  {breaking} break a claim ({breaking / total:.0%}): how much the claims say"
    )


def survivors_text(results: Sequence[MutantResult]) -> str:
    groups = {
        "Not caught (equivalent, or no input shows the difference)": [
            r for r in results if not r.caught
        ],
        "Caught, but no claim objects": [r for r in results if r.caught and not r.broken_claims],
    }
    lines = []
    for title, group in groups.items():
        lines += [f"  {title}:"] if group else []
        lines += [textwrap.indent(f"{r.path}:{r.line}\n{r.diff}", "    ") for r in group]
    return "\n".join(lines)


def strength_json(functions: Mapping[str, Sequence[MutantResult]]) -> str:
    data = [
        {"name": name, **_counts(results), "results": list(map(asdict, results))}
        for name, results in functions.items()
    ]
    return json.dumps({"schema": SCHEMA, "functions": data}, indent=2)
