"""Turns what a trial suspects into findings: shrunk, and confirmed in a fresh process."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from pytest_leanproof.checker.client import NoAnswer
from pytest_leanproof.differential.client import RealCode
from pytest_leanproof.differential.messages import Abnormal
from pytest_leanproof.differential.outcomes import describe
from pytest_leanproof.differential.overruns import LONG_BUDGET
from pytest_leanproof.differential.shrink import shrink, size
from pytest_leanproof.differential.trial import Kind, Observation, Trial
from pytest_leanproof.differential.types import Wire

# The function in a new process, with another seed for `hash`.
Fresh = Callable[[], AbstractContextManager[RealCode]]

_REPEATS = 12
# Each try at these costs a time-out, or has been shrunk already.
_NOT_SHRUNK = ("hang", "stuck", "wavering")


@dataclass(frozen=True)
class Finding:
    """
    `kind` is one of:

    differs, hang, mistyped   the code does not do what the model does
    panic, stuck              the model panics, or gives no answer on a small input
    broken, assumption        `claim` is false, or its `assuming` raised
    no condition              `claim` gave something that is neither true nor false
    effect, fatal, unsteady   the code acts, ends Python, or gives two answers
    """

    kind: str
    call: str
    happened: str
    case: Wire = None
    claim: str = ""
    # What the model does, if it was asked, and whether that is the same.
    modelled: str = ""
    model_agrees: bool = False
    detail: str = ""
    names: tuple[str, ...] = ()


def settle(trial: Trial, name: str, fresh: Fresh) -> list[Finding]:
    """`name` is how a call is spelt."""
    smallest = {kind: _smallest(trial, kind) for kind in list(trial.suspects)}
    repeatable = [
        seen
        for kind, shrunk in smallest.items()
        if kind[0] not in ("hang", "effect", "fatal", "stuck", "panic")
        for seen in (shrunk, *trial.suspects[kind][:4])
    ]
    if unsteady := unsteady_among(repeatable, trial, name, fresh):
        return [unsteady]
    return [
        finding_of(trial, name, kind, seen)
        for kind, seen in smallest.items()
        if kind[0] != "wavering"
    ]


def _smallest(trial: Trial, kind: Kind) -> Observation:
    best = min(trial.suspects[kind], key=lambda seen: size(trial.arguments, seen.case))
    if kind[0] in _NOT_SHRUNK or not trial.shrinks:
        return best
    found = {repr(best.case): best}

    def fails(cases: list[Wire]) -> list[bool]:
        observed = trial.observe(cases)
        failing = [kind in trial.kinds(seen) for seen in observed]
        found.update(
            (repr(c), seen) for c, seen, bad in zip(cases, observed, failing, strict=True) if bad
        )
        return failing

    return found[repr(shrink(trial.arguments, best.case, fails))]


def unsteady_among(
    observed: Sequence[Observation], trial: Trial, name: str, fresh: Fresh
) -> Finding | None:
    if not observed:
        return None
    cases = [seen.case for seen in observed]
    with fresh() as code:
        again = [code.run(cases, LONG_BUDGET).outcomes]
        again += [
            each.run(cases, trial.budget).outcomes
            for each in (code, trial.code)
            for _ in range(_REPEATS // 2)
        ]
    for at, seen in enumerate(observed):
        for other in (outcomes[at] for outcomes in again):
            unfinished = isinstance(other, Abnormal) and other.kind in ("skipped", "slow", "costly")
            if other != seen.outcome and not unfinished:
                first, second = (describe(each, trial.signature) for each in (seen.outcome, other))
                return Finding(
                    "unsteady",
                    trial.signature.call_text(name, seen.case, seen.outcome),
                    first,
                    seen.case,
                    detail=second,
                )
    return None


def finding_of(trial: Trial, name: str, kind: Kind, seen: Observation) -> Finding:
    signature, modelled = trial.signature, ""
    detail = seen.errors.get(kind[1], "")
    if isinstance(seen.modelled, NoAnswer):
        detail = detail or seen.modelled.reason
    elif seen.modelled is not None:
        modelled = describe(seen.modelled, signature, past=False)
    return Finding(
        kind[0],
        signature.call_text(name, seen.case, seen.outcome),
        describe(seen.outcome, signature),
        seen.case,
        claim=kind[1],
        modelled=modelled,
        model_agrees=trial.agrees(seen),
        detail=detail,
        names=getattr(seen.outcome, "names", ()),
    )
