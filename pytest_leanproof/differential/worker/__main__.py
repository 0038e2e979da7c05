"""Sets itself up as pytest does, once, then forks a fresh child for each function."""

import gc
import mmap
import os
import pickle
import shutil
import signal
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any, BinaryIO

import pytest

from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.importing import bypass_bytecode
from pytest_leanproof.differential.worker.limits import PIPES_CLEAN
from pytest_leanproof.differential.worker.observer import Observer
from pytest_leanproof.differential.worker.recording import Recorder
from pytest_leanproof.differential.worker.session import Session, Setting
from pytest_leanproof.errors import LeanProofError

# For the project's own tear-down hooks.
_GRACE_SECONDS = 10


class Owner:
    """pytest's process. If it dies, so does this one, even while stuck in the user's code."""

    def __init__(self, pid: int, folder: str) -> None:
        self.pid, self.folder = pid, folder
        self.has_hung_up = False

    @property
    def is_dead(self) -> bool:
        return sys.platform != "win32" and os.getppid() != self.pid

    def watch(self, child: int | None = None) -> None:
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, args=(child,), daemon=True)
        self._watcher.start()

    def stop_watching(self) -> None:
        self._stop.set()
        self._watcher.join()

    def _watch(self, child: int | None) -> None:
        while not self.is_dead:
            if self._stop.wait(0.2):
                return
        if child:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
        if not self._stop.wait(_GRACE_SECONDS):
            self.follow()

    def follow(self) -> None:
        """Does what pytest would have done."""
        shutil.rmtree(self.folder, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)


class Server:
    """A pytest plugin that takes the place of collection."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO, owner: Owner) -> None:
        self.requests, self.replies = requests, replies
        self.owner, self.scratch = owner, os.path.join(owner.folder, "scratch")
        self.launch: Launch = pickle.load(requests)
        with open(os.path.join(owner.folder, "progress"), "r+b") as file:
            self.progress = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        self.observer = Observer(self.launch.project, self.scratch)
        self.recorder = Recorder()

    def reply(self, kind: str, value: object) -> None:
        self.replies.write(pickle.dumps((kind, value)))
        self.replies.flush()

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self.observer.start()

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        vars(config.option).update(self.launch.options)

    @pytest.hookimpl(trylast=True)
    def pytest_leanproof_type(self, annotation: object, reader: TypeReader) -> PyType | None:
        return reader.builtin(annotation)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        setting = Setting(
            self.launch.project,
            session.config,
            self.scratch,
            self.progress,
            self.observer,
            self.recorder,
        )
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)
        self.observer.dependencies()  # each child then knows who owns the modules loaded so far
        while self._next() is not None:
            self.owner.stop_watching()  # a fork copies no thread, but does copy its locks
            self.progress[PIPES_CLEAN] = 0
            if not hasattr(os, "fork") or (child := os.fork()) == 0:
                self._serve(setting)
            self.owner.watch(child)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            self.owner.stop_watching()
            self.owner.watch()
            if self.owner.is_dead or not self.progress[PIPES_CLEAN]:
                break
            self.reply("ended", status)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        return True

    def _next(self) -> Any:
        try:
            return pickle.load(self.requests)
        except (EOFError, pickle.UnpicklingError):
            self.owner.has_hung_up = True
            return None

    def _serve(self, setting: Setting) -> None:
        """Each request is a function, to be called with the session and some arguments."""
        try:
            pid = os.getpid()
            self.reply("done", pid)
            session = Session(setting)
            while (request := self._next()) is not None:
                self.progress[PIPES_CLEAN] = 1
                function, arguments = request
                try:
                    reply = "done", function(session, *arguments)
                except LeanProofError as error:
                    reply = "failed", str(error)
                except Exception:
                    reply = "failed", f"running the code failed:\n{traceback.format_exc()}"
                if os.getpid() != pid:  # the user's code has forked
                    break
                self.progress[PIPES_CLEAN] = 0
                self.reply(*reply)
        finally:
            os._exit(0)


def main(owner: Owner) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), 0)
    os.dup2(2, 1)
    server = Server(requests, replies, owner)
    sys.path[:] = server.launch.sys_path
    bypass_bytecode(server.launch.project)
    # Later searches for the project's functions then pass over all that is loaded so far.
    gc.freeze()
    quiet = [
        "-o",
        f"cache_dir={server.scratch}/pytest",
        "-o",
        f"log_file={os.devnull}",
        "-s",
        "--assert=plain",
        "-pno:unraisableexception",  # it ends the run with several full collections
    ]
    pytest.main([*server.launch.pytest_arguments, *quiet], plugins=[server])


if __name__ == "__main__":
    owner = Owner(int(sys.argv[1]), sys.argv[2])
    del sys.argv[1:]
    owner.watch()
    try:
        main(owner)
    finally:
        if owner.is_dead:
            owner.follow()
        elif owner.has_hung_up:  # it may yet die before it has tidied up
            shutil.rmtree(owner.folder, ignore_errors=True)
