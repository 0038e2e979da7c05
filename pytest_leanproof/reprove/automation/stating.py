"""Keeps Spec.lean in step with the signature, and with the claims that are written in Python."""

import dataclasses
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from pytest_leanproof.differential.client import RealCode
from pytest_leanproof.differential.signature import OUTCOME, Signature
from pytest_leanproof.gate.decide import is_approved
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.reaching import ReachedCode
from pytest_leanproof.reprove.automation.blocks import block_named, with_block, without
from pytest_leanproof.reprove.automation.partners import with_imports
from pytest_leanproof.reprove.automation.translation import TranslatedClaim, statement_of
from pytest_leanproof.reprove.automation.truth import disagreement
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.reprove.skeleton import lean_file, signature_blocks, statement_block
from pytest_leanproof.reprove.translate.refusal import Refusal
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.discovery import partners_of
from pytest_leanproof.store.folder import Texts

_DERIVED = "-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.\n"


def real_code(job: Job) -> AbstractContextManager[RealCode]:
    request = ReachedCode(job.declaration, job.bench.index, job.evidence.pin).request()
    return job.bench.real_code(request)


def shown(job: Job, refusal: Refusal) -> str:
    path = Path(refusal.file)
    file = job.folder.shown(path) if path.is_relative_to(job.folder.project) else refusal.file
    return str(dataclasses.replace(refusal, file=file))


def spec_for(job: Job, signature: Signature) -> str:
    """Spec.lean with the `Sig` and the types of this signature, and all else as it is."""
    spec, blocks = job.evidence.texts.spec, signature_blocks(signature)
    if spec is None or block_named(spec, "Sig") is None:
        return spec or lean_file(job.folder, "spec", blocks)
    if (
        job.evidence.signature_fits
        and job.evidence.signature
        and job.evidence.signature.changed == signature.changed
    ):
        return spec
    types = {OUTCOME, *(each.name for each in signature.declared())}
    return with_block(without(spec, lambda block: block.name in types), "Sig", "\n\n".join(blocks))


def with_statements(job: Job, code: RealCode, spec: str) -> tuple[str, list[str]]:
    """`spec` with a fresh statement for each claim in Python that is not approved as it stands.

    Also the names of those that were derived, and found to agree with their Python.
    """
    evidence, derived = job.evidence, []
    same_types = spec == evidence.texts.spec
    others = (
        each.name
        for c in job.declaration.claims
        for each in partners_of(job.declaration, c, job.bench.index)
    )
    spec = with_imports(
        spec, (n for n in others if dataclasses.replace(job.folder, name=n).read().model)
    )
    for claim in evidence.claims.values():
        if claim.info.form == "words" or (same_types and is_approved(evidence, claim)):
            continue
        name, found = f"Claim.{claim.name}", code.call(statement_of, claim.name)
        if isinstance(found, TranslatedClaim):
            block = _DERIVED + statement_block(claim, found.body.replace("\n", "\n  "))
            draft = with_block(spec, name, block)
            if (fault := _fault(job, claim, draft, found)) is None:
                spec = draft
                derived.append(claim.name)
                continue
        reason = (
            shown(job, found)
            if isinstance(found, Refusal)
            else f"its translation was dropped: {fault}"
        )
        job.say(f"claim {claim.name} is tested, but a person or the agent must state it: {reason}")
        # What was derived from an earlier lambda must not be approved for this one.
        spec = without(spec, lambda block: block.name == name and _DERIVED in block.text)  # noqa: B023 - called at once
    return spec, derived


def _fault(job: Job, claim: ClaimEvidence, spec: str, found: TranslatedClaim) -> str | None:
    loaded = job.bench.checker.load(job.folder, Texts(spec=spec), [claim.name])
    statement = loaded.statements.get(claim.name)
    if statement is None:
        return next((note.message for note in loaded.notes), "Lean does not accept it")
    if not statement.decides:
        return f"Lean cannot evaluate it: {statement.obstacle or 'it is not decidable'}"
    return disagreement(job.bench.checker, claim.name, found.rows)


def evidence_to_review(
    gate: Gate, declaration: Declaration, say: Callable[[str], None]
) -> Evidence:
    """For `approve`. Changed claims are derived anew, so that it shows the right statements."""
    evidence = gate.examine(declaration, for_review=True)
    waiting = (
        c
        for c in evidence.claims.values()
        if c.info.form != "words" and not is_approved(evidence, c)
    )
    if evidence.error or not evidence.signature or not any(waiting):
        return evidence
    signature = evidence.signature
    if not evidence.signature_fits:
        signature = signature.changing(evidence.changed_arguments)
    with gate.bench() as bench:
        job = Job(bench, evidence, lambda text: say(f"{declaration.name}: {text}"))
        with real_code(job) as code:
            code.select(None, signature.changed)
            spec, _ = with_statements(job, code, spec_for(job, signature))
    if spec == evidence.texts.spec:
        return evidence
    job.folder.save(evidence.texts, dataclasses.replace(evidence.texts, spec=spec))
    return gate.examine(declaration, for_review=True)
