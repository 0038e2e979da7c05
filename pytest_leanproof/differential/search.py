"""Chooses inputs: at random, at constants, at the edges of comparisons, and near new paths."""

import functools
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from pytest_leanproof.differential.leaves import Leaf, leaves, replaced, with_part
from pytest_leanproof.differential.messages import Distance
from pytest_leanproof.differential.solver import approach
from pytest_leanproof.differential.trial import Observation, Trial, key_of
from pytest_leanproof.differential.types import PyType, Wire
from pytest_leanproof.differential.types.finite import every_value
from pytest_leanproof.differential.types.scalars import BytesType

_FIRST_BATCH = 300
_BATCH = 1000
_LARGEST_WHOLE = 200_000
_DEAR = range(2000, 500_000)
_MOST_PATHS = 300
_MOST_BOUNDARIES = 12
# Attempts on a comparison. Those that fail are followed by more, from other inputs.
_SUCCESSES, _SUCCESSES_IF_CHANGED, _MOST_ATTEMPTS = 3, 8, 16


class Search:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.kind, self.draw = trial, trial.arguments, trial.draw
        self._paths: set[frozenset[int]] = set()
        self._corpus: list[Wire] = []
        self._starts: dict[int, list[tuple[Wire, Distance]]] = defaultdict(list)
        self._closest: dict[int, tuple[float, Wire]] = {}
        self._edges: dict[tuple[int, float], tuple[int, Wire]] = {}
        self._attempts: Counter[int] = Counter()
        self._successes: Counter[int] = Counter()
        self._swept: set[object] = set()
        self._idle_rounds = 0

    def run(self, first: Sequence[Wire]) -> None:
        trial = self.trial
        with trial.model_trailing():
            self._open(first)
            self._go_on()
        self._go_on()  # makes up for inputs that the model could not finish
        trial.exhausted = self._idle_rounds >= 2
        if trial.costly and not trial.is_stopped:
            self._pass_dear_constants()

    def _open(self, first: Sequence[Wire]) -> None:
        trial = self.trial
        self._try(list(first), measured=True, required=True)
        self._try(every_value(self.kind, min(trial.wanted, _LARGEST_WHOLE)) or [], measured=True)
        self._try(
            [
                *self.kind.opening()[: trial.wanted // 5 + 1],
                *self._fresh(min(_FIRST_BATCH, trial.wanted // 4)),
            ],
            measured=True,
        )

    def _go_on(self) -> None:
        trial, rounds, stale_mutants = self.trial, 0, False
        while not trial.is_over and self._idle_rounds < 2:
            before, share = trial.tried, max(min(trial.remaining, 20 * _BATCH) // 5, 1)
            self._solve(share)
            self._try(self._sweep(share), measured=True)
            count = min(share, _BATCH // 10 if stale_mutants else _BATCH // 2)
            stale_mutants = self._guess(self._mutants(count), measured=True) > 0.8
            count = _BATCH if rounds else min(_BATCH, 2 * trial.remaining + 50)
            if self._guess(self._fresh(count), measured=rounds == 0) > 0.5:
                self.draw.counts_up = True
            rounds += 1
            # A thousand draws that bring next to nothing new: there is little else to try.
            self._idle_rounds = self._idle_rounds + 1 if trial.tried - before < 3 else 0

    def _pass_dear_constants(self) -> None:
        """A threshold in the code is worth crossing, also where that takes more than the budget."""
        dear = [each for each in self.draw.constants.ints if _DEAR.start <= abs(each) < _DEAR.stop]
        base: Wire = min(
            self._corpus, key=lambda case: abs(self.kind.magnitude(case) - 3), default=[]
        )
        numbers = (
            [leaf for leaf in leaves(self.kind, base, 4) if leaf.kind.shape() == "Int"]
            if base
            else []
        )
        for constant, leaf, step in itertools.product(dear[:3], numbers, (1, 0)):
            case = with_part(
                self.kind, base, leaf.path, leaf.kind.with_measure(leaf.wire, constant + step)
            )
            if key_of(case) not in self.trial.known:
                self.trial.try_patiently(case)

    def boundaries(self) -> list[str]:
        """Inputs at the edges of conditions that random inputs would seldom meet."""
        rare = {
            json.dumps(case, ensure_ascii=False)
            for (number, _), (_, case) in self._edges.items()
            if self._successes[number] and self.kind.magnitude(case) > 16
        }
        return [text for text in sorted(rare, key=lambda t: (len(t), t)) if len(text) < 200][
            :_MOST_BOUNDARIES
        ]

    def _fresh(self, count: int) -> list[Wire]:
        return [self.kind.generate(self.draw) for _ in range(count)]

    def _guess(self, cases: list[Wire], *, measured: bool) -> float:
        """Tries inputs that may be dropped if dear. Gives the share that had been tried before."""
        before, kept = self.trial.repeats, self.trial.costs.thinned(cases, self.draw)
        self._try(kept, measured=measured)
        return (self.trial.repeats - before) / max(len(kept), 1)

    def _try(
        self, cases: list[Wire], *, measured: bool, required: bool = False
    ) -> list[Observation | None]:
        observations = self.trial.execute(cases, measured=measured, required=required)
        for seen in observations:
            if seen:
                self.kind.learn(seen.case, seen.outcome)
                if seen.path not in self._paths and len(self._paths) < _MOST_PATHS:
                    self._paths.add(seen.path)
                    self._corpus.append(seen.case)
                if seen.distances:
                    self._note(seen.distances, seen.case)
        return observations

    def _note(self, distances: Mapping[int, Distance], case: Wire) -> None:
        length = 0
        for number, distance in distances.items():
            starts = self._starts[number]
            if distance and len(starts) < 4 * _MOST_ATTEMPTS:
                starts.append((case, distance))
            if isinstance(distance, tuple):
                continue
            gap = abs(distance)
            if gap <= 1:
                edge, length = (number, (distance > 0) - (distance < 0)), length or len(repr(case))
                if edge not in self._edges or length < self._edges[edge][0]:
                    self._edges[edge] = length, case
            # `<=`, so that the search can wander over a flat stretch.
            if number not in self._closest or gap <= self._closest[number][0]:
                self._closest[number] = gap, case

    def _solve(self, most: int) -> None:
        """Runs many solvers in step, so that each round is one batch."""
        limit = self.trial.tried + most
        while self.trial.tried < limit and not self.trial.is_over:
            solvers = []
            for number in self._unsolved()[:32]:
                starts = self._starts[number]
                case, distance = starts.pop(self.draw.below(len(starts)))
                self._attempts[number] += 1
                steps = approach(self.kind, case, distance, self._attempts[number])
                with suppress(StopIteration):
                    solvers.append((number, steps, next(steps)))
            if not solvers:
                return
            while solvers and self.trial.tried < limit + most:
                seen = iter(
                    self._try([case for *_, cases in solvers for case in cases], measured=True)
                )
                going = []
                for number, steps, cases in solvers:
                    own = [next(seen) for _ in cases]
                    try:
                        going.append(
                            (
                                number,
                                steps,
                                steps.send(
                                    [each.distances.get(number) if each else None for each in own]
                                ),
                            )
                        )
                    except StopIteration as end:
                        self._successes[number] += end.value
                        self._corpus += [each.case for each in own if each and end.value][:2]
                solvers = going

    def _unsolved(self) -> list[int]:
        changed = self.trial.changed_comparisons
        wanting = [
            number
            for number, starts in self._starts.items()
            if starts and self._attempts[number] < _MOST_ATTEMPTS
            if self._successes[number]
            < (_SUCCESSES_IF_CHANGED if number in changed else _SUCCESSES)
        ]
        return sorted(wanting, key=lambda number: (self._attempts[number], number not in changed))

    def _sweep(self, most: int) -> list[Wire]:
        """Each constant in each place, once: also the model's, which the code may have lost."""
        cases: list[Wire] = []
        for constant in self.draw.constants.with_relatives():
            if len(cases) >= most:
                break
            if constant not in self._swept:
                self._swept.add(constant)
                for base in self._fresh(1 if isinstance(constant, str) else 2):
                    for leaf in leaves(self.kind, base, 6):
                        values = _placed(leaf, constant, self.draw.constants.lengths)
                        cases += (with_part(self.kind, base, leaf.path, each) for each in values)
        return cases

    def _mutants(self, count: int) -> list[Wire]:
        draw, mutants = self.draw, []
        corpus = self._corpus or [self.kind.simplest()]
        closest = [case for _, case in self._closest.values()] or corpus
        edges = [case for _, case in self._edges.values()] or corpus
        studied: dict[int, tuple[int, list[Leaf]]] = {}
        for _ in range(count):
            draw.begin_case()
            case = draw.pick(draw.pick((closest, edges, corpus, corpus)))
            if id(case) not in studied:
                studied[id(case)] = len(repr(case)), leaves(self.kind, case, 24)
            length, found = studied[id(case)]
            if draw.random() * length > 1000:  # long inputs are dear
                case = self.kind.generate(draw)
            elif found:
                for _ in range(draw.pick((1, 1, 2, 3))):
                    change = functools.partial(self._changed, draw.pick(found))
                    case = replaced(self.kind, case, draw.pick(found).path, change)
            mutants.append(case)
        return mutants

    def _changed(self, other: Leaf, kind: PyType, wire: Wire) -> Wire:
        roll = self.draw.random()
        measure = other.kind.measure(other.wire) if roll < 0.1 else None
        if measure is not None and (kind.shape() == "Int" or abs(measure) < 200):
            return kind.with_measure(wire, measure + self.draw.below(3) - 1)
        if roll < 0.2 and other.kind.python() == kind.python():
            return other.wire
        if roll < 0.25 and kind.shape() != "Int" and 0 < (length := kind.measure(wire) or 0) < 3000:
            return kind.with_measure(wire, 2 * length)
        return kind.generate(self.draw) if roll > 0.7 else kind.tweak(wire, self.draw)


def _placed(leaf: Leaf, constant: int | str, lengths: list[int]) -> Iterator[Wire]:
    if leaf.kind.measure(leaf.wire) is None:
        return
    if isinstance(constant, int):
        if leaf.kind.shape() not in ("Int", "Float") and constant > 300 and constant not in lengths:
            return  # a long value is dear, and this one is only a guess
        yield from (leaf.kind.with_measure(leaf.wire, constant + step) for step in (0, 1, -1))
    elif leaf.kind.shape() in ("String", BytesType().shape()):
        piece = (
            constant if isinstance(leaf.wire, str) else list(constant.encode("latin-1", "replace"))
        )
        yield from (piece, leaf.wire + piece, piece + leaf.wire)
