"""Calls a function on one input, and says what came of it."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

from pytest_leanproof.differential.messages import RAISED, RETURNED, Abnormal
from pytest_leanproof.differential.outcomes import exception_name, is_too_big
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import Mismatch, OutsideDomain, PyType, TooLarge, Wire
from pytest_leanproof.differential.types.narrowed import Converted
from pytest_leanproof.differential.types.records import RecordType
from pytest_leanproof.differential.types.unions import SumType
from pytest_leanproof.differential.worker.limits import Meter, OverBudget
from pytest_leanproof.differential.worker.sandbox import Blocked, Sandbox


def _abnormal(error: BaseException) -> Abnormal | None:
    match error:
        case OverBudget() | Blocked():
            return None
        case OutsideDomain():
            return Abnormal("outside", str(error))
        case Mismatch():
            return Abnormal("mistyped", str(error))
        case TooLarge():
            return Abnormal("costly", "returned a value that is too large to compare")
        case MemoryError() | RecursionError():
            return Abnormal("costly", f"raised {type(error).__name__}")
    return Abnormal("fatal", f"raised {error!r}")


def _may_normalise(kind: PyType) -> bool:
    """Whether building a value can give another than was asked for, as `__post_init__` can."""
    if not isinstance(kind, RecordType):
        return isinstance(kind, Converted | SumType)
    cls = kind.cls
    if kind.computed or not dataclasses.is_dataclass(cls) or cls.__mro__[1:] != (object,):
        return True
    hooks = (
        getattr(cls, name, None)
        for name in ("__new__", "__init__", "__post_init__", "__setattr__", "__getattribute__")
    )
    # A dataclass's own methods have no file.
    is_written = any(
        inspect.isfunction(each) and each.__code__.co_filename != "<string>" for each in hooks
    )
    return is_written or any(hasattr(vars(cls).get(name), "__get__") for name in kind.fields)


class Caller:
    def __init__(
        self,
        function: Callable[..., Any],
        signature: Signature,
        meter: Meter,
        sandbox: Sandbox,
        *,
        is_claim: bool = False,
    ) -> None:
        """What a claim does to its own inputs is of no account."""
        self.function, self.signature = function, signature
        self.meter, self.sandbox = meter, sandbox
        self.exceptions: dict[str, type[BaseException]] = {}
        parameters = signature.parameters
        self._mutable = [
            at for at, each in enumerate(parameters) if each.type.is_mutable() and not is_claim
        ]
        within = signature.arguments.walk()
        self.rebuilds = any(map(_may_normalise, within))

    def call(self, position: int, case: Wire, steps: int) -> Wire:
        return self.guarded(position, steps, self.outcome, case)

    def guarded(
        self, position: int, steps: int, action: Callable[[Any], Any], argument: Any
    ) -> Any:
        """The action's result, or an Abnormal: also if the code swallowed what stopped it."""
        meter = self.meter
        try:
            try:
                meter.begin(position, steps)
                result = action(argument)
            finally:
                meter.running = False
        except BaseException as error:
            meter.running = False
            result = _abnormal(error)
        if attempt := self.sandbox.attempt:
            self.sandbox.attempt = None
            return Abnormal("effect", attempt[1], (attempt[0],))
        return Abnormal(meter.overrun) if meter.overrun else result

    def rebuild(self, case: Wire) -> Wire:
        """The input as the function would get it, or None if it cannot be built."""
        try:
            return self.signature.arguments.encode(self.signature.arguments.decode(case))
        except Mismatch:
            return None

    def outcome(self, case: Wire) -> Wire:
        signature = self.signature
        values, is_plain = signature.arguments.decode(case), signature.arguments.are_positional
        try:
            result = self.function(*values) if is_plain else self.invoke(case, values)
            outcome: Wire = [RETURNED, signature.returns.encode(result)]
        except (Mismatch, TooLarge, OutsideDomain, MemoryError, RecursionError):
            raise
        except Exception as error:
            if is_too_big(error):
                return Abnormal("costly", f"raised {error!r}")
            outcome = [RAISED, exception_name(type(error))]
            self.exceptions[outcome[1]] = type(error)
        return self._with_arguments(case, values, outcome) if self._mutable else outcome

    def invoke(self, case: Wire, values: list[Any]) -> Any:
        positional, named = self.signature.arguments.as_passed(case, values, self.signature.changed)
        return self.function(*positional, **named)

    def _with_arguments(self, case: Wire, values: list[Any], outcome: Wire) -> Wire:
        """An argument that the call has changed is part of the outcome."""
        parameters, declared = self.signature.parameters, self.signature.changed
        after, changed = {}, []
        for at in self._mutable:
            name, kind = parameters[at].name, parameters[at].type
            after[name] = kind.encode(values[at])
            if after[name] != case[at] and after[name] != kind.canonical(case[at]):
                changed.append(at)
        if not changed and not declared:
            return outcome
        returned = outcome[0] == RETURNED
        if any(not returned or parameters[at].name not in declared for at in changed):
            names = tuple(parameters[at].name for at in changed)
            shown = (
                f"{n} to {parameters[at].type.show(after[n])}"
                for at, n in zip(changed, names, strict=True)
            )
            return Abnormal("changed", " and ".join(shown), names, outcome)
        if returned and declared:
            finals = (
                after.get(each.name, wire)
                for each, wire in zip(parameters, case, strict=True)
                if each.name in declared
            )
            outcome = [RETURNED, [0, outcome[1], *finals]]
        return outcome
