"""The end of a run: the terminal summary and the JSON report."""

from typing import TYPE_CHECKING, Any

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.report.as_json import report_json
from pytest_leanproof.report.terminal import counted, summary_lines
from pytest_leanproof.source.project import Project
from pytest_leanproof.store.files import write_text
from pytest_leanproof.store.folder import find_pins

if TYPE_CHECKING:
    from pytest_leanproof.reprove.agent.effort import Effort


class Summary:
    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config, self.project = config, project
        self.verdicts: dict[str, Verdict] = {}
        self.actions: list[str] = []
        self.efforts: dict[str, Effort] = {}

    def add(self, data: dict[str, Any]) -> None:
        verdict = Verdict.from_data(data["verdict"])
        self.verdicts[verdict.name] = verdict
        self.actions += [f"{verdict.name}: {action}" for action in data["actions"]]
        if "effort" in data:
            from pytest_leanproof.reprove.agent import effort

            self.efforts[verdict.name] = effort.Effort(**data["effort"])
        if not hasattr(self.config, "workerinput"):
            self.config.hook.pytest_leanproof_verdict(verdict=verdict)

    def left_out(self) -> int:
        return len(find_pins(self.project.proofs).keys() - self.verdicts.keys())

    def write_json(self, session: pytest.Session) -> None:
        path = self.config.invocation_params.dir / self.config.option.leanproof_json
        try:
            write_text(path, report_json(self.verdicts.values(), self.left_out(), self.efforts))
        except LeanProofError as error:
            self.actions.append(str(error))
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def show(self, terminal: "pytest.TerminalReporter") -> None:
        lines = list(self.actions)
        if self.efforts:
            from pytest_leanproof.report.efforts import effort_lines

            lines += effort_lines(list(self.efforts.values()))
        if self.verdicts:
            lines += summary_lines(
                list(self.verdicts.values()), verbose=self.config.option.verbose > 0
            )
        if left_out := self.left_out():
            lines.append(
                f"This run left out {counted(left_out, 'pinned function')}. To check all, run: "
                "pytest -m leanproof"
            )
        if lines:
            terminal.section("leanproof")
            for line in lines:
                terminal.line(line)
