"""Caps on what a tool's output may add to the conversation."""

from pytest_leanproof import proves


def size(text: str) -> int:
    """In bytes of UTF-8, which is how the API counts."""
    return len(text.encode())


@proves("fits", lambda limit, result: size(result) <= limit, assuming=lambda limit: limit >= 0)
@proves("whole_characters", lambda text, result: text.startswith(result))
@proves(
    "longest",
    lambda text, limit, result: result == text or size(text[: len(result) + 1]) > limit,
)
def clip(text: str, limit: int) -> str:
    """As much of `text` as fits in `limit` bytes. A character is kept whole or not at all."""
    return text.encode()[: max(limit, 0)].decode(errors="ignore")


def keeps_the_longest_start(text: str, limit: int, notice: str, result: str) -> bool:
    kept = len(result) - len(notice)
    return result == text[:kept] + notice and size(text[: kept + 1] + notice) > limit


@proves("fits", lambda limit, result: size(result) <= limit, assuming=lambda limit: limit >= 0)
@proves(
    "leaves_what_fits",
    lambda text, result: result == text,
    assuming=lambda text, limit: size(text) <= limit,
)
@proves(
    "keeps_the_longest_start",
    lambda text, limit, notice, result: keeps_the_longest_start(text, limit, notice, result),
    assuming=lambda text, limit, notice: size(notice) <= limit < size(text),
)
@proves(
    "short_of_room_keeps_the_notice",
    lambda limit, notice, result: result == clip(notice, limit),
    assuming=lambda text, limit, notice: limit < size(notice) and limit < size(text),
)
def truncate(text: str, limit: int, notice: str = "\n[output truncated]") -> str:
    """`text` in at most `limit` bytes. If it is cut, it ends in `notice`, which counts too."""
    if size(text) <= limit:
        return text
    if size(notice) > limit:
        return clip(notice, limit)
    return clip(text, limit - size(notice)) + notice


def omission(count: int) -> str:
    return f"[{count} lines omitted]"


def shows_both_ends(lines: list[str], limit: int, result: list[str]) -> bool:
    head, tail = limit // 2, (limit - 1) // 2
    return result[:head] == lines[:head] and result[head + 1 :] == lines[len(lines) - tail :]


@proves("fits", lambda limit, result: len(result) <= limit, assuming=lambda limit: limit >= 1)
@proves(
    "leaves_what_fits",
    lambda lines, result: result == lines,
    assuming=lambda lines, limit: len(lines) <= limit,
)
@proves(
    "shows_both_ends",
    lambda lines, limit, result: shows_both_ends(lines, limit, result),
    assuming=lambda lines, limit: 1 <= limit < len(lines),
)
@proves(
    "counts_what_is_missing",
    lambda lines, result: omission(len(lines) - (len(result) - 1)) in result,
    assuming=lambda lines, limit: limit < len(lines),
)
def elide_middle(lines: list[str], limit: int) -> list[str]:
    """The first and the last lines, where errors tend to be, and a line on how many are missing."""
    if len(lines) <= limit:
        return lines
    shown = max(limit - 1, 0)
    tail = shown // 2
    return [*lines[: shown - tail], omission(len(lines) - shown), *lines[len(lines) - tail :]]
