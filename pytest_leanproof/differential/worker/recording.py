"""Stands in for `proves` in the worker, where the arguments of a claim are needed alive."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest_leanproof
from pytest_leanproof import decorator
from pytest_leanproof.source.claims import CLASS_OPTIONS, COMMAND_OPTIONS


@dataclass(frozen=True)
class Recorded:
    line: int
    arguments: dict[str, Any]
    target: Any


class Recorder:
    def __init__(self) -> None:
        self._by_file: dict[str, list[Recorded]] = {}
        signature = inspect.signature(decorator.proves)

        def proves(*args: Any, **kwargs: Any) -> Callable[[Any], Any]:
            caller = sys._getframe(1)
            file, line = caller.f_code.co_filename, caller.f_lineno

            def record(target: Any) -> Any:
                arguments = signature.bind(*args, **kwargs)
                arguments.apply_defaults()
                recorded = Recorded(line, arguments.arguments, target)
                self._by_file.setdefault(os.path.realpath(file), []).append(recorded)
                return target

            return record

        for module in (decorator, pytest_leanproof):
            vars(module)["proves"] = proves

    def within(self, path: Path, lines: tuple[int, int]) -> dict[str, Recorded]:
        found = self._by_file.get(os.path.realpath(path), ())
        return {each.arguments["name"]: each for each in found if lines[0] <= each.line <= lines[1]}

    def every(self) -> list[Recorded]:
        return [each for found in self._by_file.values() for each in found]


def options_of(claims: Iterable[Recorded]) -> dict[str, Any]:
    """Those that concern the whole class or command, from whichever claim gives them."""
    given = (pair for each in claims for pair in each.arguments.items())
    return {n: v for n, v in given if n in CLASS_OPTIONS + COMMAND_OPTIONS and v is not None}
