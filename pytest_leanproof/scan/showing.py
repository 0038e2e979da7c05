"""A scan as text, as JSON, and as a module of adapters."""

import json
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pytest_leanproof.report.as_json import SCHEMA
from pytest_leanproof.scan.claims import Claim
from pytest_leanproof.scan.pasting import joined
from pytest_leanproof.scan.ranking import Scan
from pytest_leanproof.scan.suggesting import Suggestion


def _shown(path: str | Path) -> str:
    path = Path(path)
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _translation(each: Suggestion) -> str:
    refusal = each.estimate.refusal
    if refusal is None:
        if each.estimate.ruled_out is None:
            return "yes"
        file, line = each.estimate.ruled_out
        return f"yes. No such call reaches {_shown(file)}:{line}, which you would have to approve."
    place = f"{_shown(refusal.file)}:{refusal.line}"
    if each.estimate.answer == "no":
        return f"no. {place} has {refusal.construct}. The agent, or you, would write the model."
    return f"unknown. At {place}, a scan cannot work out {refusal.construct}."


def _block(each: Suggestion, claims: Sequence[Claim], title: str) -> list[str]:
    if (paste := each.paste(claims)) is None:
        return []
    where = (
        "into a file in your tests folder"
        if each.needs_adapter
        else "above the function, with the imports at the top"
    )
    code = str(paste).replace("\n\n\n", "\n\n")
    return [f"   {title} {where}:", "", textwrap.indent(code, " " * 7)]


def scan_text(scan: Scan) -> str:
    lines = []
    for rank, each in enumerate(scan.suggestions, 1):
        candidate = each.candidate
        place = f"{_shown(candidate.module.path)}:{candidate.node.lineno}"
        lines += [
            f"{rank}. {place}: {candidate.qualname}",
            f"   Why: {', '.join(each.reasons)}",
            f"   Translates: {_translation(each)}",
            *(_block(each, each.claims, "Paste") or [""]),
            *_block(
                each, each.proposed, "The agent proposes this, which nothing has checked. Paste"
            ),
        ]
    done = f" {scan.claimed:,} already have a claim." * bool(scan.claimed)
    if not scan.suggestions:
        return f"Nothing to suggest among {scan.functions:,} functions.{done}"
    return "\n".join(
        [
            *lines,
            f"The best {len(scan.suggestions)} of {scan.functions:,} functions.{done} "
            "Each claim is a guess: keep those that you mean.",
            "Paste one, or write them all to a file with --adapters. Then run: pytest --reprove",
        ]
    )


def _data(each: Suggestion) -> dict[str, Any]:
    candidate, refusal, paste = each.candidate, each.estimate.refusal, each.paste(each.claims)
    proposal = each.paste(each.proposed)
    return {
        "name": candidate.name,
        "path": _shown(candidate.module.path),
        "line": candidate.node.lineno,
        "score": each.score,
        "reasons": each.reasons,
        "callers": each.callers,
        "translates": each.estimate.answer,
        "obstacle": refusal
        and {"construct": refusal.construct, "path": _shown(refusal.file), "line": refusal.line},
        "claims": [claim.name for claim in each.claims],
        "needs_adapter": each.needs_adapter,
        "paste": paste and str(paste),
        "proposed_by_agent": proposal and str(proposal),
    }


def scan_json(scan: Scan) -> str:
    data = {
        "schema": SCHEMA,
        "functions": scan.functions,
        "claimed": scan.claimed,
        "unreadable": sorted(map(_shown, scan.sources.unreadable)),
        "suggestions": list(map(_data, scan.suggestions)),
    }
    return json.dumps(data, indent=2)


def adapters_module(scan: Scan) -> str:
    """An adapter for each function that translates, or that the agent has proposed claims for."""
    chosen = [s for s in scan.suggestions if s.estimate.answer == "yes" or s.proposed]
    tops = {(s.candidate.module.name, s.candidate.qualname.partition(".")[0]) for s in chosen}
    homes = Counter(top.strip("_").lower() for _, top in tops)
    pastes = [
        each.subject.adapter(
            list({c.name: c for c in (*each.claims, *each.proposed)}.values()),
            qualified=homes[each.candidate.qualname.partition(".")[0].strip("_").lower()] > 1,
        )
        for each in chosen
        if each.subject
    ]
    return joined(pastes) if pastes else ""
