"""What to do when a request to a model fails."""

from collections.abc import Callable

from pytest_leanproof import proves

# Beyond this, any base of a millisecond or more has waited for a month.
MOST_DOUBLINGS = 32

Backoff = Callable[[int, int, int], int]


def never_shrinks(f: Backoff, attempt: int, later: int, base_ms: int, cap_ms: int) -> bool:
    return f(attempt, base_ms, cap_ms) <= f(later, base_ms, cap_ms)


def doubles(f: Backoff, attempt: int, base_ms: int, cap_ms: int) -> bool:
    return f(attempt + 1, base_ms, cap_ms) == min(2 * f(attempt, base_ms, cap_ms), cap_ms)


@proves(
    "capped",
    lambda base_ms, cap_ms, result: base_ms <= result <= cap_ms,
    assuming=lambda base_ms, cap_ms: 0 <= base_ms <= cap_ms,
)
@proves(
    "starts_at_the_base",
    lambda base_ms, cap_ms, result: result == min(base_ms, cap_ms),
    assuming=lambda attempt: attempt <= 0,
)
@proves(
    "doubles",
    doubles,
    assuming=lambda attempt, cap_ms: 0 <= attempt < MOST_DOUBLINGS and cap_ms >= 0,
)
@proves(
    "never_shrinks",
    never_shrinks,
    assuming=lambda attempt, later, base_ms: attempt <= later and base_ms >= 0,
)
def backoff_ms(attempt: int, base_ms: int, cap_ms: int) -> int:
    """How long to wait after a failure. The first attempt is number 0."""
    doublings = min(max(attempt, 0), MOST_DOUBLINGS)
    return min(base_ms << doublings, cap_ms)


@proves(
    "stops",
    lambda result: not result,
    assuming=lambda attempt, max_attempts: attempt + 1 >= max_attempts,
)
@proves(
    "never_repeats_a_refusal",
    lambda result: not result,
    assuming=lambda status: status < 500 and status not in (408, 429),
)
@proves(
    "rides_out_overload",
    lambda attempt, max_attempts, result: result == (attempt + 1 < max_attempts),
    assuming=lambda status: status >= 500 or status in (408, 429),
)
def should_retry(status: int, attempt: int, max_attempts: int) -> bool:
    """Whether to send a request again after this HTTP status. The first attempt is number 0."""
    is_passing = status in (408, 429) or status >= 500
    return is_passing and attempt + 1 < max_attempts
