"""The pins that evidence leads to."""

import dataclasses
import json

from pytest_leanproof.gate.decide import decide
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.store.pin import Approval, Pin


def can_be_pinned(evidence: Evidence) -> bool:
    """Whether the gate would pass, but for the pin."""
    return evidence.has_model and all(
        problem.status == "unpinned" for problem in decide(evidence).problems
    )


def with_code(evidence: Evidence) -> Pin:
    """The pin that accepts this code and this model. It approves nothing."""
    keys = {each.key for each in evidence.unreached}
    return dataclasses.replace(
        with_counterexamples(evidence),
        model=evidence.loaded.model_meaning,
        code=evidence.code,
        dynamic=evidence.dynamic,
        boundaries=tuple(evidence.boundaries),
        witnesses={
            c.name: _text(c.witness) for c in evidence.claims.values() if c.witness is not None
        },
        unreached={key: what for key, what in evidence.pin.unreached.items() if key in keys},
    )


def with_counterexamples(evidence: Evidence) -> Pin:
    found = (claim.counterexample for claim in evidence.claims.values())
    cases = {
        _text(case)
        for each in found
        if each
        for case in (*each.cases, each.python_inputs)
        if case is not None
    }
    return dataclasses.replace(evidence.pin, inputs=tuple(sorted({*evidence.pin.inputs, *cases})))


def with_approval(pin: Pin, claim: ClaimEvidence) -> Pin:
    assert claim.statement
    approval = Approval(claim.statement.meaning, claim.python, claim.text, claim.statement.text)
    witness = {} if claim.witness is None else {claim.name: _text(claim.witness)}
    return dataclasses.replace(
        pin,
        approvals={**pin.approvals, claim.name: approval},
        witnesses={**pin.witnesses, **witness},
    )


def _text(case: object) -> str:
    return json.dumps(case, ensure_ascii=False)
