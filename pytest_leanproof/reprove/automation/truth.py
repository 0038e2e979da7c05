"""Checks a derived statement against its Python: both must judge made-up outcomes alike.

Nobody reviews the Lean of such a claim, so a statement that says less would go unnoticed.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pytest_leanproof.checker.client import Checker, NoAnswer
from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.messages import BAD_ASSUMPTION, BROKEN, RAISED, RETURNED
from pytest_leanproof.differential.outcomes import exception_name
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.types.scalars import BoolType
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.claims import LiveClaim
from pytest_leanproof.differential.worker.judging import Judge
from pytest_leanproof.differential.worker.limits import ANY_STEPS
from pytest_leanproof.differential.worker.target import encode_example

_ROWS, _TRACES = 1200, 500
_LARGEST = 5000
_EXCEPTIONS: tuple[type[BaseException], ...] = (
    ValueError,
    KeyError,
    IndexError,
    ZeroDivisionError,
    TypeError,
)


@dataclass(frozen=True)
class Row:
    """What Python says of a claim on these inputs, if `f` answers as in `calls`."""

    inputs: Wire
    calls: list[Wire]
    verdict: int
    shown: str


class _Forger:
    """Gives the function's outcome, or one near it, or any."""

    def __init__(self, caller: Caller, claim: LiveClaim, draw: Draw) -> None:
        self.caller, self.draw = caller, draw
        self.exceptions = {cls.__name__: cls for cls in (*_EXCEPTIONS, *claim.raises)}

    def outcome(self, case: Wire) -> Wire:
        result, roll = self.caller.signature.result(), self.draw.random()
        if roll < 0.06:
            return [RAISED, self.draw.pick(list(self.exceptions))]
        if roll < 0.75:
            with contextlib.suppress(Exception):
                real = self.caller.outcome(case)
                if type(real) is list and real[0] == RETURNED:
                    return [RETURNED, result.tweak(real[1], self.draw) if roll < 0.4 else real[1]]
        return [RETURNED, result.generate(self.draw)]


class _TraceForger(_Forger):
    """Gives a trace with one reply for each call, of that call's kind, as any object would."""

    def __init__(self, caller: Caller, claim: LiveClaim, draw: Draw) -> None:
        super().__init__(caller, claim, draw)
        assert claim.rule
        self.driver = claim.rule.driver
        self.exceptions = {exception_name(cls): cls for cls in self.exceptions.values()}
        self.driver.exceptions.update(self.exceptions)

    def outcome(self, case: Wire) -> Wire:
        draw, view, calls = self.draw, self.driver.signature.trace.view, case[-1]
        real = None
        if draw.random() < 0.8:
            with contextlib.suppress(Exception):
                real = self.caller.outcome(case)
        if type(real) is list and real[0] == RETURNED:
            first, steps = real[1][0], [list(each) for each in real[1][1]]
        else:
            first = view.generate(draw)
            steps = [[self._reply(call[0], None), view.generate(draw)] for call in calls]
        for _ in range(draw.pick((0, 1, 1, 2))):
            at = draw.below(len(steps) + 1) - 1
            if at >= 0 and draw.random() < 0.5:
                steps[at][0] = self._reply(calls[at][0], steps[at][0])
            elif view.fields and at >= 0:
                at = draw.pick((at, -1))
                steps[at][1] = view.tweak(steps[at][1], draw)
            elif view.fields:
                first = view.tweak(first, draw)
        return [RETURNED, [first, steps]]

    def _reply(self, tag: int, near: Wire) -> Wire:
        draw, method = self.draw, self.driver.methods[tag]
        if draw.random() < 0.2:
            return [RAISED, draw.pick(list(self.exceptions))]
        if not method.has_result:
            return [RETURNED, [tag]]
        if near and near[0] == RETURNED:
            return [RETURNED, [tag, method.returns.tweak(near[1][1], draw)]]
        return [RETURNED, [tag, method.returns.generate(draw)]]


def sample_rows(caller: Caller, claim: LiveClaim, constants: Constants) -> list[Row]:
    """Runs beside the real code."""
    draw = Draw("truth", constants)
    forger, arguments = (
        (_TraceForger if claim.rule else _Forger)(caller, claim, draw),
        claim.info.arguments or caller.signature.arguments,
    )
    rows: list[Row] = []
    slow = 0
    for _ in range(_TRACES if claim.rule else _ROWS):
        inputs = arguments.generate(draw)
        if arguments.magnitude(inputs) > _LARGEST or slow > 2:
            continue
        judge = _about_several if claim.info.arguments else _about_one
        found = caller.guarded(0, ANY_STEPS, lambda inputs: judge(claim, forger, inputs), inputs)  # noqa: B023 - called at once
        slow += getattr(found, "kind", "") == "slow"
        if isinstance(found, tuple) and found[1] != BAD_ASSUMPTION:
            rows.append(Row(inputs, found[0], found[1], arguments.show(inputs)))
    return rows


def _about_one(claim: LiveClaim, forger: _Forger, inputs: Wire) -> tuple[list[Wire], int]:
    caller, outcome = forger.caller, forger.outcome(inputs)
    caller.signature.arguments.decode(inputs)  # raises if the function would not be called with it
    if outcome[0] == RETURNED:
        caller.signature.result().decode(outcome[1])
    caller.exceptions.update(forger.exceptions)
    return [[inputs, outcome]], Judge(claim, caller)((inputs, outcome))


def _about_several(
    claim: LiveClaim, forger: _Forger, inputs: Wire
) -> tuple[list[Wire], int] | None:
    real, signature = forger.caller, forger.caller.signature
    calls: dict[str, Wire] = {}
    check, arguments = claim.check, claim.info.arguments
    assert check
    assert arguments

    def f(*given: Any, **named: Any) -> Any:
        names = [each.name for each in signature.parameters]
        case = encode_example(
            signature.arguments, {**dict(zip(names, given, strict=False)), **named} or ()
        )
        _, outcome = calls.setdefault(repr(case), [case, forger.outcome(case)])
        if outcome[0] == RAISED:
            raise forger.exceptions[outcome[1]]
        return signature.returns.decode(outcome[1])

    def holds(*given: Any, **named: Any) -> bool:
        return bool(check(f, *given, **named))

    caller = Caller(holds, Signature(arguments, BoolType()), real.meter, real.sandbox)
    outcome = caller.outcome(inputs)
    if type(outcome) is not list or outcome[1] in ("LeanProofError", "OutsideDomain"):
        return None
    return list(calls.values()), Judge(claim, caller)((inputs, outcome))


def disagreement(checker: Checker, claim: str, rows: Sequence[Row]) -> str | None:
    """Why the loaded statement cannot be trusted to say what its Python says, if it cannot."""
    answers = checker.evaluate(claim, [[row.inputs, row.calls] for row in rows])
    # Lean may ask for a call that Python never made, having given up earlier.
    pairs = [
        (row, a[0])
        for row, a in zip(rows, answers, strict=True)
        if not isinstance(a, NoAnswer) and not a[1]
    ]
    differing = [row for row, verdict in pairs if (verdict == BROKEN) != (row.verdict == BROKEN)]
    if differing:
        row = min(differing, key=lambda each: len(each.shown))
        return f"Lean and Python judge it differently for ({row.shown})"
    return None if pairs else "no input was found on which to compare it with its Python"
