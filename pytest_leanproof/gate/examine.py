"""Gathers the evidence about one function."""

import ast
import dataclasses
import functools
import itertools
import json
import traceback
from contextlib import suppress
from pathlib import Path

from pytest_leanproof.checker.client import NoAnswer
from pytest_leanproof.differential.backlog import Model
from pytest_leanproof.differential.client import RealCode
from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.findings import Finding, Fresh, settle
from pytest_leanproof.differential.outcomes import describe, told
from pytest_leanproof.differential.search import Search
from pytest_leanproof.differential.shapes import conforms, modelled_signature
from pytest_leanproof.differential.shrink import size
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.trial import Allowance, Trial
from pytest_leanproof.differential.tuning import tuned_interpreter
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.types.scalars import BoolType
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.bench import Bench
from pytest_leanproof.gate.claims import StatementExaminer, calls_in_words
from pytest_leanproof.gate.evidence import ClaimEvidence, Counterexample, Evidence
from pytest_leanproof.gate.reaching import ReachedCode
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.foreign import literals_in
from pytest_leanproof.source.mutants import Mutant
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.folder import PIN, Folder, Texts

_KERNEL_CASES = 4


def examine(
    bench: Bench,
    declaration: Declaration,
    folder: Folder,
    texts: Texts,
    settings: Settings,
    *,
    for_review: bool = False,
    mutant: Mutant | None = None,
) -> Evidence:
    """`texts` need not be the files on disk. `for_review` asks whether claims are too weak."""
    evidence = Evidence(declaration, folder, settings, texts, lean=bench.checker.toolchain.version)
    try:
        evidence.pin = folder.pin_in(texts)
        _Examination(bench, evidence, for_review, mutant).run()
    except LeanProofError as error:
        evidence.error = str(error)
    except Exception:
        evidence.error = (
            f"pytest-leanproof has a bug. Please report this:\n{traceback.format_exc()}"
        )
    return evidence


class _Examination:
    def __init__(
        self, bench: Bench, evidence: Evidence, for_review: bool, mutant: Mutant | None
    ) -> None:
        self.bench, self.evidence, self.for_review = bench, evidence, for_review
        self.declaration, self.settings = evidence.declaration, evidence.settings
        self.reached = ReachedCode(self.declaration, bench.index, evidence.pin)
        self.request = self.reached.request(self.settings.seed, mutant)
        self._pins: list[Path] = []

    @tuned_interpreter()
    def run(self) -> None:
        evidence, checker = self.evidence, self.bench.checker
        self.bench.worker()  # it starts up while Lean works
        if evidence.texts.spec is not None:
            partners = {
                n: [each.name for each in found] for n, found in self.reached.partners.items()
            }
            evidence.loaded = checker.load(
                evidence.folder, evidence.texts, self.request.claims, partners=partners
            )
        if self.for_review and not self.request.mutant:
            self.bench.last_search.complete(evidence, self._search)
        else:
            self._search()

    def _search(self) -> None:
        evidence, checker = self.evidence, self.bench.checker
        with self.bench.real_code(self.request) as code:
            signature = self._read_signature(code)
            self._read_claims(code, signature)
            trial = self._trial(code, signature, checker.run if evidence.has_model else None)
            search = Search(trial)
            search.run([*self._saved(signature), *code.description.examples])
            evidence.cases, evidence.too_costly = trial.compared, trial.costly
            evidence.exhausted, evidence.boundaries = trial.exhausted, search.boundaries()
            for name, met in trial.met.items():
                evidence.claims[name].met = met / trial.compared
            statements = StatementExaminer(checker, evidence, trial, self._fresh(None))
            if evidence.signature_fits and not trial.is_stopped:
                statements.run(for_review=self.for_review, for_mutant=bool(self.request.mutant))
            for finding in settle(trial, self.declaration.qualname, self._fresh(None)):
                self._take(finding)
            evidence.stopped, evidence.changed_arguments = trial.is_stopped, trial.changed_arguments
            for claim in evidence.claims.values():
                if claim.info.arguments and not evidence.stopped:
                    self._test_claim_of_calls(code, claim, trial)
            self._close_books(code, trial)
        if evidence.has_model and not self.request.mutant:
            self._ask_kernel(trial)
            statements.confirm_witnesses()

    def _fresh(self, claim: str | None) -> Fresh:
        changed = self.evidence.signature.changed if self.evidence.signature else ()
        return functools.partial(self.bench.real_code, self.request, claim, changed, hash_seed=1)

    def _read_signature(self, code: RealCode) -> Signature:
        evidence, signature = self.evidence, code.description.signature
        modelled = (
            modelled_signature(signature, evidence.loaded) if evidence.loaded.signature else None
        )
        evidence.signature, evidence.signature_fits = modelled or signature, modelled is not None
        code.select(None, evidence.signature.changed)
        return evidence.signature

    def _read_claims(self, code: RealCode, signature: Signature) -> None:
        index, domain = self.bench.index, signature.domain()
        if "Predicate" in domain or "a strategy" in domain:
            domain += self.declaration.annotations_digest(index)
        for claim in self.declaration.claims:
            info, statement = (
                code.description.claims[claim.name],
                self.evidence.loaded.statements.get(claim.name),
            )
            partners = self.reached.partners[claim.name]
            beside = [each.units(index)[0] for each in partners]
            sides = [self.declaration.claim_digest(claim, index, beside), domain]
            # Where values are tied to inputs by name, the names are part of the promise.
            if info.form == "lambda" or "assuming" in claim.arguments:
                sides.append(signature.lean_binders())
            if info.is_bounded and statement:
                sides += [each.name for each in statement.inputs or ()]
            self.evidence.claims[claim.name] = ClaimEvidence(
                claim.name, claim.text(), info, digest(" ".join(sides)), statement
            )
            for partner, model in zip(
                partners, statement.partners if statement else (), strict=False
            ):
                folder = dataclasses.replace(self.evidence.folder, name=partner.name)
                self._pins.append(folder.path / PIN)
                if model != folder.pin_in(folder.read()).model:
                    self.evidence.claims[claim.name].unpinned_partners.append(partner.name)

    def _trial(self, code: RealCode, signature: Signature, model: Model | None) -> Trial:
        constants = Constants()
        constants.add(self.evidence.loaded.literals)
        for text in self.reached.programs.values():
            constants.add(itertools.islice(literals_in(text), 200))
        for unit in self.evidence.pin.code.values():  # an edit may have removed a constant
            with suppress(SyntaxError, ValueError):
                nodes = ast.walk(ast.parse(unit.source))
                constants.add(
                    n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is int
                )
        draw = Draw(str(self.settings.seed), constants)
        return Trial(
            code,
            signature,
            model,
            draw,
            Allowance(self.settings.cases, self.settings.seconds, not self.request.mutant),
        )

    def _saved(self, signature: Signature) -> list[Wire]:
        saved = map(json.loads, (*self.evidence.pin.inputs, *self.evidence.pin.boundaries))
        return [case for case in saved if conforms(signature.arguments, case)]

    def _test_claim_of_calls(self, code: RealCode, claim: ClaimEvidence, calls: Trial) -> None:
        """`calls` is the trial of the function itself, which shows what each call did."""
        assert claim.info.arguments
        signature, qualname = Signature(claim.info.arguments, BoolType()), self.declaration.qualname
        code.select(claim.name, ())
        trial = self._trial(code, signature, None)
        Search(trial).run([*self._saved(signature), *code.call(Session.claim_examples, claim.name)])
        claim.met = trial.met[claim.name] / max(trial.compared, 1)
        findings = settle(trial, "", self._fresh(claim.name))
        code.select(None, calls.signature.changed)
        [declared] = (each for each in self.declaration.claims if each.name == claim.name)
        for finding in findings:
            call = f"{ast.unparse(declared.arguments['claim'])}({qualname}, {finding.call[1:]}"
            made = (
                code.call(Session.calls_made, claim.name, finding.case)
                if finding.kind == "broken"
                else []
            )
            observed = [seen for seen in calls.execute_aside(made) if seen]
            said = calls_in_words(observed, calls, qualname)
            if self.declaration.is_class and observed:  # its scripts say all
                finding = dataclasses.replace(finding, call=said.call, happened="")
            else:
                finding = dataclasses.replace(finding, call=call)
            self._take(finding, said)

    def _take(self, finding: Finding, calls: Counterexample | None = None) -> None:
        """`calls` are those that a claim about several calls has made."""
        if finding.kind != "broken":
            self.evidence.findings.append(finding)
            return
        claim = self.evidence.claims[finding.claim]
        if claim.info.is_bounded:  # its own cases are tried through its statement
            return
        raised = f", and then the claim raised {finding.detail}" * bool(finding.detail)
        own = Counterexample(
            (), "", (finding.case,), modelled=finding.modelled * (not finding.model_agrees)
        )
        calls, in_lean = calls or own, claim.counterexample or own
        if self.declaration.is_class and in_lean is not own and _length(in_lean) <= _length(calls):
            return  # the search of the model has found a sequence that is at least as short
        head = [told(finding.call, finding.happened + raised)] * bool(finding.happened)
        claim.counterexample = dataclasses.replace(
            calls,
            lines=(*head, *calls.lines),
            call=finding.call,
            inputs=in_lean.inputs,
            lean_inputs=in_lean.lean_inputs
            or (claim.info.arguments.lean_value(finding.case) if claim.info.arguments else ""),
            python_inputs=finding.case,
        )

    def _close_books(self, code: RealCode, trial: Trial) -> None:
        evidence = self.evidence
        self.reached.add_entered(code.entered)
        evidence.code, evidence.dynamic = self.reached.units(), tuple(self.reached.dynamic)
        evidence.unreached = code.call(Session.unreached, trial.hits)
        evidence.dependencies = {
            *code.dependencies(),
            *(
                ("content", str(path))
                for path in (*self.reached.files(), *evidence.loaded.imported, *self._pins)
            ),
        }

    def _ask_kernel(self, trial: Trial) -> None:
        """The smallest input on each of the first few paths."""
        short = (
            seen
            for key, seen in trial.known.items()
            if len(key) < 200 and type(seen.modelled) is list and len(repr(seen.case)) < 40
        )
        small = [s for s in short if trial.arguments.magnitude(s.case) < 20]
        small.sort(key=lambda seen: size(trial.arguments, seen.case), reverse=True)
        by_path = list({seen.path: seen for seen in small}.values())[::-1]
        chosen = [*by_path[: _KERNEL_CASES - 1], *small[len(small) // 2 :]][:_KERNEL_CASES]
        values = self.bench.checker.confirm(None, [[seen.case, seen.modelled] for seen in chosen])
        for seen, value in zip(chosen, values, strict=True):
            if value is None or isinstance(value, NoAnswer):
                self.evidence.kernel_stuck += 1
            elif value != seen.modelled:
                ran, proved = (
                    describe(each, trial.signature, past=False) for each in (seen.modelled, value)
                )
                call = f"model({trial.arguments.show(seen.case)})"
                self.evidence.kernel_disputes.append(
                    f"{call} {ran} when it runs, but by its definition it {proved}"
                )


def _length(found: Counterexample) -> int:
    """The calls of its sequences, and one for making each object."""
    return sum(1 + len(case[-1]) for case in found.cases)
