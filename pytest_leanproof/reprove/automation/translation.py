"""All that the translator makes of one function, as plain data. Runs beside the real code."""

import dataclasses
from dataclasses import dataclass
from typing import Any, cast

from pytest_leanproof.differential.draw import Constants
from pytest_leanproof.differential.worker.constants import constants_of
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.reprove.automation.invariants import Invariant, guess_invariants
from pytest_leanproof.reprove.automation.partners import modelled
from pytest_leanproof.reprove.automation.stateful.guesses import of_object
from pytest_leanproof.reprove.automation.truth import Row, sample_rows
from pytest_leanproof.reprove.skeleton import declaration_blocks
from pytest_leanproof.reprove.translate.claims import translate_claim
from pytest_leanproof.reprove.translate.model import Model, translate_function
from pytest_leanproof.reprove.translate.partners import calling_models
from pytest_leanproof.reprove.translate.refusal import Declined, Refusal
from pytest_leanproof.reprove.translate.sources import body_of, find_source
from pytest_leanproof.reprove.translate.stateful.machine import translate_class
from pytest_leanproof.reprove.translate.stateful.statements import translate_rule
from pytest_leanproof.source.canonical import is_filler


@dataclass(frozen=True)
class TranslatedModel:
    blocks: list[str]
    changed: tuple[str, ...]
    # The functions whose models it calls.
    partners: tuple[str, ...] = ()
    # The blocks of a model to try if this one differs from the code.
    fallback: list[str] | None = None


@dataclass(frozen=True)
class TranslatedClaim:
    body: str
    rows: list[Row]


def _constants(session: Session) -> Constants:
    target = session.target
    functions = [
        target.definition,
        *(f for c in target.claims.values() for f in (c.check, c.assuming)),
        *(
            f
            for c in target.claims.values()
            if c.rule
            for f in (c.rule.given.check, c.rule.given.assuming)
        ),
    ]
    constants = Constants()
    constants.add(
        constants_of([each.__code__ for each in functions if each and hasattr(each, "__code__")])
    )
    return constants


def _refusal(declined: Declined) -> Refusal:
    assert declined.refusal
    return declined.refusal


def _declined(function: Any, construct: str) -> Refusal:
    return Refusal(construct, function.__code__.co_filename, function.__code__.co_firstlineno)


def model_of(session: Session) -> TranslatedModel | Refusal:
    """What a function calls is translated too. Failing that, the callee's own model may serve."""
    target = session.target
    if target.is_command and all(
        map(is_filler, body_of(find_source(cast(Any, target.definition))[1]))
    ):
        return _declined(
            target.definition, "a command with no Python version in the body of its stub"
        )
    found = _model_of(session)
    if isinstance(found, Refusal):
        claimed = {id(each.target): each.target for each in session.setting.recorder.every()}
        with calling_models(list(modelled(session, claimed.values()))) as called:
            if isinstance(model := _model_of(session), TranslatedModel):
                return dataclasses.replace(model, partners=tuple(called))
    return found


def _model_of(session: Session) -> TranslatedModel | Refusal:
    subject = session.target.to_translate
    try:
        if isinstance(subject, Driver):
            model, *others = (each.model for each in translate_class(subject))
        else:
            model, others = translate_function(subject, session.target.signature), []
    except Declined as declined:
        return _refusal(declined)
    fallback = next(map(model_blocks, others), None)
    return TranslatedModel(model_blocks(model), model.changed, fallback=fallback)


def model_blocks(model: Model) -> list[str]:
    return [*declaration_blocks(model.types), *(each.text for each in model.helpers), model.text]


def statement_of(session: Session, name: str) -> TranslatedClaim | Refusal:
    claim = session.target.claims[name]
    partners = list(modelled(session, claim.using))
    if len(partners) < len(claim.using):
        return _declined(claim.check, "a function in using= that has no pinned model")
    try:
        with calling_models(partners):
            signature = session.target.signature
            body = translate_rule(claim) if claim.rule else translate_claim(claim, signature)
    except Declined as declined:
        return _refusal(declined)
    return TranslatedClaim(body, sample_rows(session.caller, claim, _constants(session)))


def invariants_of(session: Session, name: str, model: str) -> list[Invariant]:
    """For the loops of the translated model, in the order in which their translation ends."""
    target = session.target
    if (claim := target.claims[name]).rule:
        others = target.claims.values()
        return of_object(session.caller, claim, others, _constants(session), model)
    try:
        loops = translate_function(target.to_translate, target.signature).loops
    except Declined:
        return []
    return guess_invariants(session.caller, claim, loops, _constants(session))
