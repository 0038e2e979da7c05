"""Runs a command's conversations with the agent."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TextIO, TypeVar

from pytest_leanproof.report.efforts import effort_lines
from pytest_leanproof.reprove.agent.run import AgentRun

T = TypeVar("T")


def with_agent(run: AgentRun | None, jobs: Sequence[Callable[[], T]], out: TextIO) -> list[T]:
    """On threads, so that Ctrl-C ends the conversations in good order, as under pytest."""
    try:
        with ThreadPoolExecutor(run.budget.policy.run.parallel if run else 1) as pool:
            try:
                return list(pool.map(lambda job: job(), jobs))
            finally:
                if run:
                    run.budget.interrupt()
    finally:
        if run and run.efforts:
            print("\n".join(effort_lines(list(run.efforts.values()))), file=out)
