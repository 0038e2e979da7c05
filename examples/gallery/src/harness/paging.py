"""Hands a long result to the model a page at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof import proves


@dataclass(frozen=True)
class Page:
    lines: list[str]
    next_offset: int | None  # None on the last page


def refuses_empty_pages(f: Callable[[int, int], int], items: int, size: int) -> bool:
    try:
        f(items, size)
    except ValueError:
        return size < 1
    return size >= 1


@proves(
    "holds_everything",
    lambda items, size, result: items <= result * size,
    assuming=lambda size: size >= 1,
)
@proves(
    "no_empty_page",
    lambda items, size, result: (result - 1) * size < items,
    assuming=lambda size: size >= 1,
)
@proves("refuses_empty_pages", refuses_empty_pages)
def page_count(items: int, size: int) -> int:
    """How many pages of `size` it takes to show `items`."""
    if size < 1:
        raise ValueError(f"a page must hold at least one item, not {size}")
    return -(-items // size)


def refuses_only_bad_requests(
    f: Callable[[list[str], int, int], Page], lines: list[str], offset: int, size: int
) -> bool:
    try:
        f(lines, offset, size)
    except ValueError:
        return offset < 0 or size < 1
    return offset >= 0 and size >= 1


@proves("fits", lambda size, result: len(result.lines) <= size, raises=ValueError)
@proves(
    "nothing_skipped",
    lambda lines, offset, result: (
        result.lines + ([] if result.next_offset is None else lines[result.next_offset :])
        == lines[offset:]
    ),
    raises=ValueError,
)
@proves(
    "advances",
    lambda lines, offset, result: (
        result.next_offset is None or offset < result.next_offset < len(lines)
    ),
    raises=ValueError,
)
@proves("refuses_only_bad_requests", refuses_only_bad_requests)
def read_page(lines: list[str], offset: int, size: int) -> Page:
    """Up to `size` lines from `offset` on, and where the next page starts."""
    if offset < 0 or size < 1:
        raise ValueError(f"cannot read {size} lines from line {offset}")
    end = offset + size
    return Page(lines[offset:end], end if end < len(lines) else None)
