"""Times whole processes."""

import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

PYTEST = (sys.executable, "-m", "pytest", "-q")
LEANPROOF = (sys.executable, "-m", "pytest_leanproof.cli")


@dataclass(frozen=True)
class Spent:
    """`cpu` includes every process that was started. `lean_bytes` is of the largest checker."""

    seconds: float = 0
    cpu: float = 0
    lean_bytes: int = 0
    said: str = ""

    def __add__(self, other):
        most = max(self.lean_bytes, other.lean_bytes)
        return Spent(self.seconds + other.seconds, self.cpu + other.cpu, most)


def _cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(command, folder, environment, *, check=True, watch=False):
    """`watch` samples the memory of the command's checkers."""
    ended, sizes = threading.Event(), [0]

    def sample():
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                started = psutil.Process().children(recursive=True)
                sizes.extend(each.memory_info().rss for each in started if each.name() == "checker")

    if watch:
        threading.Thread(target=sample).start()
    cpu, started = _cpu_of_children(), time.monotonic()
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
    finally:
        ended.set()
    if check and done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-6000:]}")
    return Spent(time.monotonic() - started, _cpu_of_children() - cpu, max(sizes), done.stdout)


def medians(*actions, times):
    """The actions take turns, so that a change in the machine's load falls on all of them."""
    turns = [[action() for action in actions] for _ in range(times)]
    return [
        sorted(runs, key=lambda spent: spent.seconds)[times // 2]
        for runs in zip(*turns, strict=True)
    ]
