"""Adds the gate's items to pytest's collection, and its verdicts to the summary."""

import functools
import gc
import os
import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_leanproof.plugin.setup import gate_of, project_of
from pytest_leanproof.source.project import CLUES

# A project without claims pays for a look at its files, and for none of these imports.
if TYPE_CHECKING:
    from pytest_leanproof.plugin.base import BaseCheck
    from pytest_leanproof.plugin.runner import Runner
    from pytest_leanproof.plugin.selection import Selection
    from pytest_leanproof.plugin.summary import Summary
    from pytest_leanproof.reprove.agent.run import AgentRun
    from pytest_leanproof.source.claims import Declaration
    from pytest_leanproof.source.index import Index

_COPY = "leanproof_copy"
_NEVER_TESTS = (".lean", ".toml", "lake-manifest.json", "lean-toolchain", ".gitignore")


class Collection:
    def __init__(self, config: pytest.Config) -> None:
        self.config, self.project = config, project_of(config)
        self.is_worker = hasattr(config, "workerinput")
        self.declarations: list[Declaration] = []
        self.runner: Runner | None = None
        self.selection: Selection | None = None
        self.agent: AgentRun | None = None
        self.base: BaseCheck | None = None

    @functools.cached_property
    def index(self) -> "Index":
        from pytest_leanproof.source.index import Index

        return Index(self.project)

    @functools.cached_property
    def summary(self) -> "Summary":
        from pytest_leanproof.plugin.summary import Summary

        return Summary(self.config, self.project)

    @functools.cached_property
    def copy(self) -> str:
        from pytest_leanproof.plugin.remote import copy_digest

        return copy_digest(self.index, self.declarations)

    def _discover(self) -> None:
        if not self.project.proofs.is_dir() and not self.project.files_mentioning(CLUES):
            return
        from pytest_leanproof.source.discovery import discover
        from pytest_leanproof.store.folder import find_pins

        started, pins = time.time_ns(), find_pins(self.project.proofs)
        self.declarations = discover(self.index, pins)
        if not self.declarations:
            return
        from pytest_leanproof.plugin.runner import Runner
        from pytest_leanproof.plugin.selection import Selection

        self.summary.pinned = set(pins)
        self.runner = self.runner or Runner(
            self.config, gate_of(self.config, self.index, self.environment, started), self.agent
        )
        self.selection = Selection(self.config, self.project, self.declarations)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        option = self.config.option
        self.environment = dict(os.environ)
        if option.leanproof_accept and option.leanproof_base is None:
            raise pytest.UsageError("--leanproof-accept means nothing without --leanproof-base")
        if option.reprove or option.leanproof_agent:
            from pytest_leanproof.plugin.agents import agent_run_of

            self.agent = agent_run_of(self.config)

    def _prepare(self) -> None:
        """Before collection, and before xdist's workers start: a move changes which items exist."""
        option = self.config.option
        if option.reprove and not (self.is_worker or option.collectonly):
            self._finish_interrupted_save()
        with ExitStack() as stack:
            if gc.isenabled():  # syntax trees are many objects, and none of them is garbage
                gc.disable()
                stack.callback(gc.enable)
            self._discover()
        if self.is_worker or option.collectonly:
            return
        if option.reprove and self.runner and self.selection:
            moves = self.runner.follow_moves(self.declarations, self.selection.declarations)
            if moves:
                self.summary.actions += moves
                self._discover()
        if option.leanproof_base is not None:
            from pytest_leanproof.plugin.base import BaseCheck

            self.base = BaseCheck(self.config, self.index, self.declarations, self.environment)

    def _finish_interrupted_save(self) -> None:
        from pytest_leanproof.errors import LeanProofError
        from pytest_leanproof.store.journal import finish_interrupted

        try:
            finish_interrupted(self.project.proofs)
        except LeanProofError as error:
            raise pytest.UsageError(str(error)) from error

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: Sequence[Any]) -> None:
        from pytest_leanproof.plugin.remote import refuse_lost_writes

        if self.config.option.reprove:
            refuse_lost_writes(self.config, specs)
        self._prepare()

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        from pytest_leanproof.plugin.remote import is_remote

        if is_remote(node.gateway.spec):
            node.workerinput[_COPY] = self.copy

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        if not self.config.pluginmanager.has_plugin("dsession"):  # xdist's controller has done it
            self._prepare()
        given = self.config.args
        if self.selection:
            self.config.args = self.selection.arguments
        try:
            return (yield)
        finally:
            self.config.args = given

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """pytest would spend longer on the folders of the proofs than the gate does."""
        if self.runner and collection_path == self.project.proofs:
            for _, folders, files in os.walk(collection_path):
                folders[:] = [name for name in folders if not name.startswith(".")]
                if not all(name.endswith(_NEVER_TESTS) for name in files):
                    return None
            return True
        return None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            expected = getattr(self.config, "workerinput", {}).get(_COPY)
            if expected and expected != self.copy:
                report.outcome, report.longrepr = (
                    "failed",
                    f"The claims, code or proofs in this worker's {self.project.root} are not "
                    "those of the machine that started the run. Give it the same files.",
                )
            elif self.selection and self.runner:
                report.result.extend(self.runner.collectors(collector, self.selection.declarations))
        return report

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self.runner:
            self.runner.begin(session)
        try:
            return (yield)
        finally:
            if self.base:
                self.summary.comparison = self.base.compare(self.summary.verdicts)
                self.base.report(session, self.summary.comparison)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" and self.runner:
            self.runner.attach(item, report)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if (data := getattr(report, "leanproof", None)) and not self.is_worker:
            self.summary.add(data)

    @pytest.hookimpl(tryfirst=True, specname="pytest_sessionfinish")
    def pytest_sessionfinish_gate(self) -> None:
        if self.runner:
            self.runner.close()
            # pytest and Python collect garbage as they end, and would walk every tree each time.
            self.index.close()
            for claim in (claim for each in self.declarations for claim in each.claims):
                claim.arguments.clear()

    @pytest.hookimpl(trylast=True)  # after pytest has written its JUnit file
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        option = self.config.option
        if self.is_worker:
            return
        if self.agent:  # an interrupted function has no report, but may have cost something
            self.summary.efforts |= self.agent.efforts
        if self.runner or option.leanproof_json or option.leanproof_markdown:
            self.summary.write_files(session)
        idle_shard = self.selection and self.selection.is_for_other_shards
        if idle_shard and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if "summary" in vars(self) and not self.config.option.collectonly:
            self.summary.show(terminalreporter)
