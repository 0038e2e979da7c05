"""Evaluates claims that are written in Python."""

from collections.abc import Callable
from typing import Any

from pytest_leanproof.differential.messages import (
    BAD_ASSUMPTION,
    BROKEN,
    HOLDS,
    RETURNED,
    UNMET,
    Abnormal,
)
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.target import LiveClaim, parameter_names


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
        return lambda wires: bool(
            function(**{name: decode(wires[at]) for name, at, decode in wanted})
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
                allowed = issubclass(self.caller.exceptions[outcome[1]], self.claim.raises)
                return HOLDS if allowed else BROKEN
            return (
                HOLDS
                if (self._check([*case, outcome[1]]) if self._check else outcome[1])
                else BROKEN
            )
        except (MemoryError, RecursionError):
            raise
        except Exception as error:
            self.error = repr(error)
            return failure
