"""Claims in Python about classes are tested on the real object, with no model."""

import subprocess
import sys

import pytest

MODULE = """
import asyncio, secrets, sqlite3, time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NewType

Token = NewType("Token", str)

@dataclass(frozen=True)
class Lease:
    task: int
    token: Token

def on_disk(clock: Callable[[], float]) -> Iterator["Queue"]:
    assert not OPEN, "the last object was not cleaned up"
    with TemporaryDirectory() as folder:
        OPEN.append(database := sqlite3.connect(Path(folder, "queue.db")))
        database.execute("PRAGMA synchronous = OFF")
        yield Queue(database, clock)
        OPEN.pop().close()

OPEN = []

def stale_never_writes(history):
    return all(
        not done.result or claim.at > done.at or claim.result.token <= done.lease.token
        for done in history.finish for claim in history.claim if claim.result
    )

@proves("stale_never_writes", stale_never_writes, factory=on_disk, opaque=[Token])
class Queue:
    def __init__(self, database, clock):
        self._db, self._clock = database, clock
        database.executescript("CREATE TABLE t (until); CREATE TABLE tokens (token)")
    def claim(self) -> Lease | None:
        if self._db.execute("SELECT 1 FROM t WHERE until > ?", (self._clock(),)).fetchone():
            return None
        token = Token(secrets.token_hex())
        self._db.execute("INSERT INTO t VALUES (?)", (self._clock() + 300,))
        self._db.execute("INSERT INTO tokens VALUES (?)", (token,))
        return Lease(1, token)
    def finish(self, lease: Lease) -> bool:
        found = self._db.execute("SELECT 1 FROM tokens WHERE token = ?", (lease.token,))
        return found.fetchone() is not None

class Expiring:
    def __init__(self) -> None:
        self._until = 0.0
    def renew(self) -> None:
        self._until = time.monotonic() + 3600
    @proves("ends", lambda self, result: not result or self.now < self._until)
    def is_live(self) -> bool:
        return time.monotonic() <= self._until

@proves("none_lost", lambda self, name: set(name) <= set(self.saved),
        interleaving=[["read", "write"]] * 2)
class Registry:
    def __init__(self) -> None:
        self.saved: list[str] = []
        self._copies = {}
    async def read(self, name: str) -> None:
        await asyncio.sleep(0)
        self._copies[name] = list(self.saved)
    async def write(self, name: str) -> None:
        self.saved = [*self._copies.get(name, []), name]

@proves("any_order", lambda one, other: one.value == other.value, permuting="update")
class Latest:
    def __init__(self) -> None:
        self.value, self._at = 0, 0
    def update(self, at: int, value: int) -> None:
        if at >= self._at:
            self._at, self.value = at, value

@proves("capped", lambda self: len(self) <= 100, methods=["__setitem__"])
class Cache:
    def __init__(self) -> None:
        self._items = {}
    def __setitem__(self, key: str, value: bool) -> None:
        if len(self._items) <= 100:
            self._items[key] = value
    def __len__(self) -> int:
        return len(self._items)
    def clear(self): ...
    @staticmethod
    @proves("capped", lambda result: result > 0)
    def default_size() -> int:
        return 100

class Volume:
    def __init__(self) -> None:
        self._level = 0
    @property
    def level(self) -> int:
        return self._level
    @level.setter
    @proves("stays", lambda before, after: before.level == after.level)
    def level(self, value: int) -> None:
        self._level = value

@proves("unsigned", lambda result: result >= 0)
async def twice(x: int) -> int:
    await asyncio.sleep(0)
    return 2 * x

@proves("holds", lambda self: True)
class NeedsFactory:
    def __init__(self, database: sqlite3.Connection) -> None: ...
    def size(self) -> int: ...

@proves("holds", lambda self: True)
class Untyped:
    def add(self, x): ...

@proves("holds", lambda self: self.balance >= 0)
class Wallet:
    balance: int = 0
    def add(self) -> None: ...
    def __isub__(self, amount: int) -> "Wallet": ...

def hidden(view):
    return view._count >= 0

@proves("holds", lambda self: hidden(self))
class Hidden:
    _count: int = 0
    def add(self) -> None: ...

@proves("holds", lambda self: True, command=["x"], sources=["x"])
class Misplaced: ...
"""


@pytest.fixture(scope="module")
def things(new_project):
    project = new_project()
    project.module("things.py", MODULE)
    return project, project.pytest(cases=1500)


def pasted(things, name, *checks):
    """Runs the scripts of a counterexample as they are printed, and then the checks."""
    project, run = things
    run.expect("counterexample", name=f"things.{name}")
    script = run.functions[f"things.{name}"]["details"][0]["message"].partition("\n")[2]
    command = [sys.executable, "-c", "\n".join([script, *checks])]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return script


def test_a_token_from_an_earlier_call_is_reused_on_real_sqlite(things):
    script = pasted(things, "Queue")
    assert script.count("queue.claim()") == 2
    assert "now += 300\n" in script
    assert "queue.finish(lease=Lease(task=0, token=token_0))  # returned True" in script


def test_the_clock_of_the_time_module_is_an_input(things):
    assert "now += 3600\n" in pasted(things, "Expiring")


def test_a_bad_interleaving_is_four_steps(things):
    steps = [line.split()[1] for line in pasted(things, "Registry").splitlines() if "await" in line]
    assert [each.partition("(")[0][9:] for each in steps] == ["read", "read", "write", "write"]


def test_two_orders_that_differ_are_both_shown(things):
    script = pasted(things, "Latest")
    assert script.count("latest.update(at=0") == 4
    assert "leaving latest.value = 0" in script
    assert f"\n{script}\n" in things[1].out


def test_a_cap_is_filled(things):
    pasted(things, "Cache", "assert len(cache) == 101")
    assert things[1].functions["things.Cache"]["notes"] == [
        "no claim covers calls of __len__, clear"
    ]
    assert things[1].statuses["things.Cache.default_size"] == "unpinned"


def test_a_claim_on_a_setter_is_about_setting(things):
    assert "volume.level = 1\n" in pasted(things, "Volume")


def test_an_async_function(things):
    things[1].expect("counterexample", "twice(x=-1) returned -2", name="things.twice")


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("NeedsFactory", "Give @proves a factory="),
        ("Untyped", "Untyped.add: parameter x has no type annotation"),
        ("Wallet", "Wallet.__isub__: the result has an unsupported type"),
        ("Hidden", "reads `_count`, which is not in the view"),
        ("Misplaced", "command= is for a function only"),
    ],
)
def test_what_cannot_be_driven_is_named(things, name, phrase):
    things[1].expect("error", phrase, name=f"things.{name}")
