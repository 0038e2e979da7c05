"""Outcomes of calls: how exceptions are named on the wire, and how an outcome is put in words."""

import builtins
from collections.abc import Mapping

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
# Python says these of a size that no machine could hold. A model has no such limit.
_TOO_BIG = (
    *("index-sized integer", "too large to convert to C", "string is too long", "too many items"),
    *("bytes are too long", "too many digits", "Exceeds the limit", "too big", "Too many decimal"),
    "too large to convert to SQLite",
)


def is_too_big(error: Exception) -> bool:
    return type(error) in (OverflowError, ValueError) and any(s in str(error) for s in _TOO_BIG)


def exception_class(name: str, scope: Mapping[str, object]) -> type[Exception]:
    """The class that Python means by this name, or else a new one."""
    found = scope.get(name, getattr(builtins, name, None))
    is_exception = isinstance(found, type) and issubclass(found, Exception)
    return found if is_exception else type(name, (Exception,), {})  # type: ignore[return-value]  # checked above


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
        said = signature.say_result(value, past=past)
    except (TypeError, ValueError, IndexError):  # the checker puts words in place of a huge number
        said = f"{'returned' if past else 'returns'} a value that is too large to show"
    return said if len(said) <= _LONGEST_VALUE + 9 else f"{said[:209]} ... {said[-60:]}"


def told(call: str, happened: str) -> str:
    """A call and what came of it. After a script, that is a comment, so that it can be pasted."""
    return (
        f"{call}\n# It {' '.join(happened.splitlines())}" if "\n" in call else f"{call} {happened}"
    )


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
