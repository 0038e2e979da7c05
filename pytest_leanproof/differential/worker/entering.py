"""Sees which functions run."""

import cProfile
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from pytest_leanproof.differential.worker.instrument import STEP
from pytest_leanproof.differential.worker.observer import is_own


def _is_of_no_interest(code: CodeType) -> bool:
    """An instrumented copy, a method that `dataclass` wrote, or a part of this package."""
    return STEP in code.co_names or code.co_filename == "<string>" or is_own(code.co_filename)


class Entries:
    def __init__(self) -> None:
        self._entered: set[CodeType] | None = None
        if sys.version_info >= (3, 12):
            monitoring, events = sys.monitoring, sys.monitoring.events
            tool = next(each for each in (4, 3, 2) if not monitoring.get_tool(each))
            monitoring.use_tool_id(tool, "leanproof")
            for event in (events.PY_START, events.PY_RESUME):
                monitoring.register_callback(tool, event, self._enter)
            # For good: each change of the events makes Python specialise all code anew.
            monitoring.set_events(tool, events.PY_START | events.PY_RESUME)

    @contextmanager
    def noted_in(self, codes: set[CodeType]) -> Iterator[None]:
        """Adds the functions that run in the block. It may leave out those that it gave before."""
        entered: set[CodeType] = set()
        self._entered = entered
        try:
            if sys.version_info >= (3, 12):
                yield
            else:
                with cProfile.Profile(subcalls=False, builtins=False) as profile:
                    yield
                entered.update(e.code for e in profile.getstats() if type(e.code) is CodeType)
        finally:
            self._entered = None
        codes.update(code for code in entered if code.co_flags & inspect.CO_OPTIMIZED)

    def forget(self) -> None:
        """The next block gives every function that runs in it."""
        if sys.version_info >= (3, 12):
            sys.monitoring.restart_events()

    if sys.version_info >= (3, 12):

        def _enter(self, code: CodeType, offset: int) -> Any:
            """A function is watched until it has run in a block, and costs nothing after that."""
            if self._entered is not None:
                self._entered.add(code)
            elif not _is_of_no_interest(code):
                return None
            return sys.monitoring.DISABLE
