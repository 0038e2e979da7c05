"""What Lean says of an ordinary file, and whether a changed file still asks the same questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.loaded import Note
from pytest_leanproof.reprove.agent.scratch import Refused
from pytest_leanproof.reprove.agent.sorries.lake import Setup

_SORRY_NOTE = "`sorry` leaves this unfinished"


@dataclass(frozen=True)
class Constant:
    """See `Survey.Constant` in Checker/Survey.lean."""

    name: str
    meaning: str
    lacks_data: bool
    has_sorry: bool
    rests_on_sorry: bool


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    constants: tuple[Constant, ...]

    @property
    def name(self) -> str:
        return min((each.name for each in self.constants), key=lambda name: (len(name), name))

    def spans(self, line: int) -> bool:
        return self.line <= line <= self.line + self.text.count("\n")


@dataclass(frozen=True)
class Survey:
    text: str
    commands: tuple[Command, ...]
    notes: tuple[Note, ...]

    def constants(self) -> dict[str, Constant]:
        return {each.name: each for command in self.commands for each in command.constants}

    def errors(self) -> list[Note]:
        return [
            n for n in self.notes if n.status != "goals" and not n.message.startswith(_SORRY_NOTE)
        ]

    def unfinished(self) -> Iterator[tuple[Command, bool]]:
        """Each command with a `sorry`, and whether it is a target.

        A `sorry` in place of data is not: whoever fills it in decides what the theorems say.
        """
        undefined: list[str] = []
        for command in self.commands:
            is_open = [
                each.name
                for each in command.constants
                if each.lacks_data
                or any(f'"constant {name}"' in each.meaning for name in undefined)
            ]
            undefined += is_open
            if any(each.has_sorry for each in command.constants):
                yield command, not is_open

    def targets(self) -> dict[str, Command]:
        return {command.name: command for command, is_target in self.unfinished() if is_target}


def _constant(reply: dict[str, Any]) -> Constant:
    keys = "name", "meaning", "lacksData", "hasSorry", "restsOnSorry"
    return Constant(*(reply[key] for key in keys))


def survey(
    checker: Checker,
    setup: Setup,
    name: str,
    text: str,
    original: Survey | None,
    probes: Sequence[tuple[int, int]] = (),
) -> Survey:
    """Any command that `original` does not have passes the guard before it is run."""
    reply = checker.ask(
        {
            "op": "survey",
            "text": text,
            "module": setup.module,
            "searchPath": setup.search_path,
            "options": setup.options,
            "trusted": original and [command.text for command in original.commands],
            "probes": probes,
        },
        checker.limits,
    )
    commands = (
        Command(each["line"], each["text"], tuple(map(_constant, each["constants"])))
        for each in reply["commands"]
    )
    notes = (Note(each["status"], name, each["line"], each["message"]) for each in reply["notes"])
    return Survey(text, tuple(commands), tuple(notes))


def require_same_questions(original: Survey, changed: Survey) -> None:
    for note in changed.notes:
        if note.status == "rejected":
            raise Refused(f"{note.path}:{note.line}: {note.message}")
    error = "".join(f"\n{note.path}:{note.line}: {note.message}" for note in changed.errors()[:1])
    constants = changed.constants()
    for name, constant in original.constants().items():
        if name not in constants:
            raise Refused(f"{name} would be gone.{error}")
        if constants[name].meaning != constant.meaning:
            raise Refused(f"{name} would state or mean something else.{error}")
    remaining, targets = (each.text for each in changed.commands), original.targets().values()
    for command in original.commands:
        if command not in targets and command.text not in remaining:
            raise Refused(f"the command at line {command.line} must stay as it is.{error}")
