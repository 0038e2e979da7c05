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
    using: Collection[Callable[..., object]] = (),
    permuting: str | Collection[str] | None = None,
    interleaving: Collection[Collection[str]] | None = None,
    factory: Callable[..., object] | None = None,
    methods: Collection[str] | None = None,
    view: Collection[str] | None = None,
    opaque: Collection[object] | None = None,
    command: Collection[str] | None = None,
    sources: Collection[str] | None = None,
    build: Collection[str] | None = None,
) -> Callable[[Target], Target]:
    """Claim something about a function or a class. `pytest` then checks that the claim is proved.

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
        using: Other functions with `@proves` that the claim calls. It is proved of their models,
            and checked again when one of them changes.
        permuting: For a class: the claim compares `one` order of calls of these methods with any
            `other`.
        interleaving: For a class: threads, as lists of method names. The claim is about the end
            of every interleaving of them.
        factory: For a class: a typed function that returns a fresh object, or yields it.
        methods: For a class: the methods to call, in place of all the public ones.
        view: For a class: the attributes to compare, in place of all the public ones.
        opaque: For a class: types of values that differ from run to run, such as tokens.
        command: The arguments of a program that is the real function, and speaks JSON lines.
        sources: The files of that program, as patterns.
        build: The arguments of a program that builds it.

    The last seven concern the whole function or class, and are given on any one of its claims.
    """
    return _unchanged


def _unchanged(target: Target) -> Target:
    return target
