"""Runs the real function, and notes its variables each time it reaches the head of a loop."""

import ast
import copy
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FrameType
from typing import Any

from pytest_leanproof.reprove.automation.guesses import SEEN
from pytest_leanproof.reprove.translate.loops import YIELDED_SO_FAR, Loop

Variables = dict[str, Any]
_MOST_LINES = 600


def holds_in_all(source: str, states: Iterable[Variables]) -> bool:
    """Whether a guess is true, and raises nothing, in each state."""
    try:
        code = compile(source, "<guess>", "eval")
        return all(eval(code, each) for each in states)
    except Exception:
        return False


class _Enough(BaseException):
    """Ends a call that has shown enough, or may never end."""


class LoopWatcher:
    def __init__(self, loops: Sequence[Loop]) -> None:
        self._heads = {(loop.code, loop.node.lineno): loop for loop in loops if loop.code}
        self._iterables = {
            loop: compile(ast.Expression(loop.node.iter), "<iterable>", "eval")
            for loop in loops
            if isinstance(loop.node, ast.For)
        }

    def watch(self, call: Callable[[], object]) -> list[tuple[Loop, Variables]]:
        self._found: list[tuple[Loop, Variables]] = []
        self._lines = 0
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            call()
        except (_Enough, Exception):
            pass  # the states up to here still count
        finally:
            sys.settrace(before)
        return self._found

    def _enter(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_trace:  # a generator goes on
            return frame.f_trace
        previous = 0
        yielded: list[object] = []
        passed: dict[Loop, tuple[list[object], int]] = {}

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal previous
            self._lines += 1
            if self._lines > _MOST_LINES:
                raise _Enough
            if event == "return":
                yielded.append(argument)
            elif event == "line":
                loop = self._heads.get((frame.f_code, frame.f_lineno))
                if loop and not loop.node.lineno <= previous < loop.node.body[0].lineno:
                    if not loop.node.lineno <= previous <= (loop.node.end_lineno or 0):
                        passed[loop] = (self._items(loop, frame), 0)
                    items, count = passed[loop]
                    passed[loop] = (items, count + 1)
                    known = {**frame.f_locals, YIELDED_SO_FAR: yielded}
                    state = {name: known[name] for name, _ in loop.state if name in known}
                    self._found.append((loop, copy.deepcopy({**state, SEEN: items[:count]})))
                previous = frame.f_lineno
            return on_line

        return on_line

    def _items(self, loop: Loop, frame: FrameType) -> list[object]:
        if loop not in self._iterables:
            return []
        iterable = eval(self._iterables[loop], {**frame.f_globals, **frame.f_locals})
        return [item for _, item in zip(range(_MOST_LINES), iterable, strict=False)]
