"""pytest's side of the worker: starts it, watches it, and starts it again after a crash."""

import mmap
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, TypeVar

import psutil

from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.differential.messages import (
    Abnormal,
    Batch,
    Budget,
    Description,
    Request,
)
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.worker.limits import (
    HEARTBEAT,
    PIPES_CLEAN,
    POSITION,
    SHARED,
    wall_seconds,
)
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.dependencies import Dependency
from pytest_leanproof.store.files import cache_root, temporary_files

P = ParamSpec("P")
T = TypeVar("T")

_WORKER = "pytest_leanproof.differential.worker"
# For set-up, imports and other work that is not a call on a generated input.
_PATIENT = Budget(seconds=120)
# SIGHUP, SIGKILL and SIGTERM.
_FROM_OUTSIDE = (-1, -9, -15)


class Ended(Exception):
    """The child is gone. `hung` says that it was killed for not making progress.

    `by_others` says that the cause may lie outside the call, so that it is worth making again.
    """

    def __init__(self, status: int, position: int, *, hung: bool, in_call: bool) -> None:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        super().__init__("did not finish" if hung else f"ended Python ({cause})")
        self.hung, self.position = hung, position
        self.by_others = not hung and (status in _FROM_OUTSIDE or not in_call)


class Worker:
    """A process that has done pytest's set-up. It serves one function at a time, in a child."""

    def __init__(self, launch: Launch, hash_seed: int = 0) -> None:
        self.launch = launch
        kept = launch.inherited()
        kept.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(cache_root() / "hypothesis"))
        with temporary_files():
            self._folder = tempfile.TemporaryDirectory(
                prefix="leanproof-", ignore_cleanup_errors=True
            )
            folder = Path(self._folder.name).resolve()
            (scratch := folder / "scratch").mkdir()
            (folder / "progress").write_bytes(bytes(8 * len(SHARED)))
            self._log = folder / "log"
            self._log.touch()
        with open(folder / "progress", "r+b") as file:
            self.progress = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        with open(self._log, "wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _WORKER, str(os.getpid()), folder],
                cwd=launch.project.root,
                env={**kept, "PYTHONHASHSEED": str(hash_seed), "TMPDIR": str(scratch)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for pytest, which then ends the worker
            )
        self._replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()
        self._child: psutil.Process | None = None
        self._send(launch)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(Exception):  # the end of the pipe, or half a message
            while True:
                self._replies.put(pickle.load(pipe))
        self._replies.put(("gone", None))

    def _send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # `_receive` says why the process is gone
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def fork(self, *, last_try: bool) -> None:
        self._send("fork")
        try:
            pid = self._receive(_PATIENT)
        except Ended as error:
            if error.by_others and not last_try:
                raise
            said = self._log.read_text(errors="replace")[-2000:] if self._log.exists() else ""
            raise LeanProofError(
                "pytest's set-up failed in the process that runs your code:\n"
                f"{f'it {error}' if error.hung or not said else said}"
            ) from error
        with suppress(psutil.Error):  # the first call then finds it gone
            self._child = psutil.Process(pid)

    def end_child(self) -> None:
        if self._child:
            self.progress[PIPES_CLEAN] = 1
            with suppress(psutil.Error):
                for process in self._child.children(recursive=True):
                    with suppress(psutil.Error):
                        process.kill()
                self._child.kill()
            with suppress(Ended):
                while True:
                    self._receive(_PATIENT)

    def call(self, function: Callable[..., T], arguments: tuple[Any, ...], budget: Budget) -> T:
        self._send((function, arguments))
        result: T = self._receive(budget)
        return result

    def _receive(self, budget: Budget) -> Any:
        beat, since, hung = -1, (0.0, 0.0), False
        while True:
            try:
                kind, value = self._replies.get(timeout=0.1)
            except queue.Empty:
                with suppress(psutil.Error):
                    process = self._child or psutil.Process(self._process.pid)
                    now = sum(process.cpu_times()[:2]), time.monotonic()
                    if beat != self.progress[HEARTBEAT]:
                        beat, since = self.progress[HEARTBEAT], now
                    elif now[0] - since[0] > budget.seconds + 0.4 or now[1] - since[
                        1
                    ] > 2 * wall_seconds(budget):
                        hung = True
                        process.kill()
                continue
            if kind == "done":
                return value
            if kind == "failed":
                raise LeanProofError(value)
            self._child = None
            if kind == "gone":
                self._replies.put((kind, value))
                self._kill()
            raise Ended(
                self._process.wait() if kind == "gone" else value,
                self.progress[POSITION],
                hung=hung,
                in_call=kind == "ended",
            )

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()

    def close(self) -> None:
        """Lets the worker end by itself, so that the project's own tear-down hooks run."""
        if child := self._child:
            with suppress(psutil.Error):
                child.kill()
        with suppress(OSError, subprocess.TimeoutExpired):
            assert self._process.stdin
            self._process.stdin.close()
            self._process.wait(10)
        self._kill()
        self._process.wait()
        self._folder.cleanup()


class RealCode:
    """One function, imported afresh in a child of the worker that `worker` gives."""

    def __init__(self, worker: Callable[[], Worker], request: Request) -> None:
        self._get_worker, self.request = worker, request
        self._worker: Worker | None = None
        self._selection: tuple[str | None, Collection[str]] = (None, ())
        self.entered: dict[tuple[Path, int], None] = {}
        self._dependencies: set[Dependency] = set()
        self.description = self._open()

    def _open(self, *, again: bool = True) -> Description:
        self._worker = self._get_worker()
        try:
            self._worker.fork(last_try=not again)
            description = self._worker.call(Session.open, (self.request,), _PATIENT)
            self._worker.call(Session.select, self._selection, _PATIENT)
            self._worker.call(Session.resume, (list(self.entered),), _PATIENT)
        except Ended as error:
            self._worker = None
            if error.by_others and again:
                return self._open(again=False)
            raise LeanProofError(f"importing its module {error}") from error
        except LeanProofError:
            self.close()
            raise
        return description

    def close(self) -> None:
        if self._worker:
            self._worker.end_child()
            self._worker = None

    def call(
        self, function: Callable[Concatenate[Session, P], T], /, *args: P.args, **_: P.kwargs
    ) -> T:
        """Runs a module-level function in the worker. What it returns is pickled."""
        try:
            return self._call(function, args, _PATIENT)
        except Ended as error:
            raise LeanProofError(f"the process that runs your code {error}") from error

    def _call(
        self,
        function: Callable[..., T],
        arguments: tuple[Any, ...],
        budget: Budget,
        *,
        again: bool = True,
    ) -> T:
        if self._worker is None:
            self._open()
        assert self._worker
        self._worker.progress[POSITION] = 0
        try:
            return self._worker.call(function, arguments, budget)
        except Ended as error:
            self._worker = None
            if error.by_others and again:
                return self._call(function, arguments, budget, again=False)
            raise

    def select(self, claim: str | None, changed: Collection[str]) -> None:
        self._selection = claim, changed
        self.call(Session.select, claim, changed)

    def dependencies(self) -> set[Dependency]:
        """What this function has read, also in children that have since been ended."""
        return self._dependencies | self.call(Session.dependencies)

    def run(
        self, cases: list[Wire], budget: Budget, *, guided: bool = False, measured: bool = False
    ) -> Batch:
        """If an input ends the child, that is its outcome, and the others are skipped."""
        try:
            batch = self._call(Session.run, (cases, budget, guided, measured), budget)
        except Ended as error:
            batch = Batch(outcomes=[Abnormal("skipped")] * len(cases))
            batch.outcomes[error.position] = Abnormal("slow" if error.hung else "fatal", str(error))
        self.entered.update(dict.fromkeys(batch.entered))
        self._dependencies.update(batch.dependencies)
        return batch
