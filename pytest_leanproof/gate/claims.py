"""Gathers the evidence about each claim's Lean statement."""

import dataclasses
import itertools
import json
from collections.abc import Iterable, Sequence

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.differential.findings import Fresh, unsteady_among
from pytest_leanproof.differential.messages import BROKEN, HOLDS, UNMET
from pytest_leanproof.differential.outcomes import describe, told
from pytest_leanproof.differential.shapes import Matcher, conforms
from pytest_leanproof.differential.stateful.sequences import shortest_first
from pytest_leanproof.differential.statements import Evaluation, StatementTester
from pytest_leanproof.differential.trial import Observation, Trial
from pytest_leanproof.differential.types import OutsideDomain, Wire
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.evidence import ClaimEvidence, Counterexample, Evidence

_SAMPLE = 400
_BATCH = 2500
_MOST_ORDERS = 20_000


class StatementExaminer:
    def __init__(self, checker: Checker, evidence: Evidence, trial: Trial, fresh: Fresh) -> None:
        self.checker, self.evidence, self.trial, self.fresh = checker, evidence, trial, fresh

    def run(self, *, for_review: bool, for_mutant: bool) -> None:
        """Of a mutant it only matters which claims break, and those in Python say so themselves."""
        matcher = Matcher(self.trial.signature, self.evidence.loaded)
        for claim in self.evidence.claims.values():
            is_tested = claim.info.form != "words" and not claim.info.is_bounded
            if (statement := claim.statement) is None or (for_mutant and is_tested):
                continue
            try:
                if statement.inputs is None:
                    raise OutsideDomain(statement.obstacle)
                arguments = matcher.claim_arguments(statement.inputs)
            except OutsideDomain as obstacle:
                claim.obstacle = str(obstacle)
                continue
            claim.obstacle = None if statement.decides else "its conclusion is not decidable"
            tester = StatementTester(self.checker, claim.name, statement, arguments, self.trial)
            if claim.info.is_bounded:
                inputs = self._check_bounded(claim, tester)
            else:
                inputs = self._check_sampled(claim, tester)
            if for_review and statement.decides:
                claim.can_be_broken = tester.can_be_broken(inputs[:_SAMPLE])

    def _check_bounded(self, claim: ClaimEvidence, tester: StatementTester) -> list[Wire]:
        try:
            inputs = self.trial.code.call(Session.bounded_cases, claim.name, tester.arguments)
        except LeanProofError as error:
            raise LeanProofError(f"claim {claim.name}: {error}") from error
        evaluations = tester.on_model(inputs) if self.evidence.has_model else []
        settled = sum(each.code in (UNMET, HOLDS) for each in evaluations)
        claim.bounded = len(inputs), 0 if claim.obstacle else settled
        self._note_witness(claim, tester, evaluations)
        self._seek_counterexample(claim, tester, inputs)
        return inputs

    def _check_sampled(self, claim: ClaimEvidence, tester: StatementTester) -> list[Wire]:
        """A theorem covers the model. The code is asked wherever that does not cover it too."""
        assert claim.statement
        saved = json.loads(self.evidence.pin.witnesses.get(claim.name, "null"))
        candidates = tester.candidates([saved] if conforms(tester.arguments, saved) else [])
        sample = list(itertools.islice(candidates, _SAMPLE))
        engaged = sample
        if self.evidence.has_model:
            evaluations = tester.on_model(sample)
            if claim.met is None and sample:
                claim.met = sum(each.code not in (None, UNMET) for each in evaluations) / len(
                    sample
                )
            # A claim can call the function on inputs that the search would not think of.
            tester.observations([call for each in evaluations for call in each.calls])
            pinned = [each for each in evaluations[:1] if each.inputs == saved]
            while not (
                self._note_witness(claim, tester, pinned)
                or self._note_witness(claim, tester, evaluations)
            ):
                if not (more := list(itertools.islice(candidates, _BATCH))):
                    break
                evaluations = tester.on_model(more)
            engaged = [
                each.inputs for each in evaluations if each.code not in (None, UNMET)
            ] or sample
        proved = self.evidence.has_model and claim.statement.proof == "proved"
        if claim.statement.decides and (self.trial.suspects or not proved):
            self._seek_counterexample(claim, tester, self._bad_orders(tester) if not proved else ())
            if not claim.counterexample:
                self._seek_counterexample(claim, tester, tester.candidates())
        return engaged

    def _bad_orders(self, tester: StatementTester) -> list[Wire]:
        """The shortest sequences or orders of calls that break the claim in the model."""
        inputs = itertools.islice(shortest_first(tester.arguments), _MOST_ORDERS)
        while self.evidence.has_model and (batch := list(itertools.islice(inputs, _SAMPLE))):
            if broken := [each.inputs for each in tester.on_model(batch) if each.code == BROKEN]:
                return broken[:20]
        return []

    def _note_witness(
        self, claim: ClaimEvidence, tester: StatementTester, evaluations: list[Evaluation]
    ) -> bool:
        if witness := tester.first_witness(evaluations):
            claim.witness, claim.witness_text = (
                witness.inputs,
                tester.arguments.show(witness.inputs),
            )
        return witness is not None

    def _seek_counterexample(
        self, claim: ClaimEvidence, tester: StatementTester, inputs: Iterable[Wire]
    ) -> None:
        remaining = iter(inputs)
        while batch := list(itertools.islice(remaining, _BATCH)):
            if broken := [each for each in tester.on_code(batch) if each.code == BROKEN]:
                # Outside its bound, a claim promises nothing, so its inputs are not shrunk.
                found = tester.smallest_broken(broken, shrinks=not claim.info.is_bounded)
                self._confirm(claim, tester, found)
                return

    def _confirm(self, claim: ClaimEvidence, tester: StatementTester, found: Evaluation) -> None:
        trial, name = self.trial, self.evidence.declaration.qualname
        observed = [seen for seen in tester.observations(found.calls) if seen]
        if unsteady := unsteady_among(observed, trial, name, self.fresh):
            self.evidence.findings.append(unsteady)
            return
        calls = calls_in_words(observed, trial, name)
        inputs = f"with {tester.arguments.show(found.inputs) or 'no inputs'}"
        claim.counterexample = dataclasses.replace(
            calls,
            lines=calls.lines
            if [found.inputs] == found.calls or self.evidence.declaration.is_class
            else (inputs, *calls.lines),
            inputs=found.inputs,
            lean_inputs=tester.arguments.lean_value(found.inputs),
        )

    def confirm_witnesses(self) -> None:
        for claim in self.evidence.claims.values():
            if claim.witness is not None and len(repr(claim.witness)) < 200:
                [value] = self.checker.confirm(claim.name, [[claim.witness, HOLDS]])
                if value == UNMET:
                    self.evidence.kernel_disputes.append(
                        f"the assumptions of {claim.name} hold for {claim.witness_text} when they "
                        "run, "
                        "but not by their definition"
                    )


def calls_in_words(observed: Sequence[Observation], trial: Trial, name: str) -> Counterexample:
    signature = trial.signature
    said = {
        signature.call_text(name, s.case, s.outcome): describe(s.outcome, signature)
        for s in observed
    }
    differing = (s.modelled for s in observed if type(s.modelled) is list and not trial.agrees(s))
    lines, first = tuple(itertools.starmap(told, said.items())), next(iter(said), "")
    return Counterexample(
        lines,
        "\n".join(lines) if "\n" in first else first,  # scripts are pasted together
        tuple(seen.case for seen in observed),
        modelled=next((describe(each, signature, past=False) for each in differing), ""),
    )
