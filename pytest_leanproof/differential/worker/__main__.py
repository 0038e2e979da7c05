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
from typing import Any, BinaryIO

import pytest

from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.importing import bypass_bytecode
from pytest_leanproof.differential.worker.observer import Observer
from pytest_leanproof.differential.worker.recording import Recorder
from pytest_leanproof.differential.worker.session import Session, Setting
from pytest_leanproof.errors import LeanProofError


class Server:
    """A pytest plugin that takes the place of collection."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.requests, self.replies = requests, replies
        self.launch: Launch
        self.launch, self.scratch, progress = pickle.load(requests)
        with open(progress, "r+b") as file:
            self.progress = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        self.observer = Observer(self.launch.project, self.scratch)
        self.recorder = Recorder()
        self.parent, self.child = os.getppid(), 0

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
            if not hasattr(os, "fork") or (child := os.fork()) == 0:
                self._serve(setting)
            else:
                self._supervise(child)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        return True

    def tidy_up(self) -> None:
        """pytest does this, unless it was killed."""
        if os.getppid() != self.parent:
            shutil.rmtree(os.path.dirname(self.scratch), ignore_errors=True)

    def _next(self) -> Any:
        try:
            return pickle.load(self.requests)
        except EOFError:
            return None

    def _supervise(self, child: int) -> None:
        """Wait for the child, and end it if pytest dies: it may be stuck in the user's code."""
        ended = threading.Event()

        def watch() -> None:
            while not ended.wait(0.2):
                if os.getppid() != self.parent:
                    self.tidy_up()
                    os.killpg(0, signal.SIGKILL)

        watcher = threading.Thread(target=watch)
        watcher.start()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        ended.set()
        watcher.join()
        self.reply("ended", status)

    def _serve(self, setting: Setting) -> None:
        """Each request is a function, to be called with the session and some arguments."""
        try:
            pid = os.getpid()
            self.reply("done", pid)
            session = Session(setting)
            while (request := self._next()) is not None:
                function, arguments = request
                try:
                    reply = "done", function(session, *arguments)
                except LeanProofError as error:
                    reply = "failed", str(error)
                except Exception:
                    reply = "failed", f"running the code failed:\n{traceback.format_exc()}"
                if os.getpid() != pid:  # the user's code has forked
                    break
                self.reply(*reply)
        finally:
            os._exit(0)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), 0)
    os.dup2(2, 1)
    server = Server(requests, replies)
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
    try:
        pytest.main([*server.launch.pytest_arguments, *quiet], plugins=[server])
    finally:
        server.tidy_up()


if __name__ == "__main__":
    main()
