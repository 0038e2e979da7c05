"""What to make of a call that ran past its budget: a large input, a busy function, or a hang."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pytest_leanproof.differential.messages import OUT_OF_FUEL, Abnormal, Budget
from pytest_leanproof.differential.shrink import shrink
from pytest_leanproof.differential.types import Wire

if TYPE_CHECKING:
    from pytest_leanproof.differential.trial import Observation, Trial

LONG_BUDGET = Budget(steps=2_000_000, seconds=3)
# Bounds on the numbers and lengths of an input.
SMALL, _MODEST, _REACHABLE = 16, 100, 10_000
_MOST_CHECKS = 6


class Overruns:
    def __init__(self, trial: "Trial") -> None:
        self.trial = trial
        # For each path on which a call ran out: whether a larger budget saw it through.
        self._ends: dict[frozenset[int], bool] = {}
        self._small = 0

    def note(self, seen: "Observation", outcome: Abnormal) -> None:
        trial = self.trial
        out_of_steps = outcome.kind == "costly" and not outcome.detail
        trial.costs.note_costly(
            seen.case, 100 if outcome.kind == "slow" else 2 if out_of_steps else 4
        )
        magnitude = trial.arguments.magnitude(seen.case)
        telling = out_of_steps or magnitude <= (SMALL if outcome.kind == "slow" else _MODEST)
        is_new = seen.path not in self._ends and len(self._ends) < _MOST_CHECKS
        if telling and is_new and not trial.is_stopped:
            self._ends[seen.path] = self._finishes(seen.case, shrinks=outcome.kind == "costly")
        self._small += out_of_steps and magnitude <= SMALL and self._ends.get(seen.path, False)
        if self._small > 10 + trial.compared and trial.budget.steps < LONG_BUDGET.steps:
            # Even small inputs are costly, so the function simply has much to do.
            trial.budget = Budget(trial.budget.steps * 10, trial.budget.seconds * 2)
            trial.costs.forget()
            self._small = 0

    def _finishes(self, case: Wire, *, shrinks: bool) -> bool:
        """
        Where cost grows with size, the smallest costly input is only just over the budget, and a
        larger budget sees it through. An endless loop stays endless.
        """
        trial = self.trial

        def still_costly(cases: list[Wire]) -> list[bool]:
            for count, each in enumerate(cases):  # one at a time, as each costly one is dear
                [outcome] = trial.code.run([each], trial.budget, guided=True).outcomes
                if getattr(outcome, "kind", "") == "costly":
                    return [False] * count + [True]
            return [False] * len(cases)

        case = shrink(trial.arguments, case, still_costly) if shrinks else case
        magnitude = trial.arguments.magnitude(case)
        if magnitude > _REACHABLE and not (shrinks and self._spins(case)):
            return False
        seen = trial.try_patiently(case)
        if getattr(seen.outcome, "kind", "") not in ("costly", "slow"):
            return True
        if trial.model and (not seen.outcome.detail or magnitude <= _MODEST):
            [answer] = trial.model([case])
            if _is_plain(answer):
                trial.suspect(("hang", ""), replace(seen, modelled=answer))
        return False

    def _spins(self, case: Wire) -> bool:
        """With ten times the steps, a `while` loop goes on and no comparison comes any closer."""
        code, budget = self.trial.code, self.trial.budget
        short = code.run([case], budget, guided=True, measured=True)
        if not short.turns:
            return False
        more = Budget(budget.steps * 10, LONG_BUDGET.seconds)
        long = code.run([case], more, guided=True, measured=True)
        return long.turns > 2 * short.turns and long.distances == short.distances


def _is_plain(answer: Wire) -> bool:
    """A model that gives up too, or also gives a huge value, may well agree with the code."""
    text = repr(answer)
    gives_up = "too large" in text or OUT_OF_FUEL in text
    return type(answer) is list and len(text) < 10_000 and not gives_up
