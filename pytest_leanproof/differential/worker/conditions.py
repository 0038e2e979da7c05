"""A user's lambda as a condition: the names that it asks for, and whether it holds."""

import inspect
from collections.abc import Callable, Collection, Iterator

from pytest_leanproof.errors import LeanProofError


class NoCondition(Exception):
    """A claim gave something that would count as true whatever it was meant to test."""


class Unmet(Exception):
    """The claim says nothing of this input."""


class BadAssumption(Exception):
    """`assuming` raised this exception's cause."""


def truth_of(value: object) -> bool:
    """Refuses a forgotten `all(...)` or `()`, and an assert-style `(condition, "message")`."""
    if type(value) is bool:
        return value
    holds_conditions = isinstance(value, tuple | list | set) and bool in map(type, value)
    if holds_conditions or callable(value) or isinstance(value, Iterator):
        raise NoCondition(f"gives a {type(value).__name__}, not True or False")
    if inspect.iscoroutine(value):
        value.close()
        raise NoCondition("gives a coroutine, not True or False")
    return bool(value)


def parameter_names(function: Callable[..., object]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is inspect.Parameter.empty]


def check_names(what: str, function: Callable[..., object], known: Collection[str]) -> None:
    for name in parameter_names(function):
        if name not in known:
            hint = "\nA condition on the result belongs in the claim: not A or B." * (
                name == "result" and what == "assuming"
            )
            raise LeanProofError(
                f"{what} names `{name}`, which is not one of: {', '.join(known)}{hint}"
            )


def names_given(option: str, given: object) -> tuple[str, ...]:
    """An option that takes one string or several."""
    found = tuple(given) if isinstance(given, tuple | list) else (given,)
    if not all(isinstance(each, str) and each for each in found):
        raise LeanProofError(f"{option} is {given!r}, not a string or a list of strings")
    return found
