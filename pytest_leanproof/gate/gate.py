"""Judges functions: from the cache where nothing has changed, otherwise on a bench."""

import dataclasses
import functools
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_leanproof.checker.toolchain import Toolchain, require_toolchain
from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.gate.verdict import FAILURES, Verdict
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.cache import ResultCache, refuse_tracked_cache
from pytest_leanproof.store.dependencies import state_of
from pytest_leanproof.store.folder import Folder, Texts

# The examination is imported only when it is needed, so that an unchanged run is close to free.
if TYPE_CHECKING:
    from pytest_leanproof.gate.bench import Bench
    from pytest_leanproof.gate.evidence import Evidence

# Functions that are examined at once. More would wait on the one Python that makes their inputs.
_PARALLEL = min(os.cpu_count() or 1, 4)
_MOST_DEPENDENCIES = 20_000


class Gate:
    """Safe to use from several threads. Each examination takes a bench of its own."""

    def __init__(
        self, launch: Launch, index: Index, settings: Settings, *, use_cache: bool = True
    ) -> None:
        self.launch, self.index, self.settings = launch, index, settings
        self.project, self.use_cache = launch.project, use_cache
        self._cache = ResultCache(self.project.root, launch.environment)
        self._started = time.time_ns()
        self._lock = threading.Lock()
        self._idle: list[Bench] = []
        self._benches: list[Bench] = []
        self._closed = False
        self.pool = ThreadPoolExecutor(_PARALLEL, "leanproof")

    def folder(self, name: str) -> Folder:
        return Folder(self.project.root, self.project.proofs, name)

    @functools.cached_property
    def toolchain(self) -> Toolchain:
        refuse_tracked_cache(self.project.root)
        return require_toolchain()

    def cached(self, declaration: Declaration) -> Verdict | None:
        if not self.use_cache or declaration.node is None or declaration.error:
            return None
        try:
            data = self._cache.get(
                declaration.name, self._key(declaration, self.folder(declaration.name).read())
            )
        except LeanProofError:
            return None
        return data and dataclasses.replace(Verdict.from_data(data), cached=True)

    def judge(self, declaration: Declaration) -> Verdict:
        return self.cached(declaration) or self.conclude(self.examine(declaration))

    def examine(self, declaration: Declaration, *, for_review: bool = False) -> "Evidence":
        """The evidence about the files as they are on disk."""
        from pytest_leanproof.gate.evidence import Evidence
        from pytest_leanproof.gate.examine import examine

        folder = self.folder(declaration.name)
        if declaration.error or declaration.node is None:
            return Evidence(declaration, folder, self.settings, error=declaration.error)
        try:
            with self.bench() as bench:
                return examine(
                    bench, declaration, folder, folder.read(), self.settings, for_review=for_review
                )
        except LeanProofError as error:
            return Evidence(declaration, folder, self.settings, error=str(error))

    def conclude(self, evidence: "Evidence") -> Verdict:
        """Decides, and remembers a pass."""
        from pytest_leanproof.gate.decide import decide

        verdict = decide(evidence)
        if verdict.status in FAILURES:
            self._cache.drop(verdict.name)
        elif self.use_cache and self._is_repeatable(evidence):
            states = {
                each: state_of(each, self.launch.environment)
                for each in sorted(evidence.dependencies)
            }
            if not any(
                map(self._changed_during_run, (each[1] for each in states if each[0] == "content"))
            ):
                self._cache.put(
                    verdict.name,
                    self._key(evidence.declaration, evidence.texts),
                    states,
                    verdict.as_data(),
                )
        return verdict

    def _is_repeatable(self, evidence: "Evidence") -> bool:
        """What another process or host answers is not among the dependencies."""
        if any(claim.info.effects for claim in evidence.claims.values()):
            return False
        return len(evidence.dependencies) < _MOST_DEPENDENCIES

    def _changed_during_run(self, path: str) -> bool:
        try:
            return os.stat(path).st_ctime_ns >= self._started
        except (OSError, ValueError):
            return False

    @functools.cached_property
    def _run_key(self) -> str:
        package = Path(__file__).parent.parent
        plugin = [state_of(("stamp", str(path)), {}) for path in sorted(package.rglob("*.py"))]
        python = {
            n: v
            for n, v in self.launch.environment.items()
            if n.startswith("PYTHON") or n in ("TZ", "LANG", "LC_ALL")
        }
        interpreter = sys.version, os.path.realpath(sys.executable), sorted(python.items())
        return repr((plugin, interpreter, self.toolchain, self.settings, self.launch.identity()))

    def _key(self, declaration: Declaration, texts: Texts) -> str:
        return digest(repr((self._run_key, declaration.path, texts)))

    @contextmanager
    def bench(self) -> Iterator["Bench"]:
        from pytest_leanproof.gate.bench import Bench

        with self._lock:
            if self._closed:
                raise LeanProofError("the run was interrupted")
            if not self._idle:
                self._benches.append(Bench(self.launch, self.index, self.toolchain, self.settings))
                self._idle.append(self._benches[-1])
            bench = self._idle.pop()
        try:
            yield bench
        finally:
            self._idle.append(bench)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.pool.shutdown(wait=False, cancel_futures=True)
        for bench in self._benches:
            bench.close()
        self.pool.shutdown()
