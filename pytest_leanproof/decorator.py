"""`@proves`. Production code imports this, so it imports nothing and does nothing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Literal, TypeVar

    Target = TypeVar("Target")


def proves(
    name: str,
    claim: str | Callable[..., object] | None = None,
    *,
    assuming: Callable[..., object] | None = None,
    raises: type[BaseException] | tuple[type[BaseException], ...] = (),
    known_bug: str | None = None,
    bounded: int | Mapping[str, Collection[object]] | Collection[object] | None = None,
    examples: Collection[object] = (),
    effects: Collection[Literal["write", "process", "network"]] = (),
    unchecked: str | Collection[str] = (),
) -> Callable[[Target], Target]:
    """Claim something about a function. `pytest` then checks that the claim is proved.

    Args:
        name: The name of the claim and of its Lean theorem.
        claim: A sentence; a lambda over any of the parameters and `result`; or, to speak of
            several calls, a typed function whose first parameter is `f`.
        assuming: A lambda over any of the parameters. The claim covers only inputs that meet it.
        raises: Exceptions that do not break a claim in Python.
        known_bug: Why the claim is known to be false today. The item becomes a strict xfail.
        bounded: Check the claim on every case up to this size, on every combination of these
            values for its inputs, or on each of these cases, in place of a proof.
        examples: Tuples of arguments, or dicts of them, that are always tried.
        effects: What the function may do while it runs on generated inputs.
        unchecked: Assumptions in words that nothing checks, such as "each call is atomic". They
            are approved with the claim, and every report shows them.
    """
    return _unchanged


def _unchanged(target: Target) -> Target:
    return target
