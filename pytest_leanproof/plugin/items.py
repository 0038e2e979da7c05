"""One pytest item for each function, and what runs them."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.verdict import FAILURES, Problem, Verdict
from pytest_leanproof.report.terminal import failure_text
from pytest_leanproof.source.claims import Declaration

if TYPE_CHECKING:
    from pytest_leanproof.reprove.agent.run import AgentRun


class Runner:
    def __init__(self, config: pytest.Config, gate: Gate, agent: "AgentRun | None") -> None:
        self.config, self.gate, self.agent = config, gate, agent
        self._started: dict[FunctionItem, Future[Verdict]] = {}

    def collectors(
        self, session: pytest.Session, declarations: Sequence[Declaration]
    ) -> Iterator["ClaimsFile"]:
        for path, group in itertools.groupby(declarations, lambda each: each.path):
            shown = Path(os.path.relpath(path, self.config.rootpath)).as_posix()
            collector = ClaimsFile.from_parent(session, path=path, name=shown)
            collector.runner, collector.declarations = self, list(group)
            yield collector

    def follow_moves(
        self, declarations: Sequence[Declaration], selected: Sequence[Declaration]
    ) -> list[str]:
        from pytest_leanproof.reprove.moving import evident_moves, move

        done = []
        for name, declaration in evident_moves(self.gate, declarations):
            if declaration in selected:
                try:
                    move(self.gate.folder(name), self.gate.folder(declaration.name), declaration)
                except LeanProofError as error:
                    raise pytest.UsageError(str(error)) from error
                done.append(f"{declaration.name}: took over the proofs of {name}")
        return done

    def verdict(self, item: "FunctionItem") -> Verdict:
        if item not in self._started:
            if not self.config.option.reprove and (cached := self.gate.cached(item.declaration)):
                return cached
            for each in self._following(item):
                self._started[each] = self.gate.pool.submit(self._judge, each)
        return self._started.pop(item).result()

    def _following(self, item: "FunctionItem") -> list["FunctionItem"]:
        """The gate's items up to the next ordinary test, which might patch what threads rely on."""
        items = item.session.items
        if hasattr(self.config, "workerinput") or item not in items:
            return [item]
        run = itertools.takewhile(
            lambda each: isinstance(each, FunctionItem), items[items.index(item) :]
        )
        return [
            each for each in run if isinstance(each, FunctionItem) and each not in self._started
        ]

    def _judge(self, item: "FunctionItem") -> Verdict:
        if not self.config.option.reprove:
            return self.gate.judge(item.declaration)
        from pytest_leanproof.reprove.ladder import reprove

        rungs = []
        if self.agent:
            from pytest_leanproof.reprove.agent.rung import ask_agent

            rungs.append(functools.partial(ask_agent, self.agent))
        return reprove(self.gate, item.declaration, rungs, item.actions.append)

    def attach(self, item: pytest.Item, report: pytest.TestReport) -> None:
        """As plain data, so that it reaches xdist's controller."""
        if isinstance(item, FunctionItem) and item.verdict:
            vars(report)["leanproof"] = {"verdict": item.verdict.as_data(), "actions": item.actions}
            if self.agent and (effort := self.agent.efforts.get(item.declaration.name)):
                vars(report)["leanproof"]["effort"] = dataclasses.asdict(effort)

    def close(self) -> None:
        if self.agent:
            self.agent.budget.interrupt()
        self.gate.close()


class ClaimsFile(pytest.File):
    runner: Runner
    declarations: list[Declaration]

    def collect(self) -> Iterator["FunctionItem"]:
        for each in self.declarations:
            yield FunctionItem.from_parent(
                self, name=each.qualname, runner=self.runner, declaration=each
            )


class FunctionItem(pytest.Item):
    fixturenames = ()  # conftest hooks often ask every item for these

    def __init__(self, *, runner: Runner, declaration: Declaration, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.runner, self.declaration = runner, declaration
        self.verdict: Verdict | None = None
        self.actions: list[str] = []
        self.add_marker("leanproof")

    def runtest(self) -> None:
        verdict = self.verdict = self.runner.verdict(self)
        if (
            self.config.option.leanproof_locked
            and verdict.status not in FAILURES
            and verdict.changes
        ):
            changed = (
                "--leanproof-locked is set, and this differs from its pin: "
                f"{', '.join(verdict.changes)}"
            )
            problem = Problem(verdict.status, changed, "Run: pytest --reprove, and commit the pin.")
            verdict = dataclasses.replace(verdict, problems=(problem,))
        if verdict.problems:
            pytest.fail(failure_text(self.nodeid, verdict), pytrace=False)
        if verdict.status == "known_bug":
            pytest.xfail(
                "; ".join(f"{c.name}: {c.known_bug}" for c in verdict.claims if c.known_bug)
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.declaration.line - 1, f"[leanproof] {self.declaration.name}"
