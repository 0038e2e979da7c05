"""Tries proofs of one claim in the checker, within a budget, and keeps a short one that works."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterable, Sequence

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.loaded import Loaded
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.reprove.automation.blocks import with_block
from pytest_leanproof.reprove.automation.invariants import Invariant, Part
from pytest_leanproof.reprove.automation.refuting import refutations
from pytest_leanproof.reprove.automation.scripts import CLOSERS, LEFT_OPEN, Goal, Plan, either
from pytest_leanproof.reprove.skeleton import theorem_block
from pytest_leanproof.store.folder import Folder, Texts

# Of Lean's CPU time, so that a busy machine finds the same proofs. Most take under a second.
_CLAIM_SECONDS, _ATTEMPT_SECONDS = 40, 20
_SHORTENING_SECONDS = 3
_LEFT_OPEN_SECONDS = 3
_MOST_ROUNDS = 4
_EXHAUSTED = re.compile(r"Lean gave up here|\(deterministic\) timeout|maximum recursion depth")


class Search:
    """`texts.proofs` holds whatever lemmas a proof may use."""

    def __init__(
        self, checker: Checker, folder: Folder, texts: Texts, claim: str, goal: Goal
    ) -> None:
        self.checker, self.folder, self.texts = checker, folder, texts
        self.claim, self.goal = claim, goal
        self._spent, self._deadline = 0.0, _CLAIM_SECONDS * goal.patience
        self._longest = _ATTEMPT_SECONDS * goal.patience

    def _load(self, name: str, block: str, seconds: float = 0) -> Loaded:
        assert self.texts.proofs is not None
        proofs = with_block(self.texts.proofs, name, block)
        texts = dataclasses.replace(self.texts, proofs=proofs)
        limits = Limits(seconds or self._longest, self.checker.limits.megabytes)
        process = self.checker.start()
        before = process.cpu_seconds()
        loaded = self.checker.load(self.folder, texts, [self.claim], limits=limits)
        was_stopped = self.checker.start() is not process
        self._spent += limits.seconds if was_stopped else process.cpu_seconds() - before
        return loaded

    def _attempt(self, script: str) -> Loaded | None:
        is_late = self._spent >= self._deadline
        return None if is_late else self._load(self.claim, theorem_block(self.claim, script))

    def _proves(self, script: str) -> bool:
        loaded = self._attempt(script)
        return loaded is not None and loaded.statements[self.claim].proof == "proved"

    def refute(self, inputs: str) -> str | None:
        for block in refutations(self.claim, self.goal, inputs):
            if self._refutes(block):
                return block
        return None

    def _refutes(self, block: str) -> bool:
        loaded = self._load(f"bug_{self.claim}", block, _ATTEMPT_SECONDS)
        return loaded.statements[self.claim].bug == "proved"

    def prove(self, invariants: Callable[[], Sequence[Invariant]] | None) -> str | None:
        """`invariants` is given if the model has loops, and is asked only if they matter."""
        script = None if invariants else self._first(filter(None, [self.goal.at_once()]))
        script = script or self._close(self.goal.direct(), CLOSERS[:1] if invariants else CLOSERS)
        if script is None and invariants:
            script = self._by_invariants(invariants())
        for plan in self.goal.other_plans():
            script = script or self._close(plan, CLOSERS)
        return script and theorem_block(self.claim, script)

    def left_open(self) -> str:
        """A theorem that shows the goal that is left, if that costs every later run little."""
        block = theorem_block(self.claim, self.goal.direct().script(LEFT_OPEN))
        notes = self._load(self.claim, block, _LEFT_OPEN_SECONDS).notes
        is_costly = any(_EXHAUSTED.search(note.message) for note in notes)
        return theorem_block(self.claim) if is_costly else block

    def _close(self, plan: Plan, closers: Sequence[str]) -> str | None:
        """A script with as few of the closers as will do."""
        if self._proves(plan.closed_by(closers[:1])):
            return plan.closed_by(closers[:1])
        if not closers[1:] or not self._proves(plan.closed_by(closers)):
            return None
        self._allow_for_shortening()
        fewer = (each for other in closers[1:] for each in ([other], [closers[0], other]))
        return self._first(map(plan.closed_by, fewer)) or plan.closed_by(closers)

    def _allow_for_shortening(self) -> None:
        self._deadline = max(self._deadline, self._spent + 2 * self._longest)

    def _first(self, scripts: Iterable[str]) -> str | None:
        return next(filter(self._proves, scripts), None)

    def _by_invariants(self, guessed: Sequence[Invariant]) -> str | None:
        if not guessed:
            return None
        main = _keeping(guessed, lambda number: _parts(guessed)[number].is_main)
        for invariants, closers in (
            (main, CLOSERS[:1]),
            (guessed, CLOSERS[:1]),
            (guessed, CLOSERS[:4]),
        ):
            kept = self._inductive(invariants, closers)
            if kept is not None:
                return self._shortened(kept, closers)
        return None

    def _inductive(
        self, invariants: Sequence[Invariant], closers: Sequence[str]
    ) -> Sequence[Invariant] | None:
        """Drop the parts that Lean cannot carry through the loop, until the rest suffice."""
        closing = f"all_goals try ((try simp only [Py.Guess] at *) <;> ({either(closers)}))"
        for _ in range(_MOST_ROUNDS):
            loaded = self._attempt(
                self.goal.by_invariants(invariants, numbered=True).script(closing)
            )
            if loaded is None or loaded.statements[self.claim].proof == "proved":
                return invariants if loaded else None
            goals = [
                each
                for note in loaded.notes
                for each in re.findall(r"⊢\s*(\S+)\s*(\d*)", note.message)
            ]
            failing = {int(number) for head, number in goals if head == "Py.Guess" and number}
            if not failing:
                return None
            invariants = _keeping(invariants, lambda number: number not in failing)  # noqa: B023 - called at once
        return None

    def _shortened(self, invariants: Sequence[Invariant], closers: Sequence[str]) -> str | None:
        self._allow_for_shortening()
        until = self._spent + _SHORTENING_SECONDS
        for unwanted in reversed(range(len(_parts(invariants)))):
            fewer = _keeping(invariants, lambda number: number != unwanted)  # noqa: B023 - called at once
            if self._spent < until and self._proves(
                self.goal.by_invariants(fewer).closed_by(closers)
            ):
                invariants = fewer
        return self._close(self.goal.by_invariants(invariants), CLOSERS)


def _parts(invariants: Sequence[Invariant]) -> list[Part]:
    return [part for each in invariants for part in each.parts]


def _keeping(invariants: Sequence[Invariant], wanted: Callable[[int], bool]) -> list[Invariant]:
    numbers = itertools.count()
    return [
        dataclasses.replace(each, parts=tuple(part for part in each.parts if wanted(next(numbers))))
        for each in invariants
    ]
