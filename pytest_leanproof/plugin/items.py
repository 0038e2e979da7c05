"""One pytest item for each function."""

import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from pytest_leanproof.gate.verdict import FAILURES, Problem, Verdict
from pytest_leanproof.report.terminal import failure_text
from pytest_leanproof.source.claims import Declaration

Judge = Callable[["FunctionItem"], Verdict]


class ClaimsFile(pytest.File):
    judge: Judge
    declarations: list[Declaration]

    def collect(self) -> Iterator["FunctionItem"]:
        for each in self.declarations:
            yield FunctionItem.from_parent(
                self, name=each.qualname, judge=self.judge, declaration=each
            )


class FunctionItem(pytest.Item):
    fixturenames = ()  # conftest hooks often ask every item for these

    def __init__(self, *, judge: Judge, declaration: Declaration, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.judge, self.declaration = judge, declaration
        self.verdict: Verdict | None = None
        self.actions: list[str] = []
        self.add_marker("leanproof")

    def runtest(self) -> None:
        verdict = self.judge(self)
        locked = self.config.option.leanproof_locked
        if locked and verdict.status not in FAILURES and verdict.changes:
            changed = (
                "--leanproof-locked is set, and this differs from its pin: "
                f"{', '.join(verdict.changes)}"
            )
            problem = Problem(verdict.status, changed, "Run: pytest --reprove, and commit the pin.")
            verdict = dataclasses.replace(verdict, problems=(problem,))
        self.verdict = verdict
        if verdict.problems:
            pytest.fail(failure_text(self.nodeid, verdict), pytrace=False)
        if verdict.status == "known_bug":
            pytest.xfail(
                "; ".join(f"{c.name}: {c.known_bug}" for c in verdict.claims if c.known_bug)
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.declaration.line - 1, f"[leanproof] {self.declaration.name}"
