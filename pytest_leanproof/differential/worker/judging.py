"""Evaluates claims that are written in Python."""

from collections.abc import Callable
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
from pytest_leanproof.differential.worker.claims import LiveClaim
from pytest_leanproof.differential.worker.conditions import (
    BadAssumption,
    NoCondition,
    Unmet,
    parameter_names,
    truth_of,
)


def about_calls(
    check: Callable[..., object], function: Callable[..., object]
) -> Callable[..., bool]:
    """A claim about several calls, as a function of its own inputs."""

    def holds(*args: Any, **kwargs: Any) -> bool:
        if (value := check(function, *args, **kwargs)) is None:  # it asserts, and returns nothing
            raise NoCondition("gives nothing, not True or False")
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
        if function is None or self.claim.rule:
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
            if self.claim.rule and not self.claim.info.arguments:
                return HOLDS if self.claim.rule.holds(case, outcome) else BROKEN
            if self.claim.check is None:
                return HOLDS
            if outcome[0] != RETURNED:
                raised = self.caller.exceptions[outcome[1]]
                if raised in (NoCondition, Unmet, BadAssumption):
                    self._raise_again(case, raised)
                return HOLDS if issubclass(raised, self.claim.raises) else BROKEN
            holds = self._check([*case, outcome[1]]) if self._check else outcome[1]
            return HOLDS if holds else BROKEN
        except NoCondition as what:
            self.error = str(what)
            return NO_CONDITION
        except Unmet:
            return UNMET
        except BadAssumption as error:
            self.error = repr(error.__cause__)
            return BAD_ASSUMPTION
        except (MemoryError, RecursionError):
            raise
        except Exception as error:
            self.error = repr(error)
            return failure

    def _raise_again(self, case: Wire, raised: type[BaseException]) -> None:
        """An outcome holds only the class, and the message is what a user needs."""
        if raised is not Unmet:
            self.caller.invoke(case, self.caller.signature.arguments.decode(case))
        raise raised
