"""Keeps the start of a prompt the same from turn to turn, so that the provider's cache hits."""

from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof import proves


def reminders_stay_put(
    f: Callable[[list[str]], list[str]], history: list[str], later: list[str]
) -> bool:
    before = f(history)
    return f(history + later)[: len(before)] == before


@proves("prefix_stable", reminders_stay_put)
@proves("no_repeats", lambda result: len(set(result)) == len(result))
@proves("none_lost_or_invented", lambda reminders, result: set(result) == set(reminders))
def unique_reminders(reminders: list[str]) -> list[str]:
    """Each reminder once, where it first came. Keeping the last instead would spoil the cache."""
    return list(dict.fromkeys(reminders))


@dataclass(frozen=True)
class Block:
    """A tool's output as it is sent: in full, or as the position of an identical earlier one."""

    text: str = ""
    same_as: int | None = None


def blocks_stay_put(
    f: Callable[[list[str], int], list[Block]], history: list[str], later: list[str], shortest: int
) -> bool:
    return f(history + later, shortest)[: len(history)] == f(history, shortest)


@proves("prefix_stable", blocks_stay_put)
@proves(
    "loses_nothing",
    "each output has its block, which is its text or points back to a block that is its text",
)
@proves(
    "replaces_exactly_the_long_repeats",
    "an output is replaced just when it came before and has at least `shortest` characters",
)
def deduplicate(outputs: list[str], shortest: int) -> list[Block]:
    """Replaces repeated outputs, except those too short to be worth a reference."""
    blocks: list[Block] = []
    first_seen: dict[str, int] = {}
    for output in outputs:
        if output in first_seen:
            blocks.append(Block(same_as=first_seen[output]))
            continue
        if len(output) >= shortest:
            first_seen[output] = len(blocks)
        blocks.append(Block(output))
    return blocks


@proves(
    "in_range", lambda previous, current, result: 0 <= result <= min(len(previous), len(current))
)
@proves("is_shared", lambda previous, current, result: previous[:result] == current[:result])
@proves(
    "longest",
    lambda previous, current, result: (
        result == min(len(previous), len(current)) or previous[result] != current[result]
    ),
)
def cached_length(previous: list[str], current: list[str]) -> int:
    """How many blocks of this request the previous one has already put in the cache."""
    shared = 0
    for old, new in zip(previous, current, strict=False):
        if old != new:
            break
        shared += 1
    return shared


MOST_BREAKPOINTS = 4  # in one request
LOOKBACK = 20  # how many blocks before a breakpoint the provider searches for a cached prefix


def finds_the_previous_turn(f: Callable[[int], list[int]], before: int, now: int) -> bool:
    cached = f(before)[-1]
    return any(0 <= mark - cached < LOOKBACK for mark in f(now))


@proves("within_the_limit", lambda result: len(result) <= MOST_BREAKPOINTS)
@proves("marks_real_blocks", lambda blocks, result: all(0 <= mark < blocks for mark in result))
@proves(
    "caches_everything",
    lambda blocks, result: result[-1] == blocks - 1,
    assuming=lambda blocks: blocks >= 1,
)
@proves(
    "finds_the_previous_turn",
    finds_the_previous_turn,
    assuming=lambda before, now: 1 <= before <= now < before + MOST_BREAKPOINTS * LOOKBACK,
)
def breakpoints(blocks: int) -> list[int]:
    """Which blocks to mark for caching, so that even a turn with many tool calls gets a hit."""
    marks = [blocks - 1 - step * LOOKBACK for step in range(MOST_BREAKPOINTS)]
    return [mark for mark in reversed(marks) if mark >= 0]
