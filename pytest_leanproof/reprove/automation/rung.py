"""Decides what to keep of a fresh translation and the proofs that were found for it."""

import dataclasses
import re
from collections.abc import Callable

from pytest_leanproof.gate.decide import decide, is_approved
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.gate.verdict import Problem
from pytest_leanproof.reprove.automation.blocks import block_named, blocks_of
from pytest_leanproof.reprove.automation.partners import with_imports
from pytest_leanproof.reprove.automation.proving import is_settled, prove_all
from pytest_leanproof.reprove.automation.stating import real_code, shown, spec_for, with_statements
from pytest_leanproof.reprove.automation.translation import TranslatedModel, model_of
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.reprove.pinning import with_approval, with_counterexamples
from pytest_leanproof.reprove.skeleton import lean_file, model_heading
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.folder import Texts

_MARK = "-- Translated by `pytest --reprove`, which keeps it current unless you edit it ({})."
_MARKED = re.compile(re.escape(_MARK).replace(r"\{\}", r"(\w+)") + "\n")
_STUB = re.compile(
    r"""(?mx) ^(
        def\ model\ :\ Sig\ :=(\ fun\ .*\ =>)?(\s*sorry|\ Py\.run\ .*\ step\ view)
      | def\ (init|view)\ .*:=\s*sorry
      | def\ step\ .*(\s+\|\ .*=>\ sorry)+
      | structure\ State_*\ where(\s+--.*)?
    )\s*\Z"""
)


def _fingerprint(model: str) -> str:
    """Of the definitions alone, so that it survives a move to another name."""
    lines = (
        line
        for line in model.splitlines()
        if not line.startswith(("--", "import ", "namespace ", "end "))
    )
    return digest(" ".join(" ".join(lines).split()))[:8]


def is_translated(model: str | None) -> bool:
    mark = _MARKED.search((model or "").replace("\r\n", "\n"))
    return mark is not None and mark[1] == _fingerprint(model or "")


def _is_missing(model: str | None) -> bool:
    """No file, or only the stub."""
    return all(_STUB.search(each.text) for each in blocks_of(model or "") if each.name)


def _model_text(job: Job, model: TranslatedModel) -> str:
    mark = _MARK.format(_fingerprint("\n".join(model.blocks)))
    text = lean_file(job.folder, "model", model.blocks, f"{model_heading(job.evidence)}\n{mark}")
    return with_imports(text, model.partners)


def translate_and_prove(job: Job) -> None:
    before = job.evidence
    if before.signature is None or _is_refused(before) or _has_regressed(before):
        return
    is_ours = _is_missing(before.texts.model) or is_translated(before.texts.model)
    with real_code(job) as code:
        found = code.call(model_of)
        model = found if isinstance(found, TranslatedModel) else None
        signature = before.signature
        if not before.signature_fits or (model and is_ours):
            signature = signature.changing(model.changed if model else before.changed_arguments)
        code.select(None, signature.changed)
        spec, derived = with_statements(job, code, spec_for(job, signature))
    if not isinstance(found, TranslatedModel) and (is_ours or not _agrees(before)):
        job.say(shown(job, found))
        if _agrees(before):
            job.say("kept the old model, which agrees with the code on every input tried")
    stated = dataclasses.replace(before.texts, spec=spec)
    fresh = model and dataclasses.replace(stated, model=_model_text(job, model))
    if fresh is None or not is_ours:
        _improve(job, _examined(job, stated), derived)
    if fresh and (is_ours or not _is_complete(job.evidence)):
        assert model
        texts = dataclasses.replace(job.evidence.texts, spec=spec, model=fresh.model)
        evidence = _examined(job, texts)
        if model.fallback and not _agrees(evidence):
            second = _model_text(job, dataclasses.replace(model, blocks=model.fallback))
            evidence = _examined(job, dataclasses.replace(texts, model=second))
        _replace_model(job, evidence, derived, is_ours=is_ours)
    if job.evidence.texts.spec is None:
        _improve(job, _examined(job, stated), derived)


def _is_refused(evidence: Evidence) -> bool:
    """Lean stops at a refusal, so good proofs after it would look missing and be written over."""
    # With Model.lean deleted, all that is known of the proofs is that they cannot import it.
    unread = evidence.folder.file("proofs") if evidence.texts.model is None else None
    return any(note.status == "rejected" and note.path != unread for note in evidence.loaded.notes)


def _has_regressed(evidence: Evidence) -> bool:
    """The code breaks a claim that is proved of the pinned model, which therefore stays."""
    return any(
        claim.counterexample
        and not claim.info.known_bug
        and _is_proved(claim)
        and is_approved(evidence, claim)
        for claim in evidence.claims.values()
    )


def _is_proved(claim: ClaimEvidence) -> bool:
    return claim.statement is not None and claim.statement.proof == "proved"


def _agrees(evidence: Evidence) -> bool:
    # No model could agree with a result of the wrong type: that is for the code to mend.
    faults = [each for each in evidence.findings if each.kind != "mistyped"]
    return evidence.has_model and not evidence.error and not faults and not evidence.kernel_disputes


def _is_complete(evidence: Evidence) -> bool:
    return _agrees(evidence) and all(map(is_settled, evidence.claims.values()))


def _examined(job: Job, texts: Texts) -> Evidence:
    return job.evidence if texts == job.evidence.texts else job.examine(texts)


def _proved(
    job: Job, evidence: Evidence, keep: Callable[[str], None]
) -> tuple[Evidence, list[str]]:
    if _is_refused(evidence):
        return evidence, []
    proofs, gained = prove_all(job, evidence, keep)
    if proofs == evidence.texts.proofs:
        return evidence, gained
    return job.examine(dataclasses.replace(evidence.texts, proofs=proofs)), gained


def _improve(job: Job, evidence: Evidence, derived: list[str], *done: str) -> None:
    """Save these files, and then each proof that is found for their model."""
    _save(job, evidence, derived, *done)
    if _agrees(evidence):
        evidence, gained = _proved(job, evidence, job.write_proofs)
        _save(job, evidence, derived, *gained)


def _proved_as_draft(job: Job, draft: Evidence) -> tuple[Evidence, list[str]]:
    """Its model cannot be saved before all its proofs are found, so those wait in the cache."""
    if (cache := job.cache) is None:
        return _proved(job, draft, lambda proofs: None)
    entry, key = f"draft of {job.folder.name}", digest(repr(draft.texts))
    if earlier := cache.get(entry, key):
        draft = job.examine(dataclasses.replace(draft.texts, proofs=earlier))
    return _proved(job, draft, lambda proofs: cache.put(entry, key, {}, proofs))


def _lost(before: Evidence, now: Evidence) -> list[str]:
    """The approved claims that were proved, and are not now."""
    return [
        name
        for name, claim in now.claims.items()
        if _is_proved(before.claims[name])
        and not _is_proved(claim)
        and not (claim.info.known_bug and is_settled(claim))
        and is_approved(before, before.claims[name])
    ]


def _replace_model(job: Job, evidence: Evidence, derived: list[str], *, is_ours: bool) -> None:
    before = job.evidence
    if not _agrees(evidence):
        problems = (
            each
            for each in decide(evidence).problems
            if each.status in ("error", "rejected", "drift", "unproved")
        )
        reason = next((each.message for each in problems), "it does not run")
        job.say(f"the translation was dropped: {reason}")
        return
    is_new = evidence.texts.model != before.texts.model
    translated = [f"translated it into {job.folder.file('model')}"] * is_new
    if is_ours and not _lost(before, evidence):
        _improve(job, evidence, derived, *translated)
        return
    evidence, gained = _proved_as_draft(job, evidence)
    lost = _lost(before, evidence)
    if not lost and (is_ours or _is_complete(evidence)):
        _save(job, evidence, derived, *translated, *gained)
        return
    job.draft = evidence
    if lost:
        job.say(f"kept the proved model: no proof of {', '.join(lost)} was found for the edit")
    if is_ours:
        job.objections = tuple(_about_draft(evidence, name) for name in lost)


def _about_draft(draft: Evidence, name: str) -> Problem:
    block = block_named(draft.texts.proofs or "", name)
    notes = (note for note in draft.loaded.notes if note.path == draft.folder.file("proofs"))
    goal = next((note.message[-1500:] for note in notes if block and block.spans(note.line)), "")
    return Problem(
        "unproved",
        f"claim {name} is proved of the pinned model, "
        f"but not of the edited function as translated:\n{goal}".rstrip(),
        f"Undo the edit, or let the agent try. To write the proof yourself, "
        f"delete {draft.folder.file('model')}, then run: pytest --reprove",
        name,
    )


def _save(job: Job, evidence: Evidence, derived: list[str], *done: str) -> None:
    """A statement that was derived for a claim that the pin has never seen is accepted."""
    pin = with_counterexamples(evidence)
    for name in derived:
        claim = evidence.claims.get(name)
        if claim and claim.statement and name not in pin.approvals:
            pin = with_approval(pin, claim)
    job.save(evidence, pin)
    for step in done:
        job.say(step)
