"""A pytest plugin for a worker that runs beside tests, which could see any effect of its.

A conftest file or a module may empty a folder or start a server as it is loaded. Such a worker
ends before the effect, and its function waits until no test is running.
"""

import os
import sys
from collections.abc import Generator
from pathlib import Path

import pytest

from pytest_leanproof.differential.worker.sandbox import Sandbox


class _Traceless(Sandbox):
    def __init__(self) -> None:
        scratch = Path(os.environ["TMPDIR"])
        # Its own folder, with the file through which it shows its progress.
        super().__init__(str(scratch.parent), ())

    def _require(self, effect: str, description: str) -> None:
        if not _is_own_doing():
            os._exit(1)


def _is_own_doing() -> bool:
    """The worker forks a child for each function, and ends it if pytest dies."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, Sandbox.__module__):
        frame = frame.f_back
    spec = frame.f_globals.get("__spec__")
    return spec is not None and spec.name.startswith("pytest_leanproof.")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests() -> Generator[None, object, object]:
    _Traceless()
    return (yield)
