"""The checks that the policy names, and from them the job that a function's files need next."""

from collections.abc import Callable, Iterable

from pytest_leanproof.gate.decide import decide, is_approved
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.gate.verdict import Problem
from pytest_leanproof.reprove.agent.policy import Policy
from pytest_leanproof.reprove.automation.blocks import block_named
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.store.pin import Approval

CLIMBING = ("state", "model", "prove")
_FAULTS_OF_MODEL = ("differs", "panic", "stuck")


def problems_of_statements(evidence: Evidence) -> list[Problem]:
    spec = evidence.folder.file("spec")
    return [each for each in decide(evidence).problems if each.path == spec]


def problems_of_model(evidence: Evidence) -> list[Problem]:
    model = evidence.folder.file("model")
    return [
        each
        for each in decide(evidence).problems
        if each.path == model
        or each.status in ("error", "drift")
        or (each.status == "rejected" and not each.path and not each.claim)
    ]


def problems_of_proofs(evidence: Evidence) -> list[Problem]:
    falsified = claims_that_are(evidence, "falsified")
    return [
        each
        for each in decide(evidence).problems
        if each.status in ("rejected", "unproved")
        or (each.status == "counterexample" and each.claim not in falsified)
    ]


def claims_that_are(evidence: Evidence, *outcomes: str) -> set[str]:
    return {claim.name for claim in decide(evidence).claims if claim.outcome in outcomes}


def stated(evidence: Evidence) -> bool:
    return (
        evidence.signature_fits
        and all(claim.statement for claim in evidence.claims.values())
        and not problems_of_statements(evidence)
    )


def agrees(evidence: Evidence) -> bool:
    return evidence.has_model and not problems_of_model(evidence)


def settled(evidence: Evidence) -> bool:
    """Each claim is proved, or is refuted both in Lean and on the real code."""
    return not claims_that_are(evidence, "open") and not problems_of_proofs(evidence)


_CHECKS: dict[str, Callable[[Evidence], bool]] = {f.__name__: f for f in (stated, agrees, settled)}


def hold(checks: Iterable[str], evidence: Evidence) -> bool:
    return all(_CHECKS[name](evidence) for name in checks)


def next_job(evidence: Evidence, policy: Policy) -> str | None:
    if evidence.error:
        return "model"
    rules = ((job, policy.jobs[job]) for job in CLIMBING)
    return next(
        (job for job, r in rules if hold(r.before, evidence) and not hold(r.after, evidence)), None
    )


def proved_claims(evidence: Evidence) -> set[str]:
    """Those with a theorem about the model, whether or not the code still agrees with it."""
    return {
        name
        for name, claim in evidence.claims.items()
        if claim.statement and claim.statement.proof == "proved" and not claim.info.known_bug
    }


def fault_of_code(before: Evidence, now: Evidence) -> str | None:
    """What only a change to the Python can mend. `before` is about the user's own files."""
    breaks = {name for name, claim in now.claims.items() if claim.counterexample}
    if broken := breaks & proved_claims(before):
        return f"the code now breaks {', '.join(sorted(broken))}, which was proved"
    faults = (each for each in now.findings if each.kind not in _FAULTS_OF_MODEL)
    return next((f"{f.call} {f.happened}, which no model can mirror" for f in faults), None)


def obstacle(evidence: Evidence) -> str | None:
    """Why no change to the function's Lean files could help, if that is so."""
    own = set(map(evidence.folder.file, ("spec", "model", "proofs")))
    if fault := fault_of_code(evidence, evidence):
        return fault
    if shared := next((note.path for note in evidence.loaded.notes if note.path not in own), None):
        return f"{shared} has a problem, and other functions may use that file"
    for name, claim in evidence.claims.items():
        if claim.info.is_bounded and claim.statement and claim.obstacle:
            return f"the bounded claim {name} cannot be evaluated"
    if outgrown := [name for name, c in evidence.claims.items() if _is_outgrown(evidence, c)]:
        return f"a new Sig changes the approved statement of {', '.join(outgrown)}: restate it"
    return None


def standing_approval(evidence: Evidence, claim: ClaimEvidence) -> Approval | None:
    """The claim's approval, unless its Python has changed since."""
    approval = evidence.pin.approvals.get(claim.name)
    return approval if approval and approval.python == claim.python else None


def _is_outgrown(evidence: Evidence, claim: ClaimEvidence) -> bool:
    """Whether no statement that fits the function could be the approved one."""
    if (approval := standing_approval(evidence, claim)) is None:
        return False
    if claim.statement:
        return not evidence.signature_fits
    then, now = (block_named(t or "", "Sig") for t in (approval.statement, evidence.texts.spec))
    return bool(then and now and not now.text.strip().endswith(then.text.strip()))


def is_unfinished(job: Job, policy: Policy) -> bool:
    """Whether the files on disk leave anything for an agent to do."""
    return bool(job.objections or next_job(job.evidence, policy))


def changed_statements(evidence: Evidence) -> list[str]:
    """Those whose Lean has changed since approval, although their Python has not."""
    return [
        name
        for name, claim in evidence.claims.items()
        if claim.statement and standing_approval(evidence, claim)
        if not is_approved(evidence, claim)
    ]
