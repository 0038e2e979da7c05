"""Extension points. Implement them in conftest.py or in a pytest plugin."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_leanproof.differential.types import PyType
    from pytest_leanproof.differential.types.annotations import TypeReader
    from pytest_leanproof.gate.verdict import Verdict
    from pytest_leanproof.reprove.agent.interface import Agent


@pytest.hookspec(firstresult=True)
def pytest_leanproof_type(annotation: object, reader: TypeReader) -> PyType | None:
    """Describe an annotation, usually by `reader.convert(...)`, or return None to pass.

    Called in the process that runs the real code.
    """


@pytest.hookspec
def pytest_leanproof_inputs(name: str) -> Iterable[object] | None:
    """Inputs that are always tried for the function with this dotted name.

    Each is a tuple of arguments or a dict of them. Called in the process that runs the real code.
    """


@pytest.hookspec(firstresult=True)
def pytest_leanproof_agent(name: str, config: pytest.Config) -> Agent | None:
    """The agent that `--leanproof-agent=NAME` means, or None to pass.

    Called once, at the start of a run. `reprove/agent/interface.py` says what an agent is given.
    """


@pytest.hookspec
def pytest_leanproof_verdict(verdict: Verdict) -> None:
    """Called once for each function that a run has judged. It cannot change the verdict."""
