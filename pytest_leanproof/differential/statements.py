"""Evaluates a claim's Lean statement: on the model, on the real code, or on made-up results."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pytest_leanproof.checker.client import Checker, NoAnswer
from pytest_leanproof.checker.loaded import Statement
from pytest_leanproof.differential.messages import BROKEN, RETURNED, UNMET
from pytest_leanproof.differential.shrink import shrink, size
from pytest_leanproof.differential.signature import Arguments
from pytest_leanproof.differential.trial import Observation, Trial, key_of
from pytest_leanproof.differential.types import Wire

_MOST_CALLS = 40

# The outcomes of some calls, with None where there is none to be had.
Oracle = Callable[[list[Wire]], list[Wire]]


@dataclass(frozen=True)
class Evaluation:
    """`code` is None if the claim could not be evaluated on this input."""

    inputs: Wire
    code: int | None
    calls: list[Wire]


class StatementTester:
    def __init__(
        self, checker: Checker, name: str, statement: Statement, arguments: Arguments, trial: Trial
    ) -> None:
        self.checker, self.name, self.arguments, self.trial = checker, name, arguments, trial
        feeds = [each.feeds for each in statement.inputs or ()]
        # Of the inputs that are passed as one parameter, only the first takes its value.
        self._feeds = [None if feed in feeds[:at] else feed for at, feed in enumerate(feeds)]
        self._alike = [
            [at for at, other in enumerate(trial.arguments.items) if other is kind]
            for kind in arguments.items
        ]
        self._stops = 0

    def inputs_from(self, case: Wire) -> Wire:
        """The claim's inputs: a call's arguments where it passes them on, else near or new ones."""
        draw, inputs = self.trial.draw, []
        draw.begin_case()
        for kind, feed, alike in zip(self.arguments.items, self._feeds, self._alike, strict=True):
            if feed is not None:
                inputs.append(case[feed])
            elif alike and draw.random() < 0.5:
                inputs.append(kind.tweak(case[draw.pick(alike)], draw))
            else:
                inputs.append(kind.generate(draw))
        return inputs

    def candidates(self, first: Iterable[Wire] = ()) -> Iterator[Wire]:
        """Distinct inputs: first those where code and model differ, then the search's others."""
        trial, seen = self.trial, set()
        odd = [each.case for suspects in trial.suspects.values() for each in suspects]
        # Shuffled, so that any first few are a fair sample.
        tried = (each.case for each in trial.draw.shuffled(list(trial.known.values())))
        fresh = (
            self.arguments.generate(trial.draw)
            for _ in range(trial.wanted if None in self._feeds else min(trial.wanted, 1000))
        )
        for inputs in itertools.chain(
            first, map(self.inputs_from, itertools.chain(odd * 3, tried)), fresh
        ):
            if (key := repr(inputs)) not in seen and len(key) < 20_000:
                seen.add(key)
                yield inputs

    def _evaluate(self, cases: Sequence[Wire]) -> list[Wire]:
        answers = (
            self.checker.evaluate(self.name, cases)
            if self._stops < 3
            else [NoAnswer("skipped")] * len(cases)
        )
        self._stops += any(
            isinstance(each, NoAnswer) and each.kind == "exhausted" for each in answers
        )
        return answers

    def on_model(self, inputs: Sequence[Wire]) -> list[Evaluation]:
        answers = self._evaluate([[each, None] for each in inputs])
        return [
            Evaluation(each, None, [])
            if isinstance(answer, NoAnswer)
            else Evaluation(each, *answer)
            for each, answer in zip(inputs, answers, strict=True)
        ]

    def on_code(self, inputs: Sequence[Wire]) -> list[Evaluation]:
        return self._by_oracle(inputs, self._real_outcomes)

    def _by_oracle(self, inputs: Sequence[Wire], oracle: Oracle) -> list[Evaluation]:
        """Each round tells the checker the outcome of the first call that it has asked for."""
        tables: list[list[Wire]] = [[] for _ in inputs]
        codes: list[int | None] = [None] * len(inputs)
        pending = list(range(len(inputs)))
        for _ in range(_MOST_CALLS):
            asking = []
            for at, answer in zip(
                pending, self._evaluate([[inputs[at], tables[at]] for at in pending]), strict=True
            ):
                if isinstance(answer, NoAnswer):
                    continue
                if answer[1]:
                    asking.append((at, answer[1][0]))
                else:
                    codes[at] = answer[0]
            pending = []
            for (at, call), outcome in zip(
                asking, oracle([call for _, call in asking]), strict=True
            ):
                if outcome is not None:
                    tables[at].append([call, outcome])
                    pending.append(at)
            if not pending:
                break
        return [
            Evaluation(each, code, [call for call, _ in table])
            for each, code, table in zip(inputs, codes, tables, strict=True)
        ]

    def observations(self, calls: list[Wire]) -> list[Observation | None]:
        """The calls go through the differential test too, but are not counted among its cases."""
        usable = [call for call in calls if b"too large" not in key_of(call)]
        observed = dict(zip(map(id, usable), self.trial.execute_aside(usable), strict=True))
        return [observed.get(id(call)) for call in calls]

    def _real_outcomes(self, calls: list[Wire]) -> list[Wire]:
        def outcome(seen: Observation | None, call: Wire) -> Wire:
            if seen is None or type(seen.outcome) is not list or seen.case != call:
                return None
            # Where they agree, the model's outcome has a set in the order that the claim expects.
            return seen.modelled if self.trial.agrees(seen) else seen.outcome

        return list(map(outcome, self.observations(calls), calls))

    def smallest_broken(self, broken: Sequence[Evaluation], *, shrinks: bool) -> Evaluation:
        best = min(broken, key=lambda each: size(self.arguments, each.inputs))
        if not (shrinks and self.trial.shrinks):
            return best
        found = {repr(best.inputs): best}

        def fails(inputs: list[Wire]) -> list[bool]:
            evaluations = self.on_code(inputs)
            found.update((repr(each.inputs), each) for each in evaluations if each.code == BROKEN)
            return [each.code == BROKEN for each in evaluations]

        return found[repr(shrink(self.arguments, best.inputs, fails))]

    def first_witness(self, evaluations: Sequence[Evaluation]) -> Evaluation | None:
        """An input that meets the assumptions, on which the real code can be called too."""
        engaged = [each for each in evaluations if each.code not in (None, UNMET)]
        # One that shows a call returning, and is not all zeros, says most to a reader.
        engaged.sort(
            key=lambda each: (
                self.arguments.magnitude(each.inputs) < 2,
                size(self.arguments, each.inputs),
            )
        )
        fallback = None
        for each in engaged[:50]:
            observed = self.observations(each.calls)
            if all(seen and type(seen.outcome) is list for seen in observed):
                if all(seen and seen.outcome[0] == RETURNED for seen in observed):
                    return each
                fallback = fallback or each
            elif any(seen and getattr(seen.outcome, "kind", "") != "outside" for seen in observed):
                fallback = fallback or each
        return fallback

    def can_be_broken(self, inputs: Sequence[Wire]) -> bool:
        """Whether the claim objects to some wrong result."""
        draw, result = self.trial.draw, self.trial.signature.result()

        def made_up(calls: list[Wire]) -> Iterator[Wire]:
            for call in calls:
                draw.begin_case()
                yield [RETURNED, self.trial.arguments.made_up_result(call, result, draw)]

        tries = [*inputs] * (1 + 1000 // max(len(inputs), 1))
        return any(
            each.code == BROKEN
            for at in range(0, len(tries), 50)  # most claims object to one of the first few
            for each in self._by_oracle(tries[at : at + 50], lambda calls: list(made_up(calls)))
        )
