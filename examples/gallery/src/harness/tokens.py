"""Keeps a request within the model's context window."""

from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof import proves

BYTES_PER_TOKEN = 4


@dataclass(frozen=True)
class Message:
    text: str
    tokens: int


def parts_cover_the_whole(f: Callable[[str], int], first: str, second: str) -> bool:
    return f(first + second) <= f(first) + f(second)


@proves("rounds_up", lambda text, result: 0 <= result * BYTES_PER_TOKEN - len(text.encode()) < 4)
@proves("parts_cover_the_whole", parts_cover_the_whole)
def estimate_tokens(text: str) -> int:
    """A rough count, for text that the API has not counted yet."""
    return (len(text.encode()) + BYTES_PER_TOKEN - 1) // BYTES_PER_TOKEN


@proves(
    "fits_the_window",
    lambda window, prompt, result: result is None or (result >= 1 and prompt + result <= window),
)
@proves(
    "cut_only_by_the_window",
    lambda window, prompt, wanted, result: (
        result is None or result == wanted or (result < wanted and prompt + result == window)
    ),
)
@proves(
    "gives_up_only_when_full",
    lambda window, prompt, result: (result is None) == (prompt >= window),
    assuming=lambda wanted: wanted >= 1,
)
def reply_allowance(window: int, prompt: int, wanted: int) -> int | None:
    """The `max_tokens` to ask for, or None if there is no room for any reply."""
    allowance = min(wanted, window - prompt)
    return allowance if allowance > 0 else None


def cost(messages: list[Message]) -> int:
    return sum(message.tokens for message in messages)


@proves("fits", lambda budget, result: cost(result) <= budget, assuming=lambda budget: budget >= 0)
@proves("keeps_the_newest", lambda history, result: result == history[len(history) - len(result) :])
@proves(
    "drops_no_more_than_needed",
    lambda history, budget, result: (
        result == history or cost(history[len(history) - len(result) - 1 :]) > budget
    ),
)
def fit_to_budget(history: list[Message], budget: int) -> list[Message]:
    """The newest messages that fit in `budget` tokens, oldest first and without gaps."""
    kept: list[Message] = []
    for message in reversed(history):
        if message.tokens > budget:
            break
        budget -= message.tokens
        kept.append(message)
    return kept[::-1]
