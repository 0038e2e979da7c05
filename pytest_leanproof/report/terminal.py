"""Verdicts as text."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from pytest_leanproof.gate.verdict import OUTCOMES, STATUSES, Problem, Verdict

_MOST_OF_A_KIND = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def failure_text(title: str, verdict: Verdict) -> str:
    """Problems that share a remedy are followed by it once."""
    groups: dict[tuple[str, str], list[Problem]] = {}
    for problem in verdict.problems:
        groups.setdefault((problem.status, problem.remedy), []).append(problem)
    blocks, previous = [], verdict.status
    for (status, remedy), group in groups.items():
        lines = [problem.message for problem in group[:_MOST_OF_A_KIND]]
        if len(group) > _MOST_OF_A_KIND:
            lines.append(f"... and {len(group) - _MOST_OF_A_KIND} more")
        body = textwrap.indent("\n".join(filter(None, [*lines, remedy])), "  ")
        blocks.append(body if status == previous else f"also {status}:\n{body}")
        previous = status
    blocks += [f"note: {note}" for note in verdict.notes]
    return f"{title}: {verdict.status}\n" + "\n\n".join(blocks)


def _tally(values: Iterable[str], order: Sequence[str]) -> str:
    counts = Counter(values)
    return ", ".join(f"{counts[each]} {each}" for each in order if counts[each])


def summary_lines(verdicts: Sequence[Verdict], *, verbose: bool) -> list[str]:
    claims = [claim for verdict in verdicts for claim in verdict.claims]
    cached = sum(verdict.cached for verdict in verdicts)
    costly = sum(verdict.too_costly for verdict in verdicts)
    versions = ", ".join(sorted({verdict.lean for verdict in verdicts if verdict.lean}))
    lines = [line for verdict in verdicts for line in _details(verdict)] if verbose else []
    lines.append(
        f"{counted(len(verdicts), 'function')}: "
        f"{_tally((v.status for v in verdicts), STATUSES[::-1])}"
        + f" ({cached} unchanged since the last run)"
        * bool(cached)
    )
    if claims:
        outcomes = _tally((claim.outcome for claim in claims), OUTCOMES)
        lines.append(
            f"{counted(len(claims), 'claim')} about the models: {outcomes}"
            + f" (Lean {versions})" * bool(versions)
        )
        lines.append(
            f"{counted(sum(verdict.cases for verdict in verdicts), 'case')} compared between code "
            "and model"
            + f", {costly:,} too costly" * bool(costly)
            + " (a sample, not a proof; no lone surrogates)"
        )
    if not verbose and (noted := sum(len(verdict.notes) for verdict in verdicts)):
        lines.append(f"{counted(noted, 'note')}; add -v to see more")
    if any(verdict.status == "revalidated" for verdict in verdicts):
        lines.append("Revalidated code differs from its pin. To pin it, run: pytest --reprove")
    return lines


def _details(verdict: Verdict) -> Iterable[str]:
    yield f"{verdict.name}: {verdict.status}, {counted(verdict.cases, 'case')}"
    for claim in verdict.claims:
        facts = [claim.outcome]
        if claim.outcome == "bounded":
            facts.append(f"on all {claim.bounded_cases:,} cases")
        if claim.met is not None:
            facts.append(f"assumptions met by {claim.met:.1%} of inputs")
        if claim.witness:
            facts.append(f"witness {textwrap.shorten(claim.witness, 80)}")
        yield f"  {claim.name}: {'; '.join(facts)}"
    yield from (f"  note: {note}" for note in verdict.notes)
