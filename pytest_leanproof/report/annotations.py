"""A run as GitHub's workflow commands, which put each problem at its line of a pull request."""

import dataclasses
import posixpath
from collections.abc import Iterator

from pytest_leanproof.report.outcome import RunOutcome
from pytest_leanproof.report.promises import change_line, how_to_accept
from pytest_leanproof.report.terminal import failure_text

_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_DATA | str.maketrans({":": "%3A", ",": "%2C"})


def annotation_lines(run: RunOutcome, prefix: str) -> Iterator[str]:
    """`prefix` leads from the root of the repository to that of the project."""

    def command(level: str, path: str | None, line: int | None, title: str, text: str) -> str:
        file = path and posixpath.normpath(posixpath.join(prefix, path))
        given = {"file": file, "line": line, "title": title}
        named = (f"{n}={str(value).translate(_IN_PROPERTY)}" for n, value in given.items() if value)
        return f"::{level} {','.join(named)}::{text.translate(_IN_DATA)}"

    for change in run.comparison.changes if run.comparison else ():
        if change.weakens:
            parts = [change_line(change), change.diff, how_to_accept([change]) * change.fails]
            level, title = "error" if change.fails else "notice", f"{change.name}: {change.kind}"
            yield command(level, change.path, change.line, title, "\n".join(filter(None, parts)))
    for verdict in run.verdicts:
        place = run.places[verdict.name]
        # GitHub shows only ten errors of a step, so problems at one line share one.
        lines = [
            (each.path, each.line)
            if each.path and each.line
            else (place.path, place.claims.get(each.claim or "", place.line))
            for each in verdict.problems
        ]
        for spot in dict.fromkeys(lines):
            here = tuple(p for p, at in zip(verdict.problems, lines, strict=True) if at == spot)
            part = dataclasses.replace(verdict, status=here[0].status, problems=here)
            title = f"{verdict.name}: {part.status}"
            yield command("error", *spot, title, failure_text(place.nodeid, part))
        for claim in verdict.claims:
            line, name = place.claims.get(claim.name, place.line), f"{verdict.name}::{claim.name}"
            if claim.outcome == "falsified" and not verdict.problems:
                yield command(
                    "warning", place.path, line, f"{name}: known bug", claim.known_bug or ""
                )
            if claim.unchecked:
                text = "\n".join(["Nothing checks these assumptions:", *claim.unchecked])
                yield command("notice", place.path, line, f"{name}: unchecked", text)
