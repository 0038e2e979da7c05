"""`--leanproof-base`: one more test, about the whole project, whatever else a run selects."""

from collections.abc import Mapping, Sequence

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.promises import Comparison, changed_promises, with_accepted
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.report.promises import refusal_text
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.index import Index
from pytest_leanproof.store.baseline import Baseline
from pytest_leanproof.store.history import Repository


class BaseCheck:
    """Made before any test runs, so that a wrong ref costs no time."""

    def __init__(
        self,
        config: pytest.Config,
        index: Index,
        declarations: Sequence[Declaration],
        environment: Mapping[str, str],
    ) -> None:
        self.config, self.index, self.declarations = config, index, declarations
        self.ref: str = config.option.leanproof_base
        try:
            commit = Repository(index.project.root, environment).branch_point(self.ref)
            names = [each.name for each in declarations]
            self.baseline = Baseline(commit, index.project, names, config.inipath)
        except LeanProofError as error:
            raise pytest.UsageError(f"--leanproof-base={self.ref}: {error}") from error

    def compare(self, verdicts: Mapping[str, Verdict]) -> Comparison:
        """After the items, since `--reprove` writes pins."""
        try:
            changes = changed_promises(self.baseline, self.index, self.declarations, verdicts)
        except LeanProofError as error:
            raise pytest.UsageError(f"--leanproof-base={self.ref}: {error}") from error
        accepted = with_accepted(changes, self.config.option.leanproof_accept)
        return Comparison(self.ref, self.baseline.commit.name, accepted)

    def report(self, session: pytest.Session, comparison: Comparison) -> None:
        """As xdist reports a test that ran elsewhere. An item could be deselected."""
        project, hook = self.index.project, self.config.hook
        folder = project.shown(project.proofs)
        nodeid, location = f"{folder}::promises", (folder, None, "promises")
        if session.testscollected:  # otherwise pytest must still say that it found no test
            session.testscollected += 1
        hook.pytest_runtest_logstart(nodeid=nodeid, location=location)
        for when in ("setup", "call", "teardown"):
            refusal = refusal_text(comparison) if when == "call" and comparison.failing else None
            report = pytest.TestReport(
                nodeid, location, {"leanproof": 1}, "failed" if refusal else "passed", refusal, when
            )
            hook.pytest_runtest_logreport(report=report)
        hook.pytest_runtest_logfinish(nodeid=nodeid, location=location)
