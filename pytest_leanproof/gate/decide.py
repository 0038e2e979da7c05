"""The one place that decides. It reads the evidence, and runs nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pytest_leanproof.gate import problems
from pytest_leanproof.gate.details import details_of
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.gate.verdict import STATUSES, ClaimReport, Problem, Verdict


def decide(evidence: Evidence, objections: Iterable[Problem] = ()) -> Verdict:
    """`objections` come from `--reprove`. They can only fail a function."""
    found = sorted(
        [*_problems(evidence), *objections], key=lambda problem: STATUSES.index(problem.status)
    )
    # It only needs saying what to do about a missing pin once nothing else is wrong.
    found[1:] = [replace(p, remedy="") if p.status == "unpinned" else p for p in found[1:]]
    return Verdict(
        evidence.declaration.name,
        found[0].status if found else _passing_status(evidence),
        tuple(found),
        tuple(
            _report(evidence, declared.name, declared.text())
            for declared in evidence.declaration.claims
        ),
        evidence.cases if evidence.has_model else 0,
        evidence.too_costly,
        tuple(problems.notes(evidence)),
        evidence.lean,
        tuple(changes(evidence)) if evidence.pin.model and not evidence.error else (),
        details=details_of(evidence),
    )


def changes(evidence: Evidence) -> list[str]:
    return evidence.changed_code() + ["the model"] * (
        evidence.loaded.model_meaning != evidence.pin.model
    )


def is_approved(evidence: Evidence, claim: ClaimEvidence) -> bool:
    approval = evidence.pin.approvals.get(claim.name)
    if approval is None or claim.statement is None:
        return False
    return (approval.meaning, approval.python) == (claim.statement.meaning, claim.python)


def _passing_status(evidence: Evidence) -> str:
    if any(claim.info.known_bug for claim in evidence.claims.values()):
        return "known_bug"
    return "revalidated" if changes(evidence) else "verified"


def _problems(evidence: Evidence) -> Iterator[Problem]:
    loaded, declared = evidence.loaded, {claim.name for claim in evidence.declaration.claims}
    yield from (problems.lean_note(evidence, note) for note in loaded.notes)
    if evidence.declaration.node:
        yield from (
            problems.claim_is_gone(evidence, n) for n in evidence.pin.approvals if n not in declared
        )
    if evidence.error is not None:
        yield problems.error(evidence.error)
        return
    if evidence.declaration.node is None:
        yield problems.function_is_gone(evidence)
        return
    yield from (problems.finding(evidence, finding) for finding in evidence.findings)
    yield from map(problems.kernel_dispute, evidence.kernel_disputes)
    yield from _model_problems(evidence)
    for claim in evidence.claims.values():
        yield from _claim_problems(evidence, claim)
    yield from (problems.unreached(evidence, each) for each in evidence.unaccepted())
    if not evidence.stopped and not _has_enough_cases(evidence):
        yield problems.too_few_cases(evidence)


def _has_enough_cases(evidence: Evidence) -> bool:
    if evidence.exhausted:
        return evidence.cases >= (10 if evidence.too_costly else 1)
    return evidence.cases >= evidence.settings.fewest_cases


def _model_problems(evidence: Evidence) -> Iterator[Problem]:
    """Without a model that runs, there is always a problem here."""
    texts, loaded = evidence.texts, evidence.loaded
    if texts.spec is None or texts.model is None or not evidence.pin.model:
        yield problems.unpinned(evidence)
    if texts.spec is None:
        return
    if loaded.signature and not evidence.signature_fits:
        yield problems.signature_differs(evidence)
    elif _is_refused(evidence) or any(
        note.path == evidence.folder.file("model") for note in loaded.notes
    ):
        return  # these notes already fail the function, and say more
    elif loaded.signature_error is not None:
        yield problems.unusable(evidence, "spec", loaded.signature_error)
    elif texts.model is not None and loaded.model_error is not None:
        yield problems.unusable(evidence, "model", loaded.model_error)


def _is_refused(evidence: Evidence) -> bool:
    return any(note.status == "rejected" for note in evidence.loaded.notes)


def _claim_problems(evidence: Evidence, claim: ClaimEvidence) -> Iterator[Problem]:
    statement = claim.statement
    if claim.counterexample and not (
        claim.info.known_bug and _outcome(evidence, claim) == "falsified"
    ):
        yield problems.counterexample(evidence, claim)
    if statement is None:
        if evidence.texts.spec is not None and not _is_refused(evidence):
            yield problems.no_statement(evidence, claim)
        return
    if not is_approved(evidence, claim):
        yield problems.unapproved(evidence, claim)
    yield from (problems.partner_is_unpinned(claim, each) for each in claim.unpinned_partners)
    for prefix, standing in (
        ("", statement.proof),
        ("bug_", statement.bug),
        ("witness_", statement.witness),
    ):
        if standing == "other" and evidence.has_model:
            yield problems.says_something_else(evidence, claim, prefix)
    if not evidence.has_model:
        return
    searched = not (evidence.stopped or claim.counterexample)
    has_witness = claim.witness is not None or (statement.witness == "proved" and not claim.bounded)
    if searched and not has_witness:
        yield problems.no_witness(evidence, claim)
    if claim.info.known_bug:
        if searched:
            yield problems.bug_is_gone(claim)
    elif claim.info.is_bounded:
        if searched and _outcome(evidence, claim) == "open":
            yield problems.not_proved(evidence, claim)
    elif statement.proof != "proved" and _outcome(evidence, claim) != "falsified":
        # Lean's own errors already fail the function, and say more.
        explained = evidence.loaded.notes and statement.proof == "unfinished"
        if not (explained or _is_refused(evidence) or statement.proof == "other"):
            yield problems.not_proved(evidence, claim)


def _outcome(evidence: Evidence, claim: ClaimEvidence) -> str:
    statement = claim.statement
    if statement is None or not evidence.has_model or evidence.kernel_disputes:
        return "open"
    if claim.unpinned_partners:
        return "open"
    if claim.counterexample:
        return "falsified" if statement.bug == "proved" else "open"
    if claim.info.is_bounded:
        return "bounded" if claim.bounded and claim.bounded[0] == claim.bounded[1] else "open"
    return "proved" if statement.proof == "proved" else "open"


def _report(evidence: Evidence, name: str, text: str) -> ClaimReport:
    claim = evidence.claims.get(name)
    if claim is None:
        return ClaimReport(name, "open", text)
    outcome = _outcome(evidence, claim)
    return ClaimReport(
        name,
        outcome,
        text,
        claim.witness_text,
        None if claim.met is None else round(claim.met, 4),
        claim.statement.axioms if claim.statement and outcome == "proved" else (),
        claim.info.known_bug,
        claim.bounded and claim.bounded[0],
        claim.info.unchecked,
    )
