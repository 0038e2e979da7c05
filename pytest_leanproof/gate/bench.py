"""The two processes that examine one function at a time."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.checker.toolchain import Toolchain
from pytest_leanproof.differential.client import RealCode, Worker
from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.differential.messages import Request
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.reuse import LastSearch
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.source.index import Index
from pytest_leanproof.store.cache import ResultCache


class Bench:
    """One thread uses it; any may close it."""

    def __init__(
        self,
        launch: Launch,
        index: Index,
        toolchain: Toolchain,
        settings: Settings,
        cache: ResultCache | None,
    ) -> None:
        self.launch, self.index = launch, index
        limits = Limits(settings.proof_seconds, settings.proof_megabytes)
        self.checker = Checker(toolchain, limits, cache)
        self.last_search = LastSearch()
        self._workers: dict[int, Worker] = {}
        self._closed = False

    def worker(self, hash_seed: int = 0) -> Worker:
        if self._closed:
            raise LeanProofError("the run was interrupted")
        if (worker := self._workers.get(hash_seed)) and not worker.is_alive:
            self._workers.pop(hash_seed).close()
        if hash_seed not in self._workers:
            self._workers[hash_seed] = Worker(self.launch, hash_seed)
            if self._closed:  # by another thread, which may have missed this one
                self.close()
        return self._workers[hash_seed]

    @contextmanager
    def real_code(
        self,
        request: Request,
        claim: str | None = None,
        changed: Collection[str] = (),
        *,
        hash_seed: int = 0,
    ) -> Iterator[RealCode]:
        with closing(RealCode(lambda: self.worker(hash_seed), request)) as code:
            code.select(claim, changed)
            yield code

    def close(self) -> None:
        self._closed = True
        self.checker.close()
        for worker in list(self._workers.values()):
            worker.close()
