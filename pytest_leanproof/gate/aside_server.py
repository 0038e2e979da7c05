"""The process of `aside.py`.

Until pytest asks for a function, tests are running. What is learnt meanwhile counts only if
nothing that the function read has been touched, and the project's code left no trace that a test
could see. Any other function is examined again when pytest asks, with no test beside it.
"""

import dataclasses
import pickle
import shutil
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from pytest_leanproof.differential.launch import TRACELESS
from pytest_leanproof.gate.aside import POLL_SECONDS, Job, is_alive, post
from pytest_leanproof.gate.gate import PARALLEL, Gate
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.discovery import discover
from pytest_leanproof.source.index import Index

if TYPE_CHECKING:
    from pytest_leanproof.gate.evidence import Evidence

# With these, the cause may be the tests beside it, or that the worker was stopped for an effect.
_DOUBTFUL = ("error", "unexercised")
_MOST_ERRORS = 3


class Server:
    def __init__(self, folder: Path, job: Job, stack: ExitStack) -> None:
        self.folder, self.job, self.stack = folder, job, stack
        self.lock = threading.Lock()
        self.untouched = list(range(len(job.functions)))
        self.early: dict[int, Future[Evidence | None]] = {}
        self.late: tuple[Gate, list[Declaration | None]] | None = None
        self.beside, self.declarations = self._gate(TRACELESS)
        self.errors = 0
        ahead = max(1, PARALLEL - 1)  # one core is left to the tests
        self.cores = threading.Semaphore(1)
        for _ in range(ahead):
            self.beside.pool.submit(self._work_ahead).add_done_callback(
                lambda _: self.cores.release()
            )

    def _gate(self, *arguments: str) -> tuple[Gate, list[Declaration | None]]:
        job = self.job
        launch = dataclasses.replace(
            job.launch, pytest_arguments=(*job.launch.pytest_arguments, *arguments)
        )
        index = Index(launch.project, job.import_roots)
        gate = Gate(launch, index, job.settings, time.time_ns(), use_cache=job.use_cache)
        gate.prepare()
        found = {(each.path, each.qualname): each for each in discover(index, {})}
        return self.stack.enter_context(closing(gate)), list(map(found.get, job.functions))

    def _work_ahead(self) -> None:
        while True:
            with self.lock:
                if not self.untouched or self.errors >= _MOST_ERRORS:
                    return
                number = self.untouched.pop(0)
                result = self.early[number] = Future()
            evidence, declaration = None, self.declarations[number]
            try:
                if declaration and not any(map(declaration.option, ("effects", "command"))):
                    evidence = self.beside.examine(declaration)
                    self.errors = self.errors + 1 if evidence.error else 0
            finally:
                result.set_result(evidence)

    def take(self, numbers: list[int]) -> None:
        self.late = self.late or self._gate()
        for number in numbers:
            self.late[0].pool.submit(self._answer, number)

    def _answer(self, number: int) -> None:
        verdict = None
        try:
            if number not in self.early:
                with self.cores:
                    verdict = self._late_verdict(number) if self._claim(number) else None
            verdict = verdict or self._early_verdict(number) or self._late_verdict(number)
        finally:
            try:
                post(self.folder / f"verdict.{number}", verdict)
            except OSError:  # pytest would wait for ever
                shutil.rmtree(self.folder, ignore_errors=True)

    def _claim(self, number: int) -> bool:
        with self.lock:
            if number in self.untouched:
                self.untouched.remove(number)
            return number not in self.early

    def _early_verdict(self, number: int) -> Verdict | None:
        from pytest_leanproof.gate.decide import decide

        evidence = self.early[number].result() if number in self.early else None
        if not evidence or any(each.status in _DOUBTFUL for each in decide(evidence).problems):
            return None
        return self.beside.conclude(evidence) if self.beside.stands(evidence) else None

    def _late_verdict(self, number: int) -> Verdict | None:
        assert self.late
        gate, declarations = self.late
        declaration = declarations[number]
        return gate.judge(declaration) if declaration else None

    def stop(self) -> None:
        with self.lock:
            self.untouched.clear()
        self.beside.close()  # first, since the other gate's threads may be waiting for it


def main(folder: Path) -> None:
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        job: Job = pickle.loads((folder / "job").read_bytes())
        owner, asks = psutil.Process(job.owner), 0
        server = Server(folder, job, stack)
        try:
            while folder.is_dir() and not (folder / "stop").exists() and is_alive(owner):
                if (ask := folder / f"ask.{asks}").exists():
                    server.take(pickle.loads(ask.read_bytes()))
                    asks += 1
                time.sleep(2 * POLL_SECONDS)
        finally:
            server.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
