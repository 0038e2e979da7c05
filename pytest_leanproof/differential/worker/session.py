"""Everything that pytest can ask of the worker about one function."""

import dataclasses
import inspect
import tempfile
import warnings
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

import pytest

from pytest_leanproof.differential.messages import (
    MANY_STEPS,
    UNMET,
    Abnormal,
    Batch,
    Budget,
    Description,
    Request,
    Unreached,
)
from pytest_leanproof.differential.signature import Arguments, Signature
from pytest_leanproof.differential.tuning import tuned_interpreter
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.types.scalars import BoolType
from pytest_leanproof.differential.worker.bounds import cases_within
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.constants import constants_of
from pytest_leanproof.differential.worker.entering import Entries
from pytest_leanproof.differential.worker.judging import Judge, about_calls
from pytest_leanproof.differential.worker.limits import ANY_STEPS, Meter
from pytest_leanproof.differential.worker.observer import Observer, is_own, is_standard
from pytest_leanproof.differential.worker.probes import Probes, replace_code
from pytest_leanproof.differential.worker.reach import Coverage
from pytest_leanproof.differential.worker.recording import Recorder
from pytest_leanproof.differential.worker.sandbox import Sandbox
from pytest_leanproof.differential.worker.target import Target, encode_example, load_target
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.project import Project
from pytest_leanproof.store.dependencies import Dependency

_MOST_COSTLY = 5
_MOST_CALLS_SHOWN = 10
_STEPS_FOR_EACH_ITEM = 20
_SKIPPED = Abnormal("skipped")


@dataclass(frozen=True)
class Setting:
    """What every session of a worker shares."""

    project: Project
    config: pytest.Config
    scratch: str
    progress: memoryview
    observer: Observer
    recorder: Recorder


def _is_written(code: CodeType) -> bool:
    """Python makes functions of annotations and type parameters, on the line of their `def`."""
    name = code.co_name
    return name == "<lambda>" or (name != "__annotate__" and not name.startswith("<"))


class Session:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._entries = Entries()
        self._entered: set[CodeType] = set()

    def open(self, request: Request) -> Description:
        setting = self.setting
        warnings.simplefilter("ignore")  # pytest's filters could turn them into exceptions
        at_import: set[CodeType] = set()
        with self._entries.noted_in(at_import):
            self.target: Target = load_target(
                request, setting.project, setting.config, setting.recorder, setting.scratch
            )
        self._entries.forget()
        claims = self.target.claims
        given = [
            each for claim in claims.values() if not claim.info.arguments for each in claim.examples
        ]
        for more in setting.config.hook.pytest_leanproof_inputs(name=request.name):
            given.extend(more)
        examples = [encode_example(self.target.signature.arguments, each) for each in given]
        self.index = Index(setting.project)
        if request.mutant:
            replace_code(self.index.override(request.mutant.path, request.mutant.text))
        self.meter = Meter(setting.progress)
        self.probes = Probes(self.index, self.meter)
        self.coverage = Coverage(self.probes, request.spans, set(filter(_is_written, at_import)))
        lambdas = (each for claim in claims.values() for each in (claim.check, claim.assuming))
        self._claim_codes = [
            each.__code__ for each in lambdas if each and hasattr(each, "__code__")
        ]
        self.coverage.guide_by(self._claim_codes)
        tempfile.tempdir = tempfile.mkdtemp(dir=setting.scratch)
        self.sandbox = Sandbox(
            setting.scratch, {e for c in claims.values() for e in c.info.effects}
        )
        self.select(None, ())
        infos = {name: claim.info for name, claim in claims.items()}
        return Description(self.target.signature, infos, examples)

    def select(self, claim: str | None, changed: Collection[str]) -> None:
        """Choose what `run` calls: the function, or a claim about several calls of it."""
        target = self.target
        target.signature = target.signature.changing(changed)
        self._subject = claim
        if claim is None:
            self.caller = Caller(target.function, target.signature, self.meter, self.sandbox)
            judged = {
                n: c
                for n, c in target.claims.items()
                if not c.info.arguments and (c.check or c.assuming)
            }
        else:
            check, arguments = target.claims[claim].check, target.claims[claim].info.arguments
            assert check
            assert arguments
            holds = about_calls(check, target.function)
            self.caller = Caller(
                holds, Signature(arguments, BoolType()), self.meter, self.sandbox, is_claim=True
            )
            judged = {claim: target.claims[claim]}
        self.judges = {name: Judge(each, self.caller) for name, each in judged.items()}

    def resume(self, entered: list[tuple[Path, int]]) -> None:
        """After a crash: instrument what was instrumented, so that sites keep their numbers."""
        self.coverage.enter(entered)

    @tuned_interpreter()
    def run(self, cases: list[Wire], budget: Budget, guided: bool, measured: bool) -> Batch:
        """Outcomes come from the unmodified code. If `guided`, an instrumented copy goes first."""
        batch = Batch(outcomes=[_SKIPPED] * len(cases))
        self.meter.budget = budget
        if self.caller.rebuilds:
            cases = [self._rebuilt(at, case, batch) for at, case in enumerate(cases)]
        hints = self._explore(cases, batch, measured) if guided else {}
        entered: set[CodeType] = set()
        with self._entries.noted_in(entered):
            for at, case in enumerate(cases):
                hint = hints.get(at, _SKIPPED) if guided else None
                if type(hint) is Abnormal and hint.kind in ("costly", "slow", "skipped", "effect"):
                    batch.outcomes[at] = hint
                    continue
                batch.outcomes[at] = outcome = self.caller.call(at, case, ANY_STEPS)
                if (
                    guided
                    and hint != outcome
                    and getattr(outcome, "kind", "") not in ("costly", "slow")
                ):
                    batch.wavering.append(at)
                if type(outcome) is Abnormal and outcome.kind == "slow":
                    break
        self._note_entered(entered, batch)
        if guided and self.probes.is_behind:
            self._explore(cases, batch, measured)  # now through the code that was just found
        for name, judge in self.judges.items():
            self._judge(name, judge, cases, batch)
        for at, outcome in enumerate(batch.outcomes):
            if (
                type(outcome) is Abnormal
                and outcome.kind == "mistyped"
                and self._is_unclaimed(at, cases[at])
            ):
                batch.outcomes[at] = Abnormal("outside", outcome.detail)
                batch.paths.pop(at, None)  # no model was compared along it
        batch.dependencies = self.setting.observer.news()
        return batch

    def _is_unclaimed(self, at: int, case: Wire) -> bool:
        """No model can hold `2 ** -1` as an int, and none need if every claim assumes it away."""
        answers = [
            self.caller.guarded(at, ANY_STEPS, j.excludes, case) for j in self.judges.values()
        ]
        return answers == [True] * len(self.target.claims)

    def _rebuilt(self, at: int, case: Wire, batch: Batch) -> Wire:
        actual = self.caller.guarded(at, ANY_STEPS, self.caller.rebuild, case)
        canonical = self.caller.signature.arguments.canonical
        if isinstance(actual, list) and actual != case and actual != canonical(case):
            batch.rebuilt[at] = actual
        return batch.rebuilt.get(at, case)

    def _explore(self, cases: list[Wire], batch: Batch, measured: bool) -> dict[int, Wire]:
        probes, caller, steps = self.probes, self.caller, self.meter.budget.steps
        probes.measuring, self.meter.turns = measured, 0
        hints, costly = {}, 0
        # Equal sets become one object, which is then sent once.
        shared: dict[frozenset[int], frozenset[int]] = {}
        with probes.installed():
            for at, case in enumerate(cases):
                probes.hits.clear()
                probes.distances = {}
                hints[at] = outcome = caller.call(at, case, steps)
                if type(outcome) is Abnormal and outcome.kind == "costly":
                    # A long input may take a step or a few for each of its items.
                    more = len(repr(case)) * _STEPS_FOR_EACH_ITEM
                    if more > steps:
                        hints[at] = outcome = caller.call(at, case, steps + more)
                stopped = type(outcome) is Abnormal and outcome.kind in ("costly", "slow")
                if steps - self.meter.steps > MANY_STEPS:
                    batch.steps[at] = steps - self.meter.steps
                is_outside = type(outcome) is Abnormal and outcome.kind == "outside"
                path = self._refusal(at, case) if is_outside else frozenset(probes.hits)
                batch.paths[at] = shared.setdefault(path, path)
                if measured:
                    for judge in self.judges.values():
                        caller.guarded(at, steps, judge, (case, outcome))
                    if probes.distances:
                        batch.distances[at] = probes.distances
                costly += stopped
                if costly > _MOST_COSTLY or (stopped and outcome.kind == "slow"):
                    break
        batch.turns = self.meter.turns
        batch.changed_comparisons = self.coverage.changed_numbers
        return hints

    def _refusal(self, at: int, case: Wire) -> frozenset[int]:
        """The path on which building the arguments fails. No other code may count as tested."""
        self.probes.hits.clear()
        built = self.caller.guarded(at, self.meter.budget.steps, self.caller.rebuild, case)
        return frozenset(self.probes.hits if type(built) is Abnormal else ())

    def _note_entered(self, entered: set[CodeType], batch: Batch) -> None:
        fresh = {code for code in entered if not is_own(code.co_filename)} - self._entered
        if not self._entered:
            fresh.update(self._claim_codes)
        self._entered |= fresh
        ordered = sorted(
            fresh,
            key=lambda code: (is_standard(code.co_filename), code.co_qualname, code.co_firstlineno),
        )
        batch.constants = constants_of(ordered[:40]) if ordered else []
        if self._subject is None:
            calls = (code for code in ordered if code not in self._claim_codes)
            batch.entered = [
                (self.setting.project.locate(c.co_filename), c.co_firstlineno)
                for c in calls
                if not is_standard(c.co_filename)
            ]
            self.coverage.enter(batch.entered)

    def _judge(self, name: str, judge: Judge, cases: list[Wire], batch: Batch) -> None:
        codes = batch.claims[name] = []
        for at, run in enumerate(zip(cases, batch.outcomes, strict=True)):
            code = self.caller.guarded(at, ANY_STEPS, judge, run)
            if isinstance(code, Abnormal):
                if code.kind in ("effect", "fatal", "slow"):
                    batch.outcomes[at] = dataclasses.replace(
                        code, detail=f"{code.detail}, in claim {name}"
                    )
                code = UNMET
            if judge.error:
                batch.claim_errors[name, at] = judge.error
            codes.append(code)

    def unreached(self, hits: set[int]) -> list[Unreached]:
        return self.coverage.unreached(hits)

    def bounded_cases(self, claim: str, arguments: Arguments) -> list[Wire]:
        return cases_within(self.target.claims[claim].bounded, arguments, self.target.signature)

    def claim_examples(self, claim: str) -> list[Wire]:
        live = self.target.claims[claim]
        assert live.info.arguments
        return [encode_example(live.info.arguments, each) for each in live.examples]

    def calls_made(self, claim: str, case: Wire) -> list[Wire]:
        """The arguments with which a claim about several calls calls the function."""
        target, live, made = self.target, self.target.claims[claim], []
        parameters = inspect.signature(target.function)
        arguments = target.signature.arguments

        def watched(*args: Any, **kwargs: Any) -> Any:
            with suppress(LeanProofError, TypeError):
                made.append(encode_example(arguments, parameters.bind(*args, **kwargs).arguments))
            return target.function(*args, **kwargs)

        assert live.check
        assert live.info.arguments
        signature = Signature(live.info.arguments, BoolType())
        check = about_calls(live.check, watched)
        Caller(check, signature, self.meter, self.sandbox).call(0, case, ANY_STEPS)
        return made[:_MOST_CALLS_SHOWN]

    def dependencies(self) -> set[Dependency]:
        return self.setting.observer.dependencies()
