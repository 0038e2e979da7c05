"""The verdicts as one HTML page that needs nothing else."""

import base64
import hashlib
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from pytest_leanproof.gate.verdict import FAILURES, OUTCOMES, STATUSES, Verdict
from pytest_leanproof.report.page.listings import Listing, highlighted, marked_lines, token_styles

_OPEN_UP_TO = 5


@dataclass(frozen=True)
class Shown:
    """A verdict, with the files that it is about."""

    verdict: Verdict
    code: Sequence[Listing] = ()
    model: Listing | None = None
    proofs: Listing | None = None
    # The function's entry in `leanproof strength --json`.
    strength: Mapping[str, Any] = field(default_factory=dict)


def _totals(verdicts: Sequence[Verdict]) -> Counter[str]:
    totals = Counter(claim.outcome for each in verdicts for claim in each.claims)
    for each in verdicts:
        totals.update(
            functions=1,
            failing=int(each.status in FAILURES),
            theorems=each.details.get("theorems", 0),
            cases=each.cases,
            mismatches=sum(problem.status == "drift" for problem in each.problems),
        )
    return totals


def _packages(functions: Sequence[Shown]) -> dict[str, str]:
    """Each function's package. If that would make one row, its module."""

    def owner(name: str, *, parts: int) -> str:
        return name.rsplit(".", parts)[0]

    def module(each: Shown) -> tuple[str, bool]:
        stem, _ = os.path.splitext(os.path.basename(each.code[0].path if each.code else ""))
        name = each.verdict.name
        is_method = stem not in ("", "__init__") and owner(name, parts=2).split(".")[-1] == stem
        is_method = is_method and owner(name, parts=1).split(".")[-1] != stem
        return owner(name, parts=1 + is_method), stem == "__init__"

    modules = {each.verdict.name: module(each) for each in functions}
    packages = {n: m if is_package else owner(m, parts=1) for n, (m, is_package) in modules.items()}
    return packages if len(set(packages.values())) > 1 else {n: m for n, (m, _) in modules.items()}


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def page(title: str, functions: Sequence[Shown]) -> str:
    functions = sorted(functions, key=lambda f: (STATUSES.index(f.verdict.status), f.verdict.name))
    verdicts, packages = [each.verdict for each in functions], _packages(functions)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": "{:,}".format, "highlighted": highlighted}
    script = _asset("page.js")
    return environment.from_string(_asset("page.html")).render(
        title=title,
        functions=functions,
        packages=packages,
        rows={
            package: _totals([each for each in verdicts if packages[each.name] == package])
            for package in sorted(set(packages.values()))
        },
        total=_totals(verdicts),
        statuses={s: n for s in STATUSES if (n := sum(each.status == s for each in verdicts))},
        unchecked=[(each, claim) for each in verdicts for claim in each.claims if claim.unchecked],
        lean=", ".join(sorted({each.lean for each in verdicts if each.lean})),
        all_open=len(functions) <= _OPEN_UP_TO,
        columns=["functions", "failing", *OUTCOMES, "theorems", "cases", "mismatches"],
        failures=FAILURES,
        outcomes=OUTCOMES,
        marked_lines=marked_lines,
        style=Markup(_asset("page.css") + token_styles()),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
