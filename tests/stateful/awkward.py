"""Classes that try the corners of the translator. Only their models are of interest."""

import asyncio
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from pytest_leanproof import proves


@proves("any")
class RaisesLate:
    """Each method changes something, and may raise afterwards."""

    def __init__(self) -> None:
        self.tried = 0
        self.items: list[int] = []

    def divide(self, a: int, b: int) -> int:
        self.tried += 1
        self.items.append(a // b)
        return len(self.items)

    def add_all(self, xs: list[int]) -> None:
        for x in xs:
            self._add(x)

    def drain(self, count: int) -> int:
        total = 0
        while count % 7 > 0:
            total += self.items.pop()
            count -= 1
        return total

    def caught(self, x: int) -> bool:
        try:
            self._add(x)
        except ValueError:
            return False
        finally:
            self.tried += 10
        return True

    def in_a_branch(self, x: int) -> int:
        if x > 2:
            self.tried = x
            x = self.items[x]
        self.tried += 1
        return x

    def in_a_comprehension(self, xs: list[int]) -> int:
        self.tried += 1
        return sum(10 // x for x in xs)

    def in_an_operand(self, x: int) -> int:
        return self.tried + (x > 0 and self._add(x - 2)) + self.tried

    def swap(self, i: int) -> None:
        self.tried, self.items[i] = 5, self.tried

    def _add(self, x: int) -> int:
        self.tried += 1
        if x < 0:
            raise ValueError(x)
        self.items.append(x)
        return x


class Base:
    step = 2
    count = 0

    def __init__(self, name: str) -> None:
        self.name = name
        self.__secret = 1

    def bump(self) -> int:
        self.count += self.step * self.scale()
        self.__secret += 1
        return self.count + self.__secret

    def scale(self) -> int:
        return 1


@proves("any")
class Derived(Base):
    step = 3

    def __init__(self, name: str, *, factor: int = 2) -> None:
        super().__init__(name.strip())
        self.__secret = factor
        self._level: int | None = None

    def scale(self) -> int:
        return super().scale() + self.__secret

    @property
    def level(self) -> int | None:
        return self._level

    @level.setter
    def level(self, value: int | None) -> None:
        if value is not None and value < 0:
            raise ValueError
        self._level = value

    def promote(self) -> None:
        self.level = (self.level or 0) + 1


@dataclass
class Job:
    name: str
    tries: int = 0


@proves("any")
@dataclass(slots=True)
class Jobs:
    limit: int = 2
    waiting: dict[str, Job] = field(default_factory=dict)
    done: set[str] = field(default_factory=set)
    current: Job | None = None

    def add(self, name: str) -> None:
        self.waiting.setdefault(name, Job(name))

    def retry(self, name: str) -> bool:
        self.waiting[name].tries += 1
        return self.waiting[name].tries < self.limit

    def start(self, name: str) -> None:
        self.current = replace(self.waiting.pop(name), tries=0)

    def finish(self) -> str | None:
        if self.current is None:
            return None
        name, self.current = self.current.name, None
        self.done.add(name)
        return name

    def __contains__(self, name: str) -> bool:
        return name in self.waiting

    def knows(self, name: str) -> bool:
        return name in self or name in self.done


@proves("any")
class Ends:
    def __init__(self, size: int) -> None:
        self.recent: deque[int] = deque([1, 2, 3], maxlen=size % 5)
        self.seen: Counter[int] = Counter()
        self.order: dict[int, int] = {}

    def left(self, x: int) -> None:
        self.recent.appendleft(x)
        self.seen[x] += 1
        self.order[x] = len(self)

    def right(self, xs: list[int]) -> bool:
        self.recent.extend(xs)
        return len(self.recent) == self.recent.maxlen

    def last(self) -> tuple[int, int]:
        return self.order.popitem()

    def __len__(self) -> int:
        return len(self.recent) - 1

    def __iter__(self) -> Iterator[int]:
        yield from self.recent


@proves("any")
class Expiring:
    def __init__(self, ttl: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._ttl, self._clock = ttl % 100, clock
        self._until: dict[str, float] = {}
        self._calls: deque[float] = deque()
        self._lock = threading.RLock()

    def put(self, key: str) -> None:
        with self._lock:
            self._until[key] = self._clock() + self._ttl

    def has(self, key: str) -> bool:
        with self._lock:
            if key in self._until and self._until[key] <= self._clock():
                del self._until[key]
            return key in self._until

    def call(self) -> int:
        now = self._clock()
        while self._calls and now - self._calls[0] >= 10:
            self._calls.popleft()
        self._calls.append(now)
        return len(self._calls)


@proves("any")
class Refilling:
    def __init__(self) -> None:
        self.tokens = 5.0
        self._last = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self.tokens = min(5.0, self.tokens + (now - self._last) * 0.5)
        self._last = now
        if self.tokens < 1:
            return False
        self.tokens -= 1
        return True


async def doubled(x: int) -> int:
    await asyncio.sleep(0)
    return 2 * x


@proves("any")
class Awaiting:
    def __init__(self) -> None:
        self.total = 0
        self._lock = asyncio.Lock()

    async def add(self, x: int) -> int:
        async with self._lock:
            self.total += await doubled(x)
        return await self.read()

    async def read(self) -> int:
        return self.total


@proves("any")
class Undo:
    """It hands lists from one attribute to another."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._saved: list[list[str]] = []

    def add(self, line: str) -> None:
        self._saved.append(list(self.lines))
        self.lines.append(line)

    def undo(self) -> None:
        if self._saved:
            self.lines = list(self._saved.pop())

    def flush(self) -> list[str]:
        lines, self.lines = self.lines, []
        return lines
