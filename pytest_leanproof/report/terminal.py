"""Verdicts as text."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from pytest_leanproof.gate.verdict import OUTCOMES, STATUSES, Problem, Verdict

_MOST_OF_A_KIND = 8
# Only these wait for -v. Any other note limits what a pass means.
_ROUTINE_NOTE = re.compile(
    r"the kernel could not reduce|no input reached \d+ places in third-party"
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def failure_text(title: str, verdict: Verdict) -> str:
    """Problems that share a remedy are followed by it once."""
    groups: dict[tuple[str, str], list[Problem]] = {}
    for problem in verdict.problems:
        groups.setdefault((problem.status, problem.remedy), []).append(problem)
    blocks, previous = [], verdict.status
    for (status, remedy), group in groups.items():
        lines = list(map(_indented, group[:_MOST_OF_A_KIND]))
        if len(group) > _MOST_OF_A_KIND:
            lines.append(f"  ... and {len(group) - _MOST_OF_A_KIND} more")
        body = "\n".join(filter(None, [*lines, textwrap.indent(remedy, "  ")]))
        blocks.append(body if status == previous else f"also {status}:\n{body}")
        previous = status
    blocks += filter(None, ["\n".join(_caveats(verdict))])
    return f"{title}: {verdict.status}\n" + "\n\n".join(blocks)


def _indented(problem: Problem) -> str:
    """A script stays at the margin, on lines of its own, so that it can be pasted."""
    script = (problem.call or "").strip("\n")
    lines = (re.escape(line.strip()) for line in script.splitlines())
    found = "\n" in script and re.search(r"[ \t]*\n[ \t]*".join(lines), problem.message)
    if not found:
        return textwrap.indent(problem.message, "  ")
    before, after = problem.message[: found.start()], problem.message[found.end() :]
    if comments := re.match(r"(\n[ \t]*#.*)+", after):
        script, after = script + textwrap.dedent(comments[0]), after[comments.end() :]
    around = (textwrap.indent(each.strip(), "  ") for each in (before, after))
    return f"\n\n{script}\n\n".join(around).strip("\n")


def _caveats(verdict: Verdict) -> Iterable[str]:
    for claim in verdict.claims:
        yield from (f"unchecked: {claim.name} assumes: {each}" for each in claim.unchecked)
    yield from (f"note: {note}" for note in verdict.notes)


def tally(values: Iterable[str], order: Sequence[str]) -> str:
    counts = Counter(values)
    return ", ".join(f"{counts[each]} {each}" for each in order if counts[each])


def total_lines(verdicts: Sequence[Verdict]) -> list[str]:
    claims = [claim for verdict in verdicts for claim in verdict.claims]
    cached = sum(verdict.cached for verdict in verdicts)
    costly = sum(verdict.too_costly for verdict in verdicts)
    versions = ", ".join(sorted({verdict.lean for verdict in verdicts if verdict.lean}))
    statuses = tally((verdict.status for verdict in verdicts), STATUSES[::-1])
    lines = [
        f"{counted(len(verdicts), 'function')}: {statuses}"
        + f" ({cached} unchanged since the last run)" * bool(cached)
    ]
    if claims:
        outcomes = tally((claim.outcome for claim in claims), OUTCOMES)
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
    return lines


def summary_lines(verdicts: Sequence[Verdict], *, verbose: bool) -> list[str]:
    if verbose:
        lines = [line for each in verdicts for line in verdict_lines(each)] + total_lines(verdicts)
    else:
        lines = total_lines(verdicts) + _brief_caveats(verdicts)
    if any(verdict.status == "revalidated" for verdict in verdicts):
        lines.append("Revalidated code differs from its pin. To pin it, run: pytest --reprove")
    return lines


def _brief_caveats(verdicts: Sequence[Verdict]) -> list[str]:
    """Each text once, with all that it applies to."""
    subjects: dict[str, list[str]] = {}
    routine = 0
    for verdict in verdicts:
        for claim in verdict.claims:
            for each in claim.unchecked:
                name = f"{verdict.name}::{claim.name}"
                subjects.setdefault(f"unchecked assumption: {each}", []).append(name)
        for note in verdict.notes:
            if _ROUTINE_NOTE.match(note):
                routine += 1
            else:
                subjects.setdefault(f"note: {note}", []).append(verdict.name)
    lines = [f"{text} ({', '.join(names)})" for text, names in subjects.items()]
    return lines + [f"{counted(routine, 'note')}; add -v to see more"] * bool(routine)


def verdict_lines(verdict: Verdict) -> Iterable[str]:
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
    yield from (f"  {line}" for line in _caveats(verdict))
