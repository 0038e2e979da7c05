"""A conversation on disk is a log that only grows. These functions read it back."""

from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof import proves


@dataclass(frozen=True)
class Entry:
    """A message, or if `deletes` is set, the deletion of the message with that id."""

    id: int
    text: str = ""
    deletes: int | None = None


Resolve = Callable[[list[Entry]], list[Entry]]


def idempotent(f: Resolve, log: list[Entry]) -> bool:
    return f(f(log)) == f(log)


@proves("idempotent", idempotent)
@proves("never_reorders", "the result is the log with some entries left out, in the same order")
@proves(
    "deleted_stays_deleted",
    lambda log, result: all(entry.deletes != kept.id for kept in result for entry in log),
)
@proves("only_messages", lambda result: all(entry.deletes is None for entry in result))
@proves(
    "keeps_the_rest",
    lambda log, result: all(
        entry in result or any(other.deletes == entry.id for other in log)
        for entry in log
        if entry.deletes is None
    ),
)
def resolve_deletions(log: list[Entry]) -> list[Entry]:
    """The messages that the user still sees."""
    deleted = {entry.deletes for entry in log}
    return [entry for entry in log if entry.deletes is None and entry.id not in deleted]


Fork = Callable[[list[Entry], int], list[Entry]]


def ignores_what_the_parent_does_next(
    f: Fork, parent: list[Entry], later: list[Entry], at: int
) -> bool:
    return f(parent + later, at) == f(parent, at)


def has_id(log: list[Entry], wanted: int) -> bool:
    return any(entry.id == wanted for entry in log)


@proves(
    "starts_with_the_parent",
    lambda parent, result: result == parent[: len(result)],
    raises=KeyError,
)
@proves(
    "ends_at_the_fork_point",
    lambda at, result: result[-1].id == at and not has_id(result[:-1], at),
    assuming=lambda parent, at: has_id(parent, at),
)
@proves(
    "ignores_what_the_parent_does_next",
    ignores_what_the_parent_does_next,
    assuming=lambda parent, at: has_id(parent, at),
)
@proves("refuses_an_unknown_point", "KeyError is raised if no entry has the id `at`")
def fork(parent: list[Entry], at: int) -> list[Entry]:
    """The log of a new conversation that branches off after the entry with the id `at`."""
    log: list[Entry] = []
    for entry in parent:
        log.append(entry)
        if entry.id == at:
            return log
    raise KeyError(at)


@dataclass(frozen=True)
class Change:
    """Sets one of a conversation's settings, or with None, clears it."""

    key: str
    value: str | None


Settings = dict[str, str]
Replay = Callable[[Settings, list[Change]], Settings]


def snapshots_are_safe(
    f: Replay, snapshot: Settings, early: list[Change], late: list[Change]
) -> bool:
    return f(f(snapshot, early), late) == f(snapshot, early + late)


def last_write_wins(f: Replay, snapshot: Settings, log: list[Change], last: Change) -> bool:
    return f(snapshot, [*log, last]).get(last.key) == last.value


def touches_nothing_else(f: Replay, snapshot: Settings, log: list[Change], key: str) -> bool:
    return any(change.key == key for change in log) or (
        f(snapshot, log).get(key) == snapshot.get(key)
    )


def twice_is_once(f: Replay, snapshot: Settings, log: list[Change], key: str) -> bool:
    return f(snapshot, log + log).get(key) == f(snapshot, log).get(key)


@proves("snapshots_are_safe", snapshots_are_safe)
@proves("last_write_wins", last_write_wins)
@proves("touches_nothing_else", touches_nothing_else)
@proves("twice_is_once", twice_is_once)
def replay(snapshot: Settings, log: list[Change]) -> Settings:
    """The settings after the changes that were logged since `snapshot`."""
    settings = dict(snapshot)
    for change in log:
        if change.value is None:
            settings.pop(change.key, None)
        else:
            settings[change.key] = change.value
    return settings


Records = Callable[[str], list[str]]


def reads_what_was_written(f: Records, records: list[str], torn: str) -> bool:
    return f("".join(record + "\n" for record in records) + torn) == records


def never_takes_back(f: Records, data: str, appended: str) -> bool:
    before = f(data)
    return f(data + appended)[: len(before)] == before


@proves(
    "reads_what_was_written",
    reads_what_was_written,
    assuming=lambda records, torn: "\n" not in torn and all("\n" not in each for each in records),
)
@proves("never_takes_back", never_takes_back)
def complete_records(data: str) -> list[str]:
    """The lines of a JSON-lines file, without a last one that a crash left half written.

    Not `splitlines`: that also splits at U+2028, which JSON allows inside a string.
    """
    return data.split("\n")[:-1]
