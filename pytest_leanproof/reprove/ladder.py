"""`--reprove`: tries one rung after another, until the gate accepts the function."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.decide import changes, decide
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.problems import TRY_REPROVE
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.reprove.automation.rung import is_translated, translate_and_prove
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.reprove.pinning import can_be_pinned, with_code, with_counterexamples
from pytest_leanproof.reprove.skeleton import with_skeleton
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.discovery import partners_of

# A rung saves what it gains through the job. The ladder pins the result if the gate accepts it.
Rung = Callable[[Job], None]


def reprove(
    gate: Gate, declaration: Declaration, rungs: Sequence[Rung], say: Callable[[str], None]
) -> Verdict:
    """A contract is proved of the models of its other functions, so those go first."""
    for partner in _partners(gate, declaration, {declaration.name}):
        with gate.folder(partner.name).turn():
            _bring_up_to_date(gate, partner, rungs, lambda text: say(f"{partner.name}: {text}"))  # noqa: B023 - called at once
    with gate.folder(declaration.name).turn():
        return _bring_up_to_date(gate, declaration, rungs, say)


def _partners(gate: Gate, declaration: Declaration, seen: set[str]) -> Iterator[Declaration]:
    """Each once, and after its own."""
    with suppress(LeanProofError):  # the examination says so
        for claim in declaration.claims:
            for partner in partners_of(declaration, claim, gate.index):
                if partner.name not in seen:
                    seen.add(partner.name)
                    yield from _partners(gate, partner, seen)
                    yield partner


def _bring_up_to_date(
    gate: Gate, declaration: Declaration, rungs: Sequence[Rung], say: Callable[[str], None]
) -> Verdict:
    if (cached := gate.cached(declaration)) and cached.status == "verified":
        return cached
    # As the job examines, so that new proofs alone need no second search.
    evidence = gate.examine(declaration, for_review=True)
    if (
        evidence.error
        or declaration.node is None
        or (can_be_pinned(evidence) and not changes(evidence))
    ):
        return gate.conclude(evidence)
    with gate.bench() as bench:
        job = Job(bench, evidence, say, use_cache=gate.use_cache)
        try:
            _climb(job, rungs)
        except LeanProofError as error:
            return decide(dataclasses.replace(job.evidence, error=str(error)))
    verdict = decide(job.evidence, job.objections)
    left = (
        dataclasses.replace(each, remedy=each.remedy.replace(TRY_REPROVE, "For what is left"))
        for each in verdict.problems
    )
    return dataclasses.replace(verdict, problems=tuple(left))


def _climb(job: Job, rungs: Sequence[Rung]) -> None:
    for rung in (translate_and_prove, *rungs, _write_skeleton):
        job.save(job.evidence, with_counterexamples(job.evidence))
        # A fresh translation sees what sampling can miss.
        goes_on = rung is translate_and_prove and is_translated(job.evidence.texts.model)
        if (_is_accepted(job) and not goes_on) or any(
            p.status == "error" for p in decide(job.evidence).problems
        ):
            break
        rung(job)
    if _is_accepted(job):
        job.save(job.evidence, with_code(job.evidence))
        for claim in job.evidence.claims.values():
            if claim.can_be_broken is False:
                job.say(f"{claim.name} may be too weak: no wrong result that was tried breaks it")
        job.say(f"pinned in {job.folder.file('pin')}")


def _is_accepted(job: Job) -> bool:
    return can_be_pinned(job.evidence) and not job.objections


def _write_skeleton(job: Job) -> None:
    texts = with_skeleton(job.evidence)
    if texts != job.evidence.texts:
        job.save(job.examine(texts))
        job.say(f"wrote stubs to fill in, in {job.folder.shown(job.folder.path)}")
