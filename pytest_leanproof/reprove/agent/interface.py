"""All that an agent has to know of the harness. See `pytest_leanproof_agent` in hookspecs.py."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pytest_leanproof.errors import LeanProofError


class AgentUnavailable(LeanProofError):
    """The agent cannot work at all. The run says so once, in one line, and asks it no more."""


@dataclass(frozen=True)
class Tool:
    """`parameters` is a JSON schema. `call` blocks, and may be called from any thread."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    call: Callable[[Mapping[str, Any]], str]


@dataclass(frozen=True)
class Session:
    """What one conversation has to work with."""

    # The scratch folder. What the files in it hold when a turn ends is what is judged.
    folder: Path
    instructions: str
    # Those of Read, Edit and Write that the policy grants, and the harness's own tools.
    file_tools: Sequence[str]
    tools: Sequence[Tool]
    # Given a tool's name and arguments: why the call is refused, or None.
    refusal: Callable[[str, Mapping[str, Any]], str | None]
    # True once the turn has to end at once: time is up, or the user has interrupted the run.
    must_stop: Callable[[], bool]
    # Adds an entry to the transcript, given its kind and its text.
    record: Callable[[str, str], None]
    model: str | None
    # For the whole conversation; for one turn; and for an endpoint to start its answer.
    dollars: float
    requests: int
    silence_seconds: float


class Conversation(Protocol):
    # What it has cost so far.
    dollars: float

    def send(self, message: str) -> None:
        """Lets the agent work on the message, and returns when its turn has ended."""


class Agent(Protocol):
    def start(self, session: Session) -> AbstractContextManager[Conversation]:
        """Called from several threads at once, each with a session of its own."""
