"""Adds the gate's items to pytest's collection, and its verdicts to the summary."""

import functools
import os
from collections.abc import Generator
from typing import TYPE_CHECKING

import pytest

from pytest_leanproof.plugin.setup import gate_of, project_of
from pytest_leanproof.source.project import CLUES

# A project without claims pays for a look at its files, and for none of these imports.
if TYPE_CHECKING:
    from pytest_leanproof.plugin.items import Runner
    from pytest_leanproof.plugin.selection import Selection
    from pytest_leanproof.plugin.summary import Summary
    from pytest_leanproof.reprove.agent.run import AgentRun
    from pytest_leanproof.source.index import Index


class Collection:
    def __init__(self, config: pytest.Config) -> None:
        self.config, self.project = config, project_of(config)
        self.runner: Runner | None = None
        self.selection: Selection | None = None
        self.agent: AgentRun | None = None

    @functools.cached_property
    def index(self) -> "Index":
        from pytest_leanproof.source.index import Index

        return Index(self.project)

    @functools.cached_property
    def summary(self) -> "Summary":
        from pytest_leanproof.plugin.summary import Summary

        return Summary(self.config, self.project)

    def _select(self) -> "Selection | None":
        if not self.project.proofs.is_dir() and not self.project.files_mentioning(CLUES):
            return None
        from pytest_leanproof.plugin.items import Runner
        from pytest_leanproof.plugin.selection import Selection
        from pytest_leanproof.source.discovery import discover
        from pytest_leanproof.store.folder import find_pins

        self.runner = self.runner or Runner(
            self.config, gate_of(self.config, self.index, self.environment), self.agent
        )
        self.declarations = discover(self.index, find_pins(self.project.proofs))
        return Selection(self.config, self.project, self.declarations)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        self.environment = dict(os.environ)
        if self.config.option.reprove or self.config.option.leanproof_agent:
            from pytest_leanproof.plugin.agents import agent_run_of

            self.agent = agent_run_of(self.config)
        # Before collection, and before xdist's workers start: a move changes which items exist.
        writes = self.config.option.reprove and not self.config.option.collectonly
        if writes and not hasattr(self.config, "workerinput") and (selection := self._select()):
            assert self.runner
            self.summary.actions += self.runner.follow_moves(
                self.declarations, selection.declarations
            )

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        given = self.config.args
        if selection := self._select():
            self.selection, self.config.args = selection, selection.arguments
        try:
            return (yield)
        finally:
            self.config.args = given

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if (
            isinstance(collector, pytest.Session)
            and self.selection
            and self.runner
            and report.passed
        ):
            report.result.extend(self.runner.collectors(collector, self.selection.declarations))
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" and self.runner:
            self.runner.attach(item, report)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, "leanproof", None):
            self.summary.add(data)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.runner:
            self.runner.close()
        if self.agent:  # an interrupted function has no report, but may have cost something
            self.summary.efforts |= self.agent.efforts
        if self.config.option.leanproof_json and not hasattr(self.config, "workerinput"):
            self.summary.write_json(session)

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self.runner and not self.config.option.collectonly:
            self.summary.show(terminalreporter)
