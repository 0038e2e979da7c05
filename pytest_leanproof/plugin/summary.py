"""The end of a run: the terminal summary and the report files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.report.outcome import Place, RunOutcome
from pytest_leanproof.report.terminal import counted, summary_lines
from pytest_leanproof.source.project import Project
from pytest_leanproof.store.files import read_text, write_text

if TYPE_CHECKING:
    from pytest_leanproof.gate.promises import Comparison
    from pytest_leanproof.reprove.agent.effort import Effort


class Summary:
    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config, self.project = config, project
        self.verdicts: dict[str, Verdict] = {}
        self.places: dict[str, Place] = {}
        self.actions: list[str] = []
        self.efforts: dict[str, Effort] = {}
        self.comparison: Comparison | None = None
        self.pinned: set[str] = set()

    def add(self, data: dict[str, Any]) -> None:
        verdict = Verdict.from_data(data["verdict"])
        # With xdist's `--dist each`, every worker has a verdict, and a failure must not be lost.
        earlier = self.verdicts.get(verdict.name)
        if not (earlier and earlier.problems and self.config.getoption("dist", "") == "each"):
            self.verdicts[verdict.name] = verdict
        self.places[verdict.name] = Place(**data["place"])
        self.actions += [f"{verdict.name}: {action}" for action in data["actions"]]
        if "effort" in data:
            from pytest_leanproof.reprove.agent import effort

            self.efforts[verdict.name] = effort.Effort(**data["effort"])
        self.config.hook.pytest_leanproof_verdict(verdict=verdict)

    def outcome(self) -> RunOutcome:
        verdicts = [self.verdicts[name] for name in sorted(self.verdicts)]
        left_out = len(self.pinned - self.verdicts.keys())
        return RunOutcome(verdicts, self.places, left_out, self.efforts, self.comparison)

    def write_files(self, session: pytest.Session) -> None:
        option = self.config.option
        try:
            if option.leanproof_json:
                from pytest_leanproof.report.as_json import report_json

                self._write(option.leanproof_json, report_json(self.outcome()))
            if option.leanproof_markdown:
                from pytest_leanproof.report.markdown import report_markdown

                self._write(option.leanproof_markdown, report_markdown(self.outcome()))
            if self.verdicts and (name := self.config.getoption("xmlpath", None)):
                from pytest_leanproof.report.junit import with_verdicts

                path = self.config.invocation_params.dir / os.path.expanduser(
                    os.path.expandvars(name)
                )
                if path.is_file() and (junit := read_text(path)):
                    self._write(path, with_verdicts(junit, self.outcome(), option.junitprefix))
        except LeanProofError as error:
            self.actions.append(str(error))
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def _write(self, name: str | Path, text: str) -> None:
        path = self.config.invocation_params.dir / name
        text = text.encode(errors="backslashreplace").decode()
        if not path.is_symlink() and (path.is_file() or not path.exists()):
            write_text(path, text)
            return
        try:  # such as /dev/stdout, which must not be replaced by a file
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise LeanProofError(f"cannot write {path}: {error.strerror}") from error

    def show(self, terminal: "pytest.TerminalReporter") -> None:
        run, verbose = self.outcome(), self.config.option.verbose > 0
        lines = list(self.actions)
        if self.efforts:
            from pytest_leanproof.report.efforts import effort_lines

            lines += effort_lines(list(self.efforts.values()))
        if run.verdicts:
            lines += summary_lines(run.verdicts, verbose=verbose)
        if run.comparison:
            from pytest_leanproof.report.promises import comparison_lines

            lines += comparison_lines(run.comparison, verbose=verbose)
        if run.left_out:
            lines.append(
                f"This run left out {counted(run.left_out, 'pinned function')}. {self._rest()}"
            )
        if self.config.option.leanproof_annotations:
            from pytest_leanproof.report.annotations import annotation_lines

            lines += annotation_lines(run, self._place_in_repository())
        if lines:
            terminal.section("leanproof")
            for line in lines:
                terminal.line(line)

    def _rest(self) -> str:
        if shard := self.config.option.leanproof_shard:
            return f"It is shard {shard.number} of {shard.total}."
        return "To check all, run: pytest -m leanproof"

    def _place_in_repository(self) -> str:
        root = self.project.root.resolve()
        top = next((up for up in (root, *root.parents) if (up / ".git").exists()), root)
        return root.relative_to(top).as_posix()
