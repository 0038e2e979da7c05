"""Classes of the kinds that people write. Each claim is true, unless it has a `known_bug`."""

import asyncio
import threading
import time
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum

from pytest_leanproof import proves


@proves("never_negative", lambda self: self.value >= 0)
@proves("moves_by_one", lambda before, after: after.value <= before.value + 1)
@proves("at_most_the_increments", lambda self, history: self.value <= len(history.increment))
class Counter:
    def __init__(self) -> None:
        self.value = 0

    @proves("gives_the_new_value", lambda before, result: result == before.value + 1)
    def increment(self) -> int:
        self.value += 1
        return self.value

    def decrement(self) -> None:
        if self.value > 0:
            self.value -= 1

    def reset(self) -> None:
        self.value = 0


@proves("bounded", lambda self, capacity: len(self.items) <= capacity)
class Stack:
    def __init__(self, capacity: int) -> None:
        if capacity < 0:
            raise ValueError(capacity)
        self._capacity = capacity
        self.items: list[int] = []

    @proves("on_top", lambda x, after: after.items[-1] == x, raises=OverflowError)
    def push(self, x: int) -> None:
        if self.is_full:
            raise OverflowError
        self.items.append(x)

    @proves(
        "gives_the_top",
        lambda before, result: result == before.items[-1],
        assuming=lambda before: len(before.items) > 0,
    )
    def pop(self) -> int:
        return self.items.pop()

    @property
    def is_full(self) -> bool:
        return len(self.items) >= self._capacity


@proves("bounded", lambda self: len(self) <= self.capacity)
@proves("accounted", lambda self, history: len(self) == len(history.put) - len(history.get))
@proves(
    "first_in_first_out",
    lambda self, history: (
        [e.result for e in history.get] + list(self._items) == [e.item for e in history.put]
    ),
    view=["capacity", "_items", "__len__"],
)
class Queue:
    def __init__(self, capacity: int) -> None:
        self.capacity: int = max(capacity, 1)
        self._items: deque[str] = deque()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._items)

    def put(self, item: str) -> None:
        with self._lock:
            if len(self) == self.capacity:
                raise OverflowError
            self._items.append(item)

    def get(self) -> str:
        with self._lock:
            return self._items.popleft()


@proves("bounded", lambda self: len(self.text) <= self.limit)
@proves("drops_only_when_full", lambda self: self.dropped == 0 or len(self.text) == self.limit)
@proves("dropped_never_falls", lambda before, after: before.dropped <= after.dropped)
class TailBuffer:
    def __init__(self, limit: int) -> None:
        if limit < 0:
            raise ValueError("the limit must not be negative")
        self.limit = limit
        self.text = ""
        self.dropped = 0

    def write(self, chunk: str) -> None:
        text = self.text + chunk
        excess = max(len(text) - self.limit, 0)
        self.text = text[excess:]
        self.dropped += excess


@proves("bounded", lambda self, size: len(self.lines) <= size)
class RecentLines:
    def __init__(self, size: int) -> None:
        self.lines: deque[str] = deque(maxlen=size)

    def add(self, line: str) -> None:
        self.lines.append(line)

    def clear(self) -> None:
        self.lines.clear()


@proves("within_the_bucket", lambda self, burst: 0 <= self.tokens <= burst)
class TokenBucket:
    def __init__(self, burst: int, clock: Callable[[], int]) -> None:
        if burst <= 0:
            raise ValueError
        self._burst, self._clock = burst, clock
        self.tokens = burst
        self._last = clock()

    def allow(self) -> bool:
        now = self._clock()
        self.tokens = min(self._burst, self.tokens + (now - self._last))
        self._last = now
        if self.tokens == 0:
            return False
        self.tokens -= 1
        return True


@proves("at_most_the_limit", lambda self: self.used <= self.limit)
class SlidingWindow:
    WINDOW = 60.0

    def __init__(self, limit: int) -> None:
        self.limit: int = abs(limit)
        self._times: list[float] = []

    @property
    def used(self) -> int:
        return len(self._times)

    def allow(self) -> bool:
        now = time.monotonic()
        self._times = [each for each in self._times if now - each < self.WINDOW]
        if len(self._times) >= self.limit:
            return False
        self._times.append(now)
        return True


@proves("bounded", lambda self: len(self.entries) <= self.capacity)
class LruCache:
    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ValueError
        self.capacity = capacity
        self.entries: OrderedDict[str, int] = OrderedDict()

    @proves("reads_the_entry", lambda key, before, result: result == before.entries.get(key))
    def get(self, key: str) -> int | None:
        if key not in self.entries:
            return None
        self.entries.move_to_end(key)
        return self.entries[key]

    def put(self, key: str, value: int) -> None:
        self.entries[key] = value
        self.entries.move_to_end(key)
        if len(self.entries) > self.capacity:
            self.entries.popitem(last=False)


class Status(IntEnum):
    QUEUED = 0
    RUNNING = 1
    FAILED = 2
    DONE = 3


@proves("any_order", lambda one, other: one == other, permuting=["report"])
@proves("attempt_never_falls", lambda before, after: before.attempt <= after.attempt)
@proves(
    "never_goes_back",
    lambda before, after: before.attempt < after.attempt or before.status <= after.status,
)
class StatusTracker:
    def __init__(self) -> None:
        self.attempt = 0
        self.status: Status = Status.QUEUED

    @proves(
        "a_later_attempt_wins",
        lambda attempt, status, after: after.attempt == attempt and after.status == status,
        assuming=lambda before, attempt: before.attempt < attempt,
    )
    def report(self, attempt: int, status: Status) -> None:
        if attempt > self.attempt:
            self.attempt, self.status = attempt, status
        elif attempt == self.attempt and status > self.status:
            self.status = status


class InsufficientFunds(Exception):
    pass


@proves("within_the_overdraft", lambda self: self.balance >= -self.overdraft)
@proves(
    "adds_up",
    lambda self, history: (
        self.balance
        == sum(e.amount for e in history.deposit) - sum(e.amount for e in history.withdraw)
    ),
)
@proves("deposits_commute", lambda one, other: one.balance == other.balance, permuting="deposit")
@dataclass
class Account:
    overdraft: int
    balance: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        if self.overdraft < 0:
            raise ValueError

    def deposit(self, amount: int) -> None:
        self._check(amount)
        self.balance += amount

    @proves(
        "takes_the_amount",
        lambda amount, before, after: after.balance == before.balance - amount,
        raises=(ValueError, InsufficientFunds),
    )
    def withdraw(self, amount: int) -> None:
        self._check(amount)
        if amount > self.balance + self.overdraft:
            raise InsufficientFunds
        self.balance -= amount

    @staticmethod
    def _check(amount: int) -> None:
        if amount <= 0:
            raise ValueError(amount)


@proves("never_twice", lambda history: len({e.result for e in history.take}) == len(history.take))
class Ids:
    def __init__(self) -> None:
        self._next = 1
        self.live: set[int] = set()

    @proves("is_new", lambda before, result: result not in before.live)
    @proves("is_positive", lambda result: result > 0)
    def take(self) -> int:
        taken = self._next
        self._next += 1
        self.live.add(taken)
        return taken

    def release(self, taken: int) -> None:
        self.live.remove(taken)


class Circuit(Enum):
    CLOSED = "closed"
    OPEN = "open"


@proves(
    "open_after_failures",
    lambda self, threshold: self.state is Circuit.CLOSED or self.failures >= threshold,
)
class Breaker:
    def __init__(self, threshold: int = 3) -> None:
        self._threshold = threshold
        self.state: Circuit = Circuit.CLOSED
        self.failures = 0
        self._opened_at: float | None = None

    def fail(self) -> None:
        self.failures += 1
        if self.failures >= self._threshold:
            self.state, self._opened_at = Circuit.OPEN, time.time()

    def allow(self) -> bool:
        if self._opened_at is not None and time.time() - self._opened_at >= 30:
            self.state, self.failures, self._opened_at = Circuit.CLOSED, 0, None
        return self.state is Circuit.CLOSED


@proves("never_negative", lambda self: all(count >= 0 for count in self.stock.values()))
class Inventory:
    def __init__(self) -> None:
        self.stock: dict[str, int] = {}

    def add(self, item: str, count: int) -> None:
        if count < 0:
            raise ValueError
        self.stock[item] = self.stock.get(item, 0) + count

    def take(self, item: str, count: int) -> bool:
        if not 0 <= count <= self.stock.get(item, 0):
            return False
        self.stock[item] -= count
        return True


@dataclass(frozen=True)
class Entry:
    id: int
    text: str = ""
    deletes: int | None = None


def resolve_deletions(log: list[Entry]) -> list[Entry]:
    deleted = {entry.deletes for entry in log}
    return [entry for entry in log if entry.deletes is None and entry.id not in deleted]


@proves("log_only_grows", lambda before, after: after.log[: len(before.log)] == before.log)
class Transcript:
    def __init__(self) -> None:
        self.log: list[Entry] = []
        self.messages: list[Entry] = []

    @proves("id_is_new", lambda before, result: all(entry.id != result for entry in before.log))
    def append(self, text: str) -> int:
        entry = Entry(len(self.log), text)
        self.log.append(entry)
        self.messages.append(entry)
        return entry.id

    def delete(self, message: int) -> None:
        if all(entry.id != message for entry in self.messages):
            raise KeyError(message)
        self.log.append(Entry(len(self.log), deletes=message))
        self.messages = [entry for entry in self.messages if entry.id != message]

    @proves("reload_equals_live", lambda before, after: after.messages == before.messages)
    def reload(self) -> None:
        self.messages = resolve_deletions(self.log)


def cancelled_never_runs(history) -> bool:
    stopped = [e for e in history.cancel if e.result]
    return all(run.result != e.job for e in stopped for run in history.run_next if e.at < run.at)


@proves("cancelled_never_runs", cancelled_never_runs)
class Scheduler:
    def __init__(self) -> None:
        self._count = 0
        self._live: list[int] = []
        self._due: list[int] = []

    def schedule(self) -> int:
        job = self._count
        self._count += 1
        self._live.append(job)
        return job

    def fire(self, job: int) -> None:
        if job in self._live:
            self._due.append(job)

    def cancel(self, job: int) -> bool:
        was_live = job in self._live
        self._forget(job)
        return was_live

    def run_next(self) -> int | None:
        if not self._due:
            return None
        job = self._due[0]
        self._forget(job)
        return job

    def _forget(self, job: int) -> None:
        self._live = [each for each in self._live if each != job]
        self._due = [each for each in self._due if each != job]


@proves("cancelled_never_runs", cancelled_never_runs, known_bug="due jobs are not cancelled")
class LeakyScheduler(Scheduler):
    def cancel(self, job: int) -> bool:
        was_live = job in self._live
        self._live = [each for each in self._live if each != job]
        return was_live


START = ["read", "write"]


def none_lost(self, name: list[str]) -> bool:
    return all(each in self.saved for each in name)


@proves("none_lost", none_lost, interleaving=[START, START])
@proves("never_forgets", lambda before, after: all(name in after.saved for name in before.saved))
class Index:
    def __init__(self) -> None:
        self.saved: list[str] = []
        self._drafts: dict[str, list[str]] = {}

    async def read(self, name: str) -> None:
        self._drafts[name] = [*self.saved, name]
        await asyncio.sleep(0)

    async def write(self, name: str) -> None:
        draft = self._drafts.get(name, [])
        self.saved = self.saved + [each for each in draft if each not in self.saved]


@proves("none_lost", none_lost, interleaving=[START, START], known_bug="the last write wins")
class RacyIndex(Index):
    async def write(self, name: str) -> None:
        self.saved = list(self._drafts.get(name, self.saved))


@proves("total_is_the_sum", lambda self: self.total == sum(self.samples))
@proves("peak_is_the_most", lambda self: all(each <= self.peak for each in self.samples))
class Statistics:
    def __init__(self) -> None:
        self.samples: list[int] = []
        self.total = 0
        self.peak = 0

    def add(self, sample: int) -> None:
        self.samples.append(sample)
        self.total += sample
        self.peak = max(self.peak, sample)

    def add_all(self, samples: list[int]) -> None:
        for each in samples:
            self.add(each)


@proves("in_range", lambda self: 0 <= self.at < len(self.hosts))
class RoundRobin:
    def __init__(self, hosts: list[str]) -> None:
        if not hosts:
            raise ValueError
        self.hosts: list[str] = list(hosts)
        self.at = 0

    @proves("is_a_host", lambda result, hosts: result in hosts)
    def pick(self) -> str:
        host = self.hosts[self.at]
        self.at = (self.at + 1) % len(self.hosts)
        return host


@proves("bounded", lambda self, permits: 0 <= self.free <= permits, known_bug="no check of release")
class Semaphore:
    def __init__(self, permits: int) -> None:
        if permits < 0:
            raise ValueError
        self.free = permits

    def acquire(self) -> bool:
        if self.free == 0:
            return False
        self.free -= 1
        return True

    def release(self) -> None:
        self.free += 1


@proves("counts_what_it_holds", lambda self: self.size >= 0)
class Groups:
    def __init__(self) -> None:
        self._members: defaultdict[str, list[int]] = defaultdict(list)
        self.size = 0

    def join(self, group: str, member: int) -> int:
        self._members[group].append(member)
        self.size += 1
        return len(self._members[group])


@proves("any_order", lambda one, other: one.tags == other.tags, permuting=["add"])
class Tags:
    def __init__(self) -> None:
        self.tags: set[str] = set()

    def add(self, tag: str) -> None:
        self.tags.add(tag)


@proves("at_most_the_limit", lambda self, limit: len(self._calls) <= limit, view=["_calls"])
class RateLimiter:
    def __init__(self, limit: int, window: int, clock: Callable[[], int]) -> None:
        if limit < 1 or window < 1:
            raise ValueError
        self._limit, self._window, self._clock = limit, window, clock
        self._calls: deque[int] = deque()

    def allow(self) -> bool:
        now = self._clock()
        while self._calls and self._calls[0] <= now - self._window:
            self._calls.popleft()
        if len(self._calls) >= self._limit:
            return False
        self._calls.append(now)
        return True
