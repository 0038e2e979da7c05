"""One conversation for each declaration with a `sorry`. Each proof is saved once it is accepted."""

import functools
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.loaded import Note
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.checker.toolchain import Toolchain
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.verdict import Problem
from pytest_leanproof.reprove.agent.brief import shown_files
from pytest_leanproof.reprove.agent.feedback import listed
from pytest_leanproof.reprove.agent.harness import Harness, Judgement, Task
from pytest_leanproof.reprove.agent.interface import Tool
from pytest_leanproof.reprove.agent.lean_tools import goal_tool, search_tool
from pytest_leanproof.reprove.agent.prompts import fenced, prompt
from pytest_leanproof.reprove.agent.run import AgentRun
from pytest_leanproof.reprove.agent.scratch import Files, Refused
from pytest_leanproof.reprove.agent.sorries.lake import setup_for
from pytest_leanproof.reprove.agent.sorries.survey import Survey, require_same_questions, survey
from pytest_leanproof.store.files import read_text, write_text


class LeanFile:
    """`now` is always about the file as it is on disk."""

    def __init__(self, path: Path, checker: Checker) -> None:
        self.path, self.checker = path, checker
        self.setup = setup_for(path, checker.toolchain)
        self.now = survey(checker, self.setup, path.name, read_text(path) or "", None)
        self._last = self.now
        if errors := self.now.errors():
            raise LeanProofError(
                f"{path}:{errors[0].line}: {errors[0].message}\n"
                "Mend that first, or put `sorry` in its place."
            )

    def survey(self, text: str, *probes: tuple[int, int]) -> Survey:
        if probes or text != self._last.text:
            # A checker that had to be restarted learns the imports from the user's own text.
            if not self.checker.is_running:
                survey(self.checker, self.setup, self.path.name, self.now.text, None)
            self._last = survey(self.checker, self.setup, self.path.name, text, self.now, probes)
        return self._last

    def save(self, proved: Survey) -> None:
        if read_text(self.path) != self.now.text:
            raise LeanProofError(f"{self.path} changed during this run, and was left as it is")
        mode, newline = (
            self.path.stat().st_mode,
            "\r\n" if b"\r\n" in self.path.read_bytes() else "\n",
        )
        write_text(self.path, proved.text.replace("\n", newline))
        self.path.chmod(mode)
        self.now = proved


class Filling(Task):
    jobs, first_job = ("sorry",), "sorry"

    def __init__(self, harness: Harness, file: LeanFile, name: str) -> None:
        self.records, self.file, self.original = harness.records, file, file.now
        self.name, self.target = file.path.name, file.now.targets()[name]
        self.files, self.references = {self.name: file.now.text}, {}

    def opening(self) -> str:
        parts = [
            prompt("sorry", name=self.target.name, file=self.name, line=self.target.line),
            shown_files(self.files),
            f"## Where it stands\n\n{self._feedback(self.original)}",
        ]
        if earlier := self.records.recall("attempt", self.target.text):
            parts.append(f"## The last attempt of an earlier run\n\n{fenced(earlier, 'lean')}")
        return "\n\n".join(parts)

    def tools(self, files: Callable[[], Files]) -> list[Tool]:
        def probe(files: Files, name: str, line: int, column: int) -> Iterable[Note]:
            return self.file.survey(files[name], (line, column)).notes

        return [goal_tool(probe, files), search_tool(self.file.checker)]

    def screen(self, files: Files) -> None:
        try:
            require_same_questions(self.original, self.file.survey(files[self.name]))
        except LeanProofError as error:
            raise Refused(f"Lean gave up: {str(error).splitlines()[0]}") from error

    def judge(self, files: Files, *, final: bool) -> Judgement:
        found = self.file.survey(files[self.name])
        if said := self._feedback(found):
            known = {command.text for command in self.original.commands}
            if new := [command.text for command in found.commands if command.text not in known]:
                self.records.remember("attempt", self.target.text, "\n\n".join(new))
            return Judgement("sorry", said.splitlines()[0][:110], said)
        if final:
            self.records.keep({f"replaced/{self.name}": self.original.text})
            self.file.save(found)
        return Judgement(None, "proved")

    def _feedback(self, found: Survey) -> str:
        """Empty if the target is proved, and nothing else has become worse."""
        owed = self.original.constants().values()
        excused = {c.name for c in owed if c.rests_on_sorry and c not in self.target.constants}
        owing = [
            command
            for command in found.commands
            if any(c.rests_on_sorry and c.name not in excused for c in command.constants)
        ]
        errors = found.errors()
        notes = [
            note
            for note in found.notes
            if note in errors or (note.status != "goals" and any(c.spans(note.line) for c in owing))
        ]
        problems = [
            Problem(n.status, f"{n.path}:{n.line}: {n.message}", path=n.path, line=n.line)
            for n in notes
        ]
        said = listed(problems, {self.name: found.text})
        return "\n\n".join(said or [f"{each.name} rests on another `sorry`" for each in owing])


def prove_file(path: Path, toolchain: Toolchain, limits: Limits, run: AgentRun | None) -> list[str]:
    """Returns a line for each `sorry` that is left."""
    with closing(Checker(toolchain, limits)) as checker:
        file = LeanFile(path.resolve(), checker)
        for name in file.now.targets():
            if run and name in file.now.targets():  # one turn may prove several
                run.work(file.path, f"{path}::{name}", functools.partial(_fill, file, name))
        return [
            f"{path}:{command.line}: {command.name} "
            + ("is not proved" if is_target else "needs a definition that only you can write")
            for command, is_target in file.now.unfinished()
        ]


def _fill(file: LeanFile, name: str, harness: Harness) -> str:
    return harness.converse(Filling(harness, file, name))
