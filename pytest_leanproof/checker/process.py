"""The checker process: requests, replies, and limits on time and memory."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import psutil

from pytest_leanproof.checker.toolchain import Toolchain
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import temporary_files

_POLL_SECONDS = 0.05
_LONGEST_LINE = 64 << 20
_CHUNK = 1 << 16
# Lean waits for nothing while it owes a reply. Counted in polls, since Ctrl-Z stops those too.
_MOST_IDLE_POLLS = 1200
# SIGHUP, SIGINT, SIGKILL and SIGTERM, which Lean never sends itself.
_FROM_OUTSIDE = (-1, -2, -9, -15)
# Waking up for each case's answer would cost more than the case.
_GATHER_SECONDS = 0.001
# conda-forge's Lean takes every object from glibc's `malloc`, whose defaults suit it badly.
_ALLOCATOR = ":".join(
    f"glibc.malloc.{each}"
    for each in ("tcache_count=1000", "mxfast=0", f"top_pad={16 << 20}", "hugetlb=1")
)
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class Limits:
    """Seconds of CPU time between two lines of a reply, and growth in memory during the reply."""

    seconds: float
    megabytes: int


class Stopped(Exception):
    """The process is gone: it ran out of time, memory or stack, was killed, or else crashed."""

    def __init__(self, reason: str, *, exhausted: bool = False, killed: bool = False) -> None:
        super().__init__(reason)
        self.exhausted, self.killed = exhausted, killed


class Garbled(LeanProofError):
    def __init__(self, reply: object) -> None:
        super().__init__(
            f"the checker's reply makes no sense: {repr(reply)[:200]}\n"
            "If that happens again, run: leanproof setup"
        )


class CheckerProcess:
    def __init__(self, toolchain: Toolchain) -> None:
        libraries = os.pathsep.join([os.path.join(toolchain.prefix, "bin"), os.defpath])
        kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        # An empty folder and next to no environment: Lean has no business with either.
        with temporary_files():
            self._scratch = tempfile.TemporaryDirectory(
                prefix="leanproof-", ignore_cleanup_errors=True
            )
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        try:
            self._process = subprocess.Popen(
                toolchain.command(),
                cwd=self._scratch.name,
                env={
                    "PATH": libraries,
                    "LEAN_BACKTRACE": "0",
                    "GLIBC_TUNABLES": _ALLOCATOR,
                    **kept,
                },
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
            )
        except OSError as error:
            raise LeanProofError(f"cannot start Lean: {error}\nRun: leanproof setup") from error
        if os.name == "posix":  # nothing is then left behind, however the run ends
            self._scratch.cleanup()
        self._usage = psutil.Process(self._process.pid)
        self._resident = 0
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _CHUNK):
                self._chunks.put(chunk)
                if len(chunk) < _CHUNK // 8 and chunk.startswith(b"=") and b"\n." not in chunk:
                    time.sleep(_GATHER_SECONDS)
        self._chunks.put(b"")

    def cpu_seconds(self) -> float:
        return sum(self._usage.cpu_times()[:2])

    def send(self, request: dict[str, Any]) -> None:
        assert self._process.stdin
        try:
            line = _to_json(request).encode() + b"\n"
        except ValueError as error:
            raise LeanProofError(f"Lean cannot be given this text or number: {error}") from error
        with suppress(queue.Empty):
            if unasked := self._chunks.get_nowait():
                raise Garbled(unasked)
            raise self._died()
        with suppress(psutil.Error):  # what an earlier function left behind must not count
            self._resident = self._usage.memory_info().rss
        with suppress(OSError, ValueError):  # `replies` says why the process is gone
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def replies(self, limits: Limits) -> Iterator[bytes]:
        """The lines that answer the last request, each with its mark. The last starts with `.`."""
        pending = bytearray()
        while True:
            pending += (chunk := self._next_chunk(limits))
            if b"\n" not in chunk:
                if len(pending) > _LONGEST_LINE:
                    raise self._stop("its answer is too large", exhausted=True)
                continue
            *lines, rest = bytes(pending).split(b"\n")
            pending = bytearray(rest)
            for count, line in enumerate(lines, 1):
                if line.startswith((b"=", b"@")):
                    yield line
                elif line.startswith(b"!"):
                    raise self._stop(f"the checker failed: {line[1:2000].decode(errors='replace')}")
                elif line.startswith(b".") and count == len(lines) and not rest:
                    yield line
                    return
                else:
                    raise Garbled(b"\n".join([*lines[count - 1 :], rest]))

    def _next_chunk(self, limits: Limits) -> bytes:
        first: float | None = None
        spent, idle = 0.0, 0
        while idle < _MOST_IDLE_POLLS:
            with suppress(queue.Empty):
                if chunk := self._chunks.get(timeout=_POLL_SECONDS):
                    return chunk
                raise self._died()
            idle += 1
            with suppress(psutil.Error):
                before, spent = spent, self.cpu_seconds()
                first, idle = spent if first is None else first, idle * (spent == before)
                if spent - first > limits.seconds:
                    raise self._stop(
                        f"it ran past the limit of {limits.seconds:g} s", exhausted=True
                    )
                if self._usage.memory_info().rss - self._resident > limits.megabytes << 20:
                    raise self._stop(
                        f"it ran past the limit of {limits.megabytes} MB", exhausted=True
                    )
        raise self._stop(f"it did nothing for {_MOST_IDLE_POLLS * _POLL_SECONDS:g} s")

    def _died(self) -> Stopped:
        code = self._process.wait()
        said = ""
        with suppress(ValueError):  # closed from another thread
            self._errors.seek(0)
            said = self._errors.read()[-500:].decode(errors="replace").strip()
        if code in _FROM_OUTSIDE:
            return self._stop("Lean was killed, perhaps for lack of memory", killed=True)
        signs = ("stack overflow", "deep recursion", "out of memory", "is too big", "bad_alloc")
        exhausted = any(sign in said.lower() for sign in signs)
        return self._stop(f"Lean stopped with status {code}. {said}".strip(), exhausted=exhausted)

    def _stop(self, reason: str, *, exhausted: bool = False, killed: bool = False) -> Stopped:
        self.close()
        return Stopped(reason, exhausted=exhausted, killed=killed)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._errors.close()
        self._scratch.cleanup()
