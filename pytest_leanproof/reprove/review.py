"""What `leanproof approve` puts to a person, and what it records."""

import dataclasses
import difflib
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof.gate.decide import is_approved
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.reprove.pinning import with_approval
from pytest_leanproof.store.pin import Pin


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    accept: Callable[[Pin], Pin]


def questions(evidence: Evidence) -> list[Question]:
    waiting = [c for c in evidence.claims.values() if c.statement and not is_approved(evidence, c)]
    asked = [_about_claim(evidence, claim) for claim in waiting]
    return asked if not evidence.unaccepted() else [*asked, _about_unreached(evidence)]


def _about_claim(evidence: Evidence, claim: ClaimEvidence) -> Question:
    statement, approval = claim.statement, evidence.pin.approvals.get(claim.name)
    assert statement
    assert evidence.signature
    sections = {
        "In Python": _changes(approval.claim if approval else None, claim.text),
        "On inputs": evidence.signature.domain() or "none",
        "In Lean": _changes(approval.statement if approval else None, statement.text),
    }
    if approval and approval.meaning != statement.meaning and approval.statement == statement.text:
        sections["The text is the same, but now means"] = statement.elaborated
    if approval and approval.python != claim.python and approval.claim == claim.text:
        sections["Changed"] = "the input types, or a helper or constant that the claim uses"
    if claim.bounded:
        sections["Not a proof"] = f"It is checked on {claim.bounded[0]:,} cases, and on no others."
    if claim.witness_text is not None:
        sections["Its assumptions hold for"] = claim.witness_text or "(it has no inputs)"
    elif evidence.has_model and statement.witness != "proved":
        sections["Warning"] = (
            "No input was found that meets its assumptions. The gate will reject it as vacuous."
        )
    if claim.can_be_broken is False:
        sections["Too weak?"] = (
            "No wrong result that was tried breaks this claim, so it may say nothing about the "
            "result."
        )
    if claim.counterexample:
        sections["The code breaks it"] = "\n".join(claim.counterexample.lines)
    text = "\n".join(
        f"{title}:\n{textwrap.indent(body, '    ')}" for title, body in sections.items()
    )
    title = f"{evidence.declaration.name}: {'changed' if approval else 'new'} claim {claim.name}"
    return Question(title, text, lambda pin: with_approval(pin, claim))


def _changes(old: str | None, new: str) -> str:
    if old is None or old == new:
        return new
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=10_000, lineterm=""))
    return "\n".join(lines[3:])


def _about_unreached(evidence: Evidence) -> Question:
    places = evidence.unaccepted()
    accepted = {each.key: f"`{each.source}` {each.what}" for each in places}
    lines = (
        f"    {evidence.folder.shown(each.path)}:{each.line}: {accepted[each.key]}"
        for each in places
    )
    return Question(
        f"{evidence.declaration.name}: code that no input reached",
        "Nothing ties this code to the model. Accept it only if no input can get there:\n"
        + "\n".join(lines),
        lambda pin: dataclasses.replace(pin, unreached={**pin.unreached, **accepted}),
    )
