"""Runs inputs through the real code and the model, and keeps what stands out."""

import marshal
import time
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from pytest_leanproof.checker.client import NoAnswer
from pytest_leanproof.differential.backlog import Backlog, Model
from pytest_leanproof.differential.client import RealCode
from pytest_leanproof.differential.costs import Costs
from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.messages import (
    BAD_ASSUMPTION,
    BROKEN,
    NO_CONDITION,
    RETURNED,
    UNMET,
    Abnormal,
    Batch,
    Budget,
    Distance,
)
from pytest_leanproof.differential.overruns import LONG_BUDGET, SMALL, Overruns
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.types.containers import SetType
from pytest_leanproof.errors import LeanProofError

# A kind of finding, and the claim that it is about, if any.
Kind = tuple[str, str]

_MOST_REMEMBERED = 30_000
_MOST_SUSPECTS = 200
_MOST_MODEL_RESTARTS = 12
# After these, more inputs would only do harm or repeat the news.
_FINAL = ("effect", "fatal", "hang", "stuck")
_NO_PATH: frozenset[int] = frozenset()
_NOTHING: Mapping[Any, Any] = {}
_CLAIM_FINDINGS = {BROKEN: "broken", BAD_ASSUMPTION: "assumption", NO_CONDITION: "no condition"}


def key_of(case: Wire) -> bytes:
    """The same for equal inputs. Later versions of the format also say which parts are shared."""
    return marshal.dumps(case, 2)


@dataclass(slots=True)
class Observation:
    """`outcome` is the real code's. `modelled` is None if the model was not asked, or not yet."""

    case: Wire
    outcome: Wire
    modelled: Wire
    path: frozenset[int]
    distances: Mapping[int, Distance]
    claims: Mapping[str, int]
    errors: Mapping[str, str]


@dataclass(frozen=True)
class Allowance:
    cases: int
    seconds: float
    # False where it only matters that there is a finding.
    shrinks: bool = True


class Trial:
    """With no model, it still tests the claims in Python and finds what the code reaches."""

    def __init__(
        self,
        code: RealCode,
        signature: Signature,
        model: Model | None,
        draw: Draw,
        allowance: Allowance,
    ) -> None:
        self.code, self.signature, self.model, self.draw = code, signature, model, draw
        self.arguments, self.wanted = signature.arguments, allowance.cases
        self.budget, self.shrinks = Budget(), allowance.shrinks
        self.compared = self.tried = self.costly = self.repeats = 0
        self.exhausted = False
        self.hits: set[int] = set()
        self.changed_comparisons: set[int] = set()
        self.changed_arguments: set[str] = set()
        self.met: Counter[str] = Counter()
        self.suspects: dict[Kind, list[Observation]] = defaultdict(list)
        # The inputs that were compared, in order, by their keys.
        self.known: dict[bytes, Observation] = {}
        self._seen: set[int] = set()
        self.costs = Costs(self.arguments)
        self._deadline = time.monotonic() + allowance.seconds
        self._overruns = Overruns(weakref.proxy(self))  # no cycle, so it is all freed at once
        self._model_restarts = 0
        # Its labels are an input's key, its observation, and whether it is required.
        self._backlog: Backlog[tuple[bytes, Observation, bool]] | None = None
        self._unordered = any(isinstance(kind, SetType) for kind in signature.result().walk())

    @property
    def remaining(self) -> int:
        return self.wanted - self.compared

    @property
    def is_over(self) -> bool:
        if self.remaining <= 0 or self.tried > 5 * self.wanted + 1000 or self.is_stopped:
            return True
        return self._model_restarts > _MOST_MODEL_RESTARTS or time.monotonic() > self._deadline

    @property
    def is_stopped(self) -> bool:
        """A finding that fails the function has ended the search."""
        return any((kind, "") in self.suspects for kind in _FINAL)

    @contextmanager
    def model_trailing(self) -> Iterator[None]:
        """In the block, an input counts as compared before the model has answered."""
        if (model := self.model) is None:
            yield
            return
        self._backlog = Backlog(model, self._deadline - time.monotonic())
        with closing(self._backlog) as backlog:
            self.model = backlog.ask_now
            try:
                yield
                self._catch_up()
            finally:
                self.model, self._backlog = model, None

    def _catch_up(self) -> None:
        """Once the model has failed to keep up, each batch waits for it again."""
        if (backlog := self._backlog) is None:
            return
        answered = backlog.answers()
        if backlog.has_stalled:
            self._backlog = None
            self.costs.doubt()
        again: dict[bool, list[Wire]] = {True: [], False: []}
        for (key, seen, required), answer in answered:
            seen.modelled = _survived(answer)
            if _is_skipped(seen):
                self._suspect_faults(seen)  # a broken claim needs no model
                self._uncount(key)
                self._seen.discard(hash(key))
                self.tried -= 1
                again[required].append(seen.case)
            else:
                self._compare(key, seen)
        for required, cases in again.items():
            self.execute(cases, required=required)

    def execute(
        self, cases: list[Wire], *, measured: bool = False, required: bool = False
    ) -> list[Observation | None]:
        """Tries the cases that are new and affordable. `required` ones go past the allowance."""
        if self._backlog and self._backlog.is_due:
            self._catch_up()
        keys = list(map(key_of, cases))
        pending = {
            key: case for key, case in zip(keys, cases, strict=True) if hash(key) not in self._seen
        }
        self.repeats += len(cases) - len(pending)
        results: dict[bytes, Observation] = {}
        while pending and not (self.is_stopped if required else self.is_over):
            admitted = [
                (k, c) for k, c in pending.items() if required or self.costs.admits(c, self.draw)
            ]
            batch = admitted if required else admitted[: self.remaining]
            pending = dict(admitted[len(batch) :])
            observed = self.observe(
                [case for _, case in batch], guided=True, measured=measured, asks=not self._backlog
            )
            finished = []
            for (key, case), seen in zip(batch, observed, strict=True):
                if _is_skipped(seen):
                    pending[key] = case
                    continue
                if seen.case is not case:
                    self._seen.add(hash(key))
                    if hash(key := key_of(seen.case)) in self._seen:
                        continue
                self._seen.add(hash(key))
                self.tried += 1
                results[key] = seen
                if self._record(key, seen, required):
                    finished.append(case)
            self.costs.note_finished(finished)
        return [results.get(key) or self.known.get(key) for key in keys]

    def execute_aside(self, cases: list[Wire]) -> list[Observation | None]:
        """Like `execute`, for calls that a claim makes. They leave the count of cases alone."""
        counts = self.compared, self.tried, self.costly, self.met.copy()
        affordable = [
            case
            for case in cases
            if key_of(case) in self.known or self.costs.admits(case, self.draw)
        ]
        # What is no longer remembered must run again.
        self._seen.difference_update(
            hash(key) for key in map(key_of, affordable) if key not in self.known and self._forgets
        )
        observed = dict(
            zip(map(id, affordable), self.execute(affordable, required=True), strict=True)
        )
        self.compared, self.tried, self.costly, self.met = counts
        return [observed.get(id(case)) for case in cases]

    @property
    def _forgets(self) -> bool:
        return len(self.known) >= _MOST_REMEMBERED

    def observe(
        self,
        cases: list[Wire],
        *,
        guided: bool = False,
        measured: bool = False,
        budget: Budget | None = None,
        asks: bool = True,
    ) -> list[Observation]:
        """Runs the code and `asks` the model. Records nothing, except that the code is unsteady."""
        batch = (
            self.code.run(cases, budget or self.budget, guided=guided, measured=measured)
            if cases
            else Batch()
        )
        self.draw.constants.add(batch.constants)
        self.changed_comparisons |= batch.changed_comparisons
        cases = (
            [batch.rebuilt.get(at, case) for at, case in enumerate(cases)]
            if batch.rebuilt
            else cases
        )
        if guided and not budget:
            self.costs.note_steps(cases, batch.steps)
        modelled: list[Wire] = [None] * len(cases)
        if self.model and asks:
            asked = [at for at, each in enumerate(batch.outcomes) if _is_comparable(each)]
            for at, answer in zip(asked, self.model([cases[at] for at in asked]), strict=True):
                modelled[at] = _survived(answer)
        errors: dict[int, dict[str, str]] = defaultdict(dict)
        for (name, at), error in batch.claim_errors.items():
            errors[at][name] = error
        rows = list(zip(*batch.claims.values(), strict=True)) or [()] * len(cases)
        claims = {row: dict(zip(batch.claims, row, strict=True)) for row in set(rows)}
        observed = [
            Observation(
                case,
                batch.outcomes[at],
                modelled[at],
                batch.paths.get(at, _NO_PATH),
                batch.distances.get(at, _NOTHING),
                claims[rows[at]],
                errors.get(at, _NOTHING),
            )
            for at, case in enumerate(cases)
        ]
        for at in batch.wavering:
            self.suspect(("wavering", ""), observed[at])
        return observed

    def agrees(self, seen: Observation) -> bool:
        if seen.outcome == seen.modelled:
            return True
        if not self._unordered or type(seen.outcome) is not list or type(seen.modelled) is not list:
            return False
        if seen.outcome[0] != RETURNED or seen.modelled[0] != RETURNED:
            return False
        result = self.signature.result()
        return bool(result.canonical(seen.outcome[1]) == result.canonical(seen.modelled[1]))

    def kinds(self, seen: Observation) -> Iterator[Kind]:
        """What is wrong with an observation."""
        kind = getattr(seen.outcome, "kind", "")
        if kind in ("effect", "fatal", "mistyped"):
            yield kind, ""
        elif type(seen.modelled) is NoAnswer:
            if seen.modelled.kind == "panic":
                yield "panic", ""
        elif seen.modelled is not None and not self.agrees(seen):
            yield "differs", ""
        for name, code in seen.claims.items():
            if code in _CLAIM_FINDINGS:
                yield _CLAIM_FINDINGS[code], name

    def suspect(self, kind: Kind, seen: Observation) -> None:
        if len(self.suspects[kind]) < _MOST_SUSPECTS:
            self.suspects[kind].append(seen)

    def _suspect_faults(self, seen: Observation) -> None:
        if seen.outcome != seen.modelled or not _CLAIM_FINDINGS.keys().isdisjoint(
            seen.claims.values()
        ):
            for kind in self.kinds(seen):
                self.suspect(kind, seen)

    def _record(self, key: bytes, seen: Observation, required: bool) -> bool:
        """True if the case counts as compared."""
        if type(outcome := seen.outcome) is Abnormal:
            self.changed_arguments.update(outcome.names if outcome.kind == "changed" else ())
            if not _is_comparable(outcome):
                self._suspect_faults(seen)
                if outcome.kind in ("costly", "slow"):
                    self.costly += 1
                    self._overruns.note(seen, outcome)
                if outcome.kind == "outside":  # its path is only a refusal, which needs no model
                    self.hits |= seen.path
                return False
        self.compared += 1
        if len(self.known) < _MOST_REMEMBERED:
            self.known[key] = seen
        if self._backlog:
            self._backlog.add(seen.case, (key, seen, required))
            return True
        return self._compare(key, seen)

    def _compare(self, key: bytes, seen: Observation) -> bool:
        """False if the model ran out of time or memory."""
        self._suspect_faults(seen)
        if type(seen.modelled) is NoAnswer and seen.modelled.kind == "exhausted":
            self._uncount(key)
            self.costly += 1
            self._model_restarts += 1
            self.costs.note_costly(seen.case, 300)
            if self.arguments.magnitude(seen.case) <= SMALL:
                self.suspect(("stuck", ""), seen)
            return False
        self.hits |= seen.path
        for name, code in seen.claims.items():
            self.met[name] += code != UNMET
        return True

    def _uncount(self, key: bytes) -> None:
        self.compared -= 1
        self.known.pop(key, None)

    def try_patiently(self, case: Wire) -> Observation:
        """Gives one input a far larger budget. It is not counted among the cases."""
        [seen] = self.observe([case], guided=True, budget=LONG_BUDGET)
        if _is_comparable(seen.outcome) and type(seen.modelled) is not NoAnswer:
            self.hits |= seen.path
        for kind in self.kinds(seen):
            self.suspect(kind, seen)
        return seen


def _survived(answer: Wire) -> Wire:
    if type(answer) is NoAnswer and answer.kind == "crashed":
        raise LeanProofError(f"Lean crashed while it ran the model: {answer.reason}")
    return answer


def _is_skipped(seen: Observation) -> bool:
    return (type(seen.outcome) is Abnormal and seen.outcome.kind == "skipped") or (
        type(seen.modelled) is NoAnswer and seen.modelled.kind == "skipped"
    )


def _is_comparable(outcome: Wire) -> bool:
    return type(outcome) is list or outcome.kind in ("mistyped", "changed")
