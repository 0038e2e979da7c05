"""The clock that an object sees. It moves only when its sequence says `wait`."""

import sys
import time
import types
import typing
from collections import abc
from collections.abc import Callable, Collection

from pytest_leanproof.differential.stateful.script import CLOCK_START

_NANOSECONDS = 10**9
_READINGS = ("time", "monotonic", "perf_counter", "time_ns", "monotonic_ns", "perf_counter_ns")


def reading_type(hint: object) -> type | None:
    """`int` or `float`, if the annotation is that of a clock: `Callable[[], float]`."""
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        return next(filter(None, map(reading_type, typing.get_args(hint))), None)
    if typing.get_origin(hint) is not abc.Callable:
        return None
    parameters, result = typing.get_args(hint) or (None, None)
    return result if parameters == [] and result in (int, float) else None


class Clock:
    def __init__(self) -> None:
        self.now = CLOCK_START
        # What stands in for the real one: by parameter, and by dotted name in the project.
        self.arguments: dict[str, Callable[[], object]] = {}
        self.patched: dict[str, Callable[[], object]] = {}
        self.sources: dict[Callable[[], object], str] = {}

    @property
    def is_used(self) -> bool:
        return bool(self.sources)

    def reader(self, kind: type, scale: int = 1) -> Callable[[], object]:
        def read() -> object:
            return kind(self.now * scale)

        source = "float(now)" if kind is float else "now" + " * 10**9" * (scale > 1)
        self.sources[read] = f"lambda: {source}"
        return read

    def replace_in(self, module: str, used: Collection[str]) -> None:
        """Take the place of the functions of `time` that code with these names would call."""
        names = vars(sys.modules[module])
        for name in sorted(names.keys() & used):
            getattr(sys.modules[module], name)  # a lazy import takes place only now
            read = [each for each in _READINGS if f"{name}.{each}" in used]
            if names[name] is time and read:
                fakes = {each: self._fake(f"{module}.{name}.{each}", each) for each in read}
                names[name] = types.SimpleNamespace(**vars(time) | fakes)
            for each in _READINGS:
                if names[name] is getattr(time, each):
                    names[name] = self._fake(f"{module}.{name}", each)

    def _fake(self, place: str, reading: str) -> Callable[[], object]:
        whole = reading.endswith("_ns")
        self.patched[place] = self.reader(int, _NANOSECONDS) if whole else self.reader(float)
        return self.patched[place]
