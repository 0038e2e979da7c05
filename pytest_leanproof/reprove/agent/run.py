"""The agent of one run: its budget, its progress, and what it did for each function."""

from collections.abc import Callable
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.agent.budget import RunBudget
from pytest_leanproof.reprove.agent.effort import Effort
from pytest_leanproof.reprove.agent.harness import Harness
from pytest_leanproof.reprove.agent.interface import Agent, AgentUnavailable
from pytest_leanproof.reprove.agent.records import Records


class AgentRun:
    def __init__(
        self, agent: Agent, model: str | None, budget: RunBudget, show: Callable[[str], None]
    ) -> None:
        self.agent, self.model, self.budget, self.show = agent, model, budget, show
        self.efforts: dict[str, Effort] = {}
        self.failure: str | None = None

    def work(self, project: Path, name: str, steps: Callable[[Harness], str]) -> None:
        """`steps` holds the conversations about `name`, and returns their outcome."""
        records, outcome = Records(project, name), "stopped by an error"
        with self.budget.account() as account:
            harness = Harness(
                self.agent, self.model, account, records, lambda text: self.show(f"{name}: {text}")
            )
            try:
                outcome = "not asked" if self.failure else steps(harness)
            except AgentUnavailable as failure:
                outcome, self.failure = "no answer", self.failure or str(failure)
            finally:
                self.efforts[name] = Effort(
                    name,
                    "interrupted" if self.budget.interrupted.is_set() else outcome,
                    account.tries,
                    round(account.seconds, 1),
                    round(account.dollars, 4),
                    str(records.transcript) if account.tries else None,
                    self.failure,
                )
        if self.budget.interrupted.is_set():
            raise LeanProofError("the run was interrupted")
