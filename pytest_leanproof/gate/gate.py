"""Judges functions: from the cache where nothing has changed, otherwise on a bench."""

import dataclasses
import functools
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_leanproof.checker.toolchain import Toolchain, require_toolchain
from pytest_leanproof.differential.launch import Launch
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.gate.verdict import FAILURES, Verdict
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.fingerprint import Reach
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.cache import ResultCache, refuse_tracked_cache
from pytest_leanproof.store.dependencies import Dependency, grouped, stamps, state_of, touched_since
from pytest_leanproof.store.folder import Folder, Texts

# The examination is imported only when it is needed, so that an unchanged run is close to free.
if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from pytest_leanproof.gate.bench import Bench
    from pytest_leanproof.gate.evidence import Evidence

# Functions that are examined at once. More would wait on the one Python that makes their inputs.
PARALLEL = min(os.cpu_count() or 1, 4)
_MOST_DEPENDENCIES = 20_000
# The clock that dates files may lag this much.
_TICK_NS = 16_000_000


class Gate:
    """Safe to use from several threads. Each examination takes a bench of its own.

    `started` is the time, in nanoseconds, before `index` read its first file.
    """

    def __init__(
        self,
        launch: Launch,
        index: Index,
        settings: Settings,
        started: int,
        *,
        use_cache: bool = True,
    ) -> None:
        self.launch, self.index, self.settings = launch, index, settings
        self.project, self.use_cache = launch.project, use_cache
        self._cache = ResultCache(self.project.root, launch.environment)
        self._started = started - _TICK_NS
        self._lock = threading.Lock()
        self._idle: list[Bench] = []
        self._benches: list[Bench] = []
        self._closed = False

    @functools.cached_property
    def pool(self) -> "ThreadPoolExecutor":
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(PARALLEL, "leanproof")

    def prepare(self) -> None:
        """Reads from the environment now what would otherwise be read at the first function."""
        with suppress(LeanProofError):  # each function then reports it
            _ = self._run_key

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
            used = self._dependencies(evidence)
            states = {each: state_of(each, self.launch.environment) for each in grouped(used)}
            # Otherwise these states might not be the ones that the examination saw.
            if not any(touched_since(each, self._started) for each in used):
                self._cache.put(
                    verdict.name,
                    self._key(evidence.declaration, evidence.texts),
                    states,
                    verdict.as_data(),
                )
        return verdict

    def _dependencies(self, evidence: "Evidence") -> set[Dependency]:
        """With the files behind the claims' digests, which a run need not have imported."""
        declaration = evidence.declaration
        written = [node for claim in declaration.claims for node in claim.arguments.values()]
        reach = Reach(self.index).add_code(declaration.module(self.index), written)
        return evidence.dependencies | {("content", str(unit.module.path)) for unit in reach.units}

    def _is_repeatable(self, evidence: "Evidence") -> bool:
        """What another process or host answers is not among the dependencies."""
        if any(claim.info.effects for claim in evidence.claims.values()):
            return False
        return len(evidence.dependencies) < _MOST_DEPENDENCIES

    def stands(self, evidence: "Evidence") -> bool:
        """Whether all that it rests on has been left alone since this gate was made."""
        try:
            same_files = evidence.folder.read() == evidence.texts
        except LeanProofError:
            return False
        touched = (touched_since(each, self._started) for each in self._dependencies(evidence))
        return same_files and self._is_repeatable(evidence) and not any(touched)

    @functools.cached_property
    def _run_key(self) -> str:
        found = os.walk(Path(__file__).parent.parent)
        sources = (
            os.path.join(at, n) for at, _, names in found for n in names if n.endswith(".py")
        )
        plugin = [state_of(("stamp", path), {}) for path in sorted(sources)]
        # An upgrade may replace a library that only C code loads, and no module.
        installed = [_distributions(folder) for folder in self.launch.sys_path]
        python = {
            n: v
            for n, v in self.launch.environment.items()
            if n.startswith("PYTHON") or n in ("TZ", "LANG", "LC_ALL")
        }
        interpreter = sys.version, os.path.realpath(sys.executable), sorted(python.items())
        lean, launch = self.toolchain.identity(), self.launch.identity()
        return digest(repr((plugin, installed, interpreter, lean, self.settings, launch)))

    def _key(self, declaration: Declaration, texts: Texts) -> str:
        files = [text and digest(text) for text in vars(texts).values()]
        return digest(repr((self._run_key, declaration.path, files)))

    @contextmanager
    def bench(self) -> Iterator["Bench"]:
        from pytest_leanproof.gate.bench import Bench

        with self._lock:
            if self._closed:
                raise LeanProofError("the run was interrupted")
            if not self._idle:
                cache = self._cache if self.use_cache else None
                self._benches.append(
                    Bench(self.launch, self.index, self.toolchain, self.settings, cache)
                )
                self._idle.append(self._benches[-1])
            bench = self._idle.pop()
        try:
            yield bench
        finally:
            self._idle.append(bench)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if pool := vars(self).get("pool"):
            pool.shutdown(wait=False, cancel_futures=True)
        benches, self._benches = self._benches, []
        for bench in benches:
            bench.close()
        if pool:
            pool.shutdown()
        stamps().save()


def _distributions(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith(".dist-info"))
    except OSError:
        return []
