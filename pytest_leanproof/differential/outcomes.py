"""Outcomes of calls: how exceptions are named on the wire, and how an outcome is put in words."""

import builtins

from pytest_leanproof.differential.messages import RETURNED, Abnormal
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import Wire

# The constructors of `Py.Exception`.
LISTED_EXCEPTIONS = (
    *("ArithmeticError", "AssertionError", "AttributeError", "IndexError", "KeyError"),
    *("LookupError", "NameError", "NotImplementedError", "OverflowError", "RuntimeError"),
    *("StopIteration", "TypeError", "UnboundLocalError", "UnicodeDecodeError"),
    *("UnicodeEncodeError", "ValueError", "ZeroDivisionError"),
)
_LONGEST_VALUE = 300


def exception_name(cls: type[BaseException]) -> str:
    name = cls.__name__
    return (
        name if name in LISTED_EXCEPTIONS and cls is getattr(builtins, name) else f"custom {name}"
    )


def describe(outcome: Wire, signature: Signature, *, past: bool = True) -> str:
    """Such as "returned 3" or "raises ValueError"."""
    if isinstance(outcome, Abnormal):
        return _describe_abnormal(outcome, signature)
    tag, value = outcome
    if tag != RETURNED:
        name = value.removeprefix("custom ")
        other = " (a class of that name, not Python's own)" * (
            name != value and name in LISTED_EXCEPTIONS
        )
        return f"{'raised' if past else 'raises'} {name}{other}"
    try:
        shown = signature.result().show(value)
    except (TypeError, ValueError, IndexError):  # the checker puts words in place of a huge number
        shown = "a value that is too large to show"
    cut = shown if len(shown) <= _LONGEST_VALUE else f"{shown[:200]} ... {shown[-60:]}"
    return f"{'returned' if past else 'returns'} {cut}"


def _describe_abnormal(outcome: Abnormal, signature: Signature) -> str:
    match outcome.kind:
        case "mistyped":
            return f"gave {outcome.detail}"
        case "changed":
            result = describe(outcome.outcome, signature.changing(()))
            return f"{result} and changed {outcome.detail[:_LONGEST_VALUE]}"
        case "effect":
            return f"tried to {outcome.detail}"
        case _:
            return outcome.detail or "did not finish"
