"""A run as GitHub's Markdown, for a job summary or a comment on a pull request."""

import re
from collections.abc import Iterator, Sequence

from pytest_leanproof.gate.promises import Comparison
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.report.outcome import RunOutcome
from pytest_leanproof.report.promises import headline, how_to_accept
from pytest_leanproof.report.terminal import counted, failure_text, total_lines

# GitHub refuses a comment of more than 65,536 characters.
_LONGEST = 60_000
_LONGEST_BLOCK = 8000


def report_markdown(run: RunOutcome) -> str:
    """What matters most comes first, since the end is cut if it is too long."""
    failed = [verdict for verdict in run.verdicts if verdict.problems]
    faults = [f"{counted(len(failed), 'function')} failed"] * bool(failed)
    if run.comparison and (changes := run.comparison.failing):
        faults.append(f"{counted(len(changes), 'change')} to promises not accepted")
    otherwise = "no failure" if run.verdicts else "no function was judged"
    totals = total_lines(run.verdicts) if run.verdicts else []
    totals += [f"This run left out {counted(run.left_out, 'pinned function')}"] * bool(run.left_out)
    blocks = [
        f"## leanproof: {', '.join(faults) or otherwise}\n\n",
        *(f"- {line}\n" for line in totals),
        *_unchecked(run.verdicts),
        *(_promises(run.comparison) if run.comparison else ()),
        *(["\n### Failures\n"] if failed else ()),
        *(_fenced(failure_text(run.places[each.name].nodeid, each)) for each in failed),
        *_notes(run.verdicts),
        *_table(run.verdicts),
    ]
    length = 0
    for position, block in enumerate(blocks):
        if (length := length + len(block)) > _LONGEST:
            blocks[position:] = ["\n**The rest is too long for this page. See the log.**\n"]
            break
    return "".join(blocks)


def _ticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    """In a code span, no markup, link or @mention of the user's takes effect."""
    ticks, flat = _ticks(text, 1), " ".join(text.split()) or "-"
    return f"{ticks} {flat} {ticks}" if "`" in flat else f"`{flat}`"


def _fenced(text: str, language: str = "text") -> str:
    if len(text) > _LONGEST_BLOCK:
        text = f"{text[:_LONGEST_BLOCK]}\n... cut here; see the log"
    ticks = _ticks(text, 3)
    return f"\n{ticks}{language}\n{text}\n{ticks}\n"


def _unchecked(verdicts: Sequence[Verdict]) -> list[str]:
    rows = [
        f"- {_code(f'{verdict.name}::{claim.name}')} assumes {_code(assumption)}\n"
        for verdict in verdicts
        for claim in verdict.claims
        for assumption in claim.unchecked
    ]
    return rows and ["\n### Assumptions that nothing checks\n\n", *rows]


def _notes(verdicts: Sequence[Verdict]) -> list[str]:
    rows = [f"- {_code(each.name)}: {_code(note)}\n" for each in verdicts for note in each.notes]
    return rows and ["\n### Notes\n\n", *rows]


def _promises(comparison: Comparison) -> Iterator[str]:
    yield f"\n### Promises\n\n{_code(headline(comparison))}\n"
    for change in comparison.changes:
        standing = ", accepted" if change.accepted else ", not accepted" * change.fails
        yield f"\n**{change.kind}{standing}** {_code(change.name)}: {_code(change.text)}\n"
        if change.diff and change.weakens:
            yield _fenced(change.diff, "diff")
        elif change.diff:
            diff = _fenced(change.diff, "diff")
            yield f"\n<details><summary>In Lean</summary>\n{diff}\n</details>\n"
    if comparison.failing:
        yield _fenced(how_to_accept(comparison.failing))


def _table(verdicts: Sequence[Verdict]) -> Iterator[str]:
    if verdicts:
        yield "\n### Functions\n\n| Function | Status | Claims about the model | Cases sampled |\n"
        yield "|---|---|---|--:|\n"
    for verdict in verdicts:
        claims = ", ".join(f"{_code(claim.name)} {claim.outcome}" for claim in verdict.claims)
        name = _code(verdict.name).replace("|", r"\|")
        yield f"| {name} | {verdict.status} | {claims} | {verdict.cases:,} |\n"
