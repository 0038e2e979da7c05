"""The comparison with a base, as text."""

import shlex
import textwrap
from collections.abc import Iterable

from pytest_leanproof.gate.promises import KINDS, Change, Comparison
from pytest_leanproof.report.terminal import tally


def headline(comparison: Comparison) -> str:
    counts = tally((change.kind for change in comparison.changes), KINDS)
    return f"Promises against {comparison.ref} ({comparison.commit[:10]}): {counts or 'no change'}"


def change_line(change: Change) -> str:
    return f"{change.kind}{' (accepted)' * change.accepted} {change.name}: {change.text}"


def how_to_accept(changes: Iterable[Change]) -> str:
    names = dict.fromkeys(change.name for change in changes)
    options = " ".join(f"--leanproof-accept={shlex.quote(name)}" for name in names)
    return f"Undo that. If a reviewer agrees to it, add: {options}"


def comparison_lines(comparison: Comparison, *, verbose: bool) -> list[str]:
    lines = [headline(comparison)]
    for change in comparison.changes:
        if verbose or change.kind != "repinned":
            lines.append(textwrap.indent(change_line(change), "  "))
        if verbose and change.diff:
            lines.append(textwrap.indent(change.diff, "    "))
    return lines


def refusal_text(comparison: Comparison) -> str:
    blocks = (
        "\n".join(filter(None, [change_line(change), textwrap.indent(change.diff, "  ")]))
        for change in comparison.failing
    )
    title = f"This changes what {comparison.ref} promises"
    return "\n\n".join([title, *blocks, how_to_accept(comparison.failing)])
