"""The closing table of what the agent tried, and what that cost."""

import os
from collections.abc import Sequence

from pytest_leanproof.reprove.agent.effort import Effort


def effort_lines(efforts: Sequence[Effort]) -> list[str]:
    def row(name: str, each: Sequence[Effort], outcome: str) -> tuple[str, ...]:
        tries, seconds, dollars = (
            sum(getattr(effort, field) for effort in each)
            for field in ("tries", "seconds", "dollars")
        )
        return name, str(tries), f"{seconds:.0f} s", f"${dollars:.2f}", outcome

    rows: list[tuple[str, ...]] = [("agent", "tries", "time", "cost", "outcome")]
    rows += [row(each.name, [each], each.outcome) for each in efforts]
    rows += [row("total", efforts, "")] * (len(efforts) > 1)
    width = max(len(name) for name, *_ in rows)
    lines = [
        "{:<{width}} {:>6} {:>7} {:>7}  {}".format(*each, width=width).rstrip() for each in rows
    ]
    if transcripts := [each.transcript for each in efforts if each.transcript]:
        lines.append(f"Transcript{'s' * (len(transcripts) > 1)}: {os.path.commonpath(transcripts)}")
    if failure := next((each.failure for each in efforts if each.failure), None):
        lines.append(f"The agent is unavailable: {failure}")
    return lines
