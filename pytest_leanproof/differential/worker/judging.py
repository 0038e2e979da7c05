"""Evaluates claims that are written in Python."""

from collections.abc import Callable, Iterator
from typing import Any

from pytest_leanproof.differential.messages import (
    BAD_ASSUMPTION,
    BROKEN,
    HOLDS,
    NO_CONDITION,
    RETURNED,
    UNMET,
    Abnormal,
)
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.target import LiveClaim, parameter_names


class NoCondition(Exception):
    """A claim gave something that would count as true whatever it was meant to test."""


def truth_of(value: object) -> bool:
    """Refuses a forgotten `all(...)` or `()`, and an assert-style `(condition, "message")`."""
    if type(value) is bool:
        return value
    holds_conditions = isinstance(value, tuple | list | set) and bool in map(type, value)
    if holds_conditions or callable(value) or isinstance(value, Iterator):
        raise NoCondition(f"a {type(value).__name__}")
    return bool(value)


def about_calls(
    check: Callable[..., object], function: Callable[..., object]
) -> Callable[..., bool]:
    """A claim about several calls, as a function of its own inputs."""

    def holds(*args: Any, **kwargs: Any) -> bool:
        if (value := check(function, *args, **kwargs)) is None:  # it asserts, and returns nothing
            raise NoCondition
        return truth_of(value)

    return holds


class Judge:
    """Each lambda gets fresh values: the arguments as they were before the call, and the result."""

    def __init__(self, claim: LiveClaim, caller: Caller) -> None:
        self.claim, self.caller = claim, caller
        self._assuming = self._binder(claim.assuming)
        self._check = self._binder(claim.check if claim.info.form == "lambda" else None)
        self.error = ""

    def _binder(self, function: Callable[..., object] | None) -> Callable[[Wire], bool] | None:
        if function is None:
            return None
        signature = self.caller.signature
        places = {"result": (-1, signature.returns.decode)}
        places |= {
            each.name: (at, each.type.decode) for at, each in enumerate(signature.parameters)
        }
        wanted = [(name, *places[name]) for name in parameter_names(function)]
        return lambda wires: truth_of(
            function(**{name: decode(wires[at]) for name, at, decode in wanted})
        )

    def excludes(self, case: Wire) -> bool:
        return self.claim.info.form == "lambda" and bool(
            self._assuming and not self._assuming(case)
        )

    def __call__(self, run: tuple[Wire, Any]) -> int:
        """What the claim says of an input and its outcome. `error` then says what was raised."""
        case, outcome = run
        self.error = ""
        if isinstance(outcome, Abnormal):
            if outcome.kind != "changed":
                return UNMET
            outcome = outcome.outcome
        elif outcome[0] == RETURNED and self.caller.signature.changed:
            outcome = [RETURNED, outcome[1][1]]
        failure = BAD_ASSUMPTION
        try:
            if self._assuming and not self._assuming(case):
                return UNMET
            failure = BROKEN
            if self.claim.check is None:
                return HOLDS
            if outcome[0] != RETURNED:
                raised = self.caller.exceptions[outcome[1]]
                if raised is NoCondition:
                    return NO_CONDITION
                return HOLDS if issubclass(raised, self.claim.raises) else BROKEN
            holds = self._check([*case, outcome[1]]) if self._check else outcome[1]
            return HOLDS if holds else BROKEN
        except NoCondition as what:
            self.error = str(what)
            return NO_CONDITION
        except (MemoryError, RecursionError):
            raise
        except Exception as error:
            self.error = repr(error)
            return failure
