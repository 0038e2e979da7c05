"""Runs the gate in a process of its own, while the project's ordinary tests run in this one.

Tests cannot patch that process, and they find no thread, pipe or child of the gate's in theirs.
The two speak through files in one folder:

    job        what to judge
    ask.N      the functions that pytest is now waiting for
    verdict.N  the verdict on function N
    stop       the run is over
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import sleep

import psutil

from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.source.claims import Declaration

POLL_SECONDS = 0.01
_CLOSING_SECONDS = 60
# Starts a command and ends, so that the command is no child of pytest's.
_DETACH = (
    "import subprocess as s, sys;"
    "print(s.Popen(sys.argv[1:], stdout=s.DEVNULL, start_new_session=True).pid)"
)


@dataclass(frozen=True)
class Job:
    launch: Launch
    settings: Settings
    use_cache: bool
    import_roots: Sequence[Path]
    functions: Sequence[tuple[Path, str]]
    owner: int


def post(path: Path, message: object) -> None:
    draft = path.with_name(f"{path.name}.draft")
    draft.write_bytes(pickle.dumps(message))
    draft.replace(path)


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


class Aside:
    """If the process cannot start or goes away, there is no verdict, and the caller judges."""

    def __init__(self, gate: Gate, declarations: Sequence[Declaration]) -> None:
        self._numbers = {each: number for number, each in enumerate(declarations)}
        self._asked: set[Declaration] = set()
        self._asks, self._owner = 0, os.getpid()
        self._process: psutil.Process | None = None
        self._folder: Path | None = None
        functions = [(each.path, each.qualname) for each in declarations]
        launch = gate.launch
        job = Job(launch, gate.settings, gate.use_cache, gate.index.roots, functions, self._owner)
        with suppress(OSError, subprocess.SubprocessError, psutil.Error, ValueError):
            self._folder = Path(tempfile.mkdtemp(prefix="leanproof-"))
            post(self._folder / "job", job)
            serve = [sys.executable, "-P", "-m", "pytest_leanproof.gate.aside_server"]
            pid = subprocess.check_output(
                [sys.executable, "-I", "-S", "-c", _DETACH, *serve, str(self._folder)],
                cwd=launch.project.root,
                env=launch.inherited(),
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            self._process = psutil.Process(int(pid))

    def __contains__(self, declaration: Declaration) -> bool:
        return declaration in self._numbers

    def _is_serving(self) -> bool:
        return self._process is not None and is_alive(self._process)

    def will_answer(self, declaration: Declaration) -> bool:
        return declaration in self and self._is_serving()

    def was_asked(self, declaration: Declaration) -> bool:
        return declaration in self._asked

    def ask(self, declarations: Sequence[Declaration]) -> None:
        """No ordinary test may run until these have their verdicts."""
        self._asked.update(declarations)
        numbers = [self._numbers[each] for each in declarations if each in self]
        try:
            if self._folder:
                post(self._folder / f"ask.{self._asks}", numbers)
        except OSError:
            self.close()
        self._asks += 1

    def _answer(self, declaration: Declaration) -> Path | None:
        path = self._folder and self._folder / f"verdict.{self._numbers[declaration]}"
        return path if path and path.exists() else None

    def wait(self, declaration: Declaration, seconds: float) -> bool:
        """Whether the waiting is over. It reads no clock, since a test may have stopped that."""
        for _ in range(round(seconds / POLL_SECONDS)):
            if self._answer(declaration) or not self._is_serving():
                return True
            sleep(POLL_SECONDS)
        return False

    def verdict(self, declaration: Declaration) -> Verdict | None:
        path = self._answer(declaration)
        verdict: Verdict | None = pickle.loads(path.read_bytes()) if path else None
        return verdict

    def close(self) -> None:
        if os.getpid() != self._owner or self._folder is None:  # a test may have forked
            return
        try:
            (self._folder / "stop").touch()
        except OSError:
            shutil.rmtree(self._folder, ignore_errors=True)  # which stops it too
        for _ in range(round(_CLOSING_SECONDS / POLL_SECONDS)):
            if not self._is_serving():
                break
            sleep(POLL_SECONDS)
        else:
            with suppress(psutil.Error):
                assert self._process
                self._process.kill()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = self._process = None
