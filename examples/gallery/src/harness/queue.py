"""Tasks for workers, in SQLite. A worker holds a task for a while, and may die holding it."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NewType

from pytest_leanproof import proves

Token = NewType("Token", str)
LEASE_SECONDS = 30


@dataclass(frozen=True)
class Lease:
    task: int
    token: Token


def in_memory(clock: Callable[[], int]) -> Iterator["TaskQueue"]:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        yield TaskQueue(database, clock)


ATOMIC = "SQLite runs each statement atomically, also between processes"


@proves(
    "one_holder",
    "two claims of one task are at least 30 seconds apart",
    unchecked=[ATOMIC, "all workers read one clock"],
    factory=in_memory,
    opaque=[Token],
)
@proves(
    "stale_worker_never_writes",
    "finish succeeds only with the token of the task's latest claim",
    unchecked=[ATOMIC, "random tokens never collide"],
)
@proves(
    "finished_once",
    "after finish has succeeded for a task, no claim or finish of it does",
    unchecked=ATOMIC,
)
class TaskQueue:
    def __init__(self, database: sqlite3.Connection, clock: Callable[[], int]) -> None:
        self._database, self._clock = database, clock
        database.execute(
            "CREATE TABLE IF NOT EXISTS tasks"
            " (id INTEGER PRIMARY KEY, token TEXT, free_at INTEGER DEFAULT 0, answer TEXT)"
        )

    def add(self) -> int:
        [(task,)] = self._database.execute("INSERT INTO tasks DEFAULT VALUES RETURNING id")
        return task

    def claim(self) -> Lease | None:
        """The oldest unfinished task that nobody holds."""
        token, now = Token(secrets.token_hex()), self._clock()
        claimed = self._database.execute(
            "UPDATE tasks SET token = ?, free_at = ? WHERE id ="
            " (SELECT min(id) FROM tasks WHERE answer IS NULL AND free_at <= ?) RETURNING id",
            (token, now + LEASE_SECONDS, now),
        ).fetchall()
        return Lease(claimed[0][0], token) if claimed else None

    def finish(self, lease: Lease, answer: str) -> bool:
        """False if the task has gone to another worker, or is finished."""
        written = self._database.execute(
            "UPDATE tasks SET answer = ? WHERE id = ? AND token = ? AND answer IS NULL",
            (answer, lease.task, lease.token),
        )
        return written.rowcount == 1

    def answer(self, task: int) -> str | None:
        found = self._database.execute("SELECT answer FROM tasks WHERE id = ?", (task,)).fetchone()
        return found[0] if found else None
