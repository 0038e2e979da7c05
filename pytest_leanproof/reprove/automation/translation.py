"""All that the translator makes of one function, as plain data. Runs beside the real code."""

from dataclasses import dataclass

from pytest_leanproof.differential.draw import Constants
from pytest_leanproof.differential.worker.constants import constants_of
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.reprove.automation.invariants import Invariant, guess_invariants
from pytest_leanproof.reprove.automation.truth import Row, sample_rows
from pytest_leanproof.reprove.skeleton import declaration_blocks
from pytest_leanproof.reprove.translate.claims import translate_claim
from pytest_leanproof.reprove.translate.model import translate_function
from pytest_leanproof.reprove.translate.refusal import Declined, Refusal


@dataclass(frozen=True)
class TranslatedModel:
    blocks: list[str]
    changed: tuple[str, ...]


@dataclass(frozen=True)
class TranslatedClaim:
    body: str
    rows: list[Row]


def _constants(session: Session) -> Constants:
    target = session.target
    functions = [
        target.definition,
        *(f for c in target.claims.values() for f in (c.check, c.assuming)),
    ]
    constants = Constants()
    constants.add(
        constants_of([each.__code__ for each in functions if each and hasattr(each, "__code__")])
    )
    return constants


def _refusal(declined: Declined) -> Refusal:
    assert declined.refusal
    return declined.refusal


def model_of(session: Session) -> TranslatedModel | Refusal:
    try:
        model = translate_function(session.target.function, session.target.signature)
    except Declined as declined:
        return _refusal(declined)
    blocks = [*declaration_blocks(model.types), *(each.text for each in model.helpers), model.text]
    return TranslatedModel(blocks, model.changed)


def statement_of(session: Session, name: str) -> TranslatedClaim | Refusal:
    claim = session.target.claims[name]
    try:
        body = translate_claim(claim, session.target.signature)
    except Declined as declined:
        return _refusal(declined)
    return TranslatedClaim(body, sample_rows(session.caller, claim, _constants(session)))


def invariants_of(session: Session, name: str) -> list[Invariant]:
    """For the loops of the translated model, in the order in which their translation ends."""
    target = session.target
    try:
        loops = translate_function(target.function, target.signature).loops
    except Declined:
        return []
    return guess_invariants(session.caller, target.claims[name], loops, _constants(session))
