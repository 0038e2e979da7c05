"""One conversation: lets the agent try, judges its files, and tells it what is still wrong."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from typing import Any

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.agent.budget import Account
from pytest_leanproof.reprove.agent.interface import Agent, Conversation, Session, Tool
from pytest_leanproof.reprove.agent.policy import JobRules
from pytest_leanproof.reprove.agent.prompts import cut, prompt
from pytest_leanproof.reprove.agent.records import Records
from pytest_leanproof.reprove.agent.scratch import FILE_TOOLS, Files, Refused, Scratch

# Claude Code puts a longer result in a file that the agent cannot reach.
_LONGEST_RESULT = 16_000


@dataclass(frozen=True)
class Judgement:
    """`job` is the one that the files still need. With none, `headline` is the outcome."""

    job: str | None
    headline: str
    feedback: str = ""


class Task(ABC):
    """What a conversation is for. Its methods are called one at a time."""

    # The jobs that it may go through, and the one that it starts with.
    jobs: tuple[str, ...]
    first_job: str
    # The files that are judged, as they start, and those that are only there to be read.
    files: Files
    references: Files
    # The prompt that says what the agent is for, and what the tool `check` tells it.
    instructions = "system"
    checked = "Lean's errors and open goals, and the inputs on which code and model differ"

    @abstractmethod
    def opening(self) -> str:
        """The first message."""

    @abstractmethod
    def tools(self, files: Callable[[], Files]) -> list[Tool]:
        """All but `check`."""

    @abstractmethod
    def screen(self, files: Files) -> None:
        """Raises Refused if the files change the question, or hold what must not be run."""

    @abstractmethod
    def judge(self, files: Files, *, final: bool) -> Judgement:
        """Only a `final` judgement, at the end of a turn, accepts or saves anything."""

    def note_unjudged(self, files: Files) -> None:  # noqa: B027 - most tasks keep no attempt
        """The files as a turn left them, which an interrupt may keep from being judged."""


@dataclass(frozen=True)
class Harness:
    """The conversations about one function. `tell` shows progress."""

    agent: Agent
    model: str | None
    account: Account
    records: Records
    tell: Callable[[str], None]

    def rules(self, job: str) -> JobRules:
        return self.account.run.policy.jobs[job]

    def converse(self, task: Task) -> str:
        """Returns the outcome, in a few words."""
        with closing(Scratch(task.references | task.files)) as scratch:
            return _Tries(self, task, scratch).run()


class _Tries:
    def __init__(self, harness: Harness, task: Task, scratch: Scratch) -> None:
        self.harness, self.task, self.scratch = harness, task, scratch
        self.account, self.record = harness.account, harness.records.record
        self.policy = harness.account.run.policy
        self.job = task.first_job
        self._tries = dict.fromkeys(task.jobs, 0)
        # An agent may call several tools at once, and there is one checker.
        self._busy = threading.RLock()

    def run(self) -> str:
        if reason := self._why_no_try():
            return reason
        session = self._session()
        self.record("instructions", session.instructions)
        with self.harness.agent.start(session) as conversation:
            message, idle, last = self.task.opening(), 0, self._files()
            while True:
                self._send(conversation, message)
                if self.account.run.interrupted.is_set():
                    return "interrupted"
                files = self._files()
                idle, last = idle + 1 if files == last else 0, files
                judgement = self._judge(final=True)
                self.harness.tell(f"try {self.account.tries}: {judgement.headline}")
                if judgement.job is None:
                    self.record("judgement", judgement.headline)
                    return judgement.headline
                if idle >= self.policy.function.idle_tries:
                    return f"gave up ({idle} tries in a row changed nothing)"
                if reason := self._why_no_try():
                    self.record("judgement", judgement.feedback)
                    return reason
                message = prompt("retry", feedback=judgement.feedback)

    def _why_no_try(self) -> str | None:
        rules = self.harness.rules(self.job)
        if not rules.enabled:
            return f"the policy switches the job {self.job} off"
        if self._tries[self.job] >= rules.tries:
            return f"budget spent (jobs.{self.job}.tries = {rules.tries})"
        self._tries[self.job] += 1
        return self.account.why_no_try()

    def _send(self, conversation: Conversation, message: str) -> None:
        self.harness.tell(
            f"try {self.account.tries}: {self.job} (${self.account.dollars:.2f} so far)"
        )
        self.record(f"try {self.account.tries}", message)
        before = conversation.dollars
        try:
            conversation.send(message)
        finally:
            self.account.dollars += conversation.dollars - before
            # Whatever ends the turn, the next run can start from here.
            self.task.note_unjudged(self._files())

    def _session(self) -> Session:
        check = Tool(
            "check",
            f"Judge the files as they are now: {self.task.checked}.",
            {"type": "object", "properties": {}},
            lambda _: self._check(),
        )
        granted = {tool for job in self.task.jobs for tool in self.harness.rules(job).tools}
        tools = [each for each in (check, *self.task.tools(self._files)) if each.name in granted]
        return Session(
            folder=self.scratch.path,
            instructions=prompt(
                self.task.instructions,
                folder=self.scratch.path,
                files=", ".join(self.scratch.names),
            ),
            file_tools=[name for name in FILE_TOOLS if name in granted],
            tools=[replace(each, call=self._guarded(each)) for each in tools],
            refusal=self._refusal,
            must_stop=lambda: self.account.why_stop_now() is not None,
            record=self.record,
            model=self.harness.model,
            dollars=self.account.granted - self.account.dollars,
            requests=self.policy.function.requests,
            silence_seconds=self.policy.run.silence_seconds,
        )

    def _files(self) -> Files:
        return {name: self.scratch.read(name) for name in self.task.files}

    def _check(self) -> str:
        judgement = self._judge(final=False)
        if judgement.job is None:
            return "Nothing is left to do. End your turn, and the gate will judge the files."
        return judgement.feedback

    def _judge(self, *, final: bool) -> Judgement:
        with self._busy:
            files = self._files()
            try:
                # Again, since an agent need not ask before it writes.
                self._screen(files, self.task.jobs)
            except Refused as refusal:
                said = f"These files are refused: {refusal}"
                return Judgement(self.job, f"refused: {str(refusal).splitlines()[0]}", said)
            judgement = self.task.judge(files, final=final)
            self.job = judgement.job or self.job
            return judgement

    def _screen(self, files: Files, jobs: tuple[str, ...]) -> None:
        for name, text in files.items():
            if text != self.task.files[name]:
                self._require_writable(name, jobs)
        self.task.screen(files)

    def _require_writable(self, name: str, jobs: tuple[str, ...]) -> None:
        patterns = [each for job in jobs for each in self.harness.rules(job).writable]
        if name not in self.task.files or not any(fnmatch(name, each) for each in patterns):
            raise Refused(f"{name} is read-only in the job {self.job}")

    def _require_tool(self, tool: str) -> None:
        if tool not in self.harness.rules(self.job).tools:
            raise Refused(f"the tool {tool} is not available in the job {self.job}")

    def _guarded(self, tool: Tool) -> Callable[[Mapping[str, Any]], str]:
        def call(arguments: Mapping[str, Any]) -> str:
            with self._busy:
                try:
                    self._require_tool(tool.name)
                    self._screen(self._files(), self.task.jobs)
                    return cut(tool.call(arguments), _LONGEST_RESULT)
                except (Refused, LeanProofError) as error:
                    return str(error)

        return call

    def _refusal(self, tool: str, arguments: Mapping[str, Any]) -> str | None:
        with self._busy:
            try:
                self._require_tool(tool)
                name = self.scratch.name_of(arguments) if tool in FILE_TOOLS else ""
                if tool in ("Edit", "Write"):
                    self._require_writable(name, (self.job,))
                    edited = {name: self.scratch.text_after(tool, arguments)}
                    self._screen(self._files() | edited, self.task.jobs)
            except Refused as refusal:
                reason = str(refusal)
            except Exception as error:  # it fails closed
                reason = f"the call could not be judged ({type(error).__name__}: {error})"
            else:
                self.harness.tell(f"try {self.account.tries}: {tool} {name}".rstrip())
                return None
        self.harness.tell(f"try {self.account.tries}: refused {tool}: {reason.splitlines()[0]}")
        return cut(f"Refused, and nothing was changed: {reason}", _LONGEST_RESULT)
