"""All that a scan says of one function."""

import ast
import dataclasses
import re
from collections import abc
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_origin

from pytest_leanproof.differential.types import PyType
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.refusal import Declined, Refusal
from pytest_leanproof.scan.annotations import annotation_of, concrete, supported
from pytest_leanproof.scan.calling import Calling, Input
from pytest_leanproof.scan.claims import Claim, guard_claims, shape_claims
from pytest_leanproof.scan.estimate import Estimate, estimate
from pytest_leanproof.scan.facts import Known
from pytest_leanproof.scan.guessing import Guesser, NoCalling
from pytest_leanproof.scan.pasting import Paste, Subject
from pytest_leanproof.scan.promises import IN_A_DOCSTRING, first_sentence, promised_claims
from pytest_leanproof.scan.sources import Candidate, Sources
from pytest_leanproof.scan.stand_ins import StandIns, Unknown

_MOST_CLAIMS = 3
_TEXT_RESULT = re.compile(r"return (?:f?['\"]|.*\.(?:join|lower|upper|strip|replace|sub|format)\()")
_TRUTH_RESULT = re.compile(
    r"return (?:True|False|not |bool\(|any\(|all\(|.* is (?:not )?None$)", re.M
)


@dataclass(frozen=True)
class Suggestion:
    candidate: Candidate
    estimate: Estimate
    claims: tuple[Claim, ...] = ()
    # Without one there is nothing to paste, and `estimate` says why.
    subject: Subject | None = None
    needs_adapter: bool = True
    reasons: tuple[str, ...] = ()
    callers: int = 0
    score: float = 0
    # What the agent proposes.
    proposed: tuple[Claim, ...] = ()

    def paste(self, claims: abc.Sequence[Claim]) -> Paste | None:
        if self.subject is None or not claims:
            return None
        return (self.subject.adapter if self.needs_adapter else self.subject.decorators)(claims)


def suggest(
    stand_ins: StandIns, sources: Sources, candidate: Candidate, result: Known
) -> Suggestion:
    guesser = Guesser(stand_ins, sources, candidate)
    try:
        calling, found = _best_calling(guesser)
    except NoCalling as obstacle:
        return _without_paste(candidate, f"an adapter for it: {obstacle}")
    declared, is_own = guesser.declared_result()
    is_own = is_own and _is_called_as_it_is(candidate, calling)
    annotation, is_lazy = _result(candidate, found, declared, is_own=is_own)
    if (returns := supported(annotation)) is None:
        if found.refusal:
            return Suggestion(candidate, found)
        return _without_paste(candidate, "its result, whose type Lean cannot hold")
    raises = found.raises if found.answer == "yes" else _raised(stand_ins, candidate)
    # A decorator can name only what is defined above it.
    is_own = is_own and all(_is_defined_before(each, candidate) for each in raises)
    if not is_own and get_origin(annotation) in (abc.Iterator, abc.Generator, abc.Iterable):
        returns, is_lazy = supported(concrete(annotation)) or returns, True
    given = {name: kinds.kind_of_type(each) for name, each in calling.types.items()}
    if "result" in given:
        return Suggestion(candidate, found)
    claims = _claims(candidate, result, given, kinds.kind_of_type(returns), is_lazy=is_lazy)
    if found.answer == "yes" and (partner := next((c.partner for c in claims if c.partner), None)):
        undone = _estimate_inverse(stand_ins, candidate, partner, returns)
        if undone.answer != "yes" and claims[1:]:
            claims = tuple(each for each in claims if not each.partner)
        elif undone.answer != "yes":
            found = undone
    subject = Subject(candidate, calling, returns, raises, is_lazy)
    return Suggestion(
        candidate, found, claims or _last_resort(candidate, found), subject, not is_own
    )


def _estimate_inverse(
    stand_ins: StandIns, candidate: Candidate, name: str, given: PyType
) -> Estimate:
    node = candidate.module.units[name].nodes[-1]
    assert isinstance(node, ast.FunctionDef)
    inverse = Candidate(candidate.module, node, None, "")
    return estimate(stand_ins, inverse, Calling((Input("result", "", given),)))


def _without_paste(candidate: Candidate, what: str) -> Suggestion:
    refusal = Refusal(what, str(candidate.module.path), candidate.node.lineno)
    return Suggestion(candidate, Estimate("unknown", refusal))


def _best_calling(guesser: Guesser) -> tuple[Calling, Estimate]:
    """The first that the translator takes without a sign of a wrong type, or else the first."""
    tried = []
    for calling in guesser.callings():
        found = estimate(guesser.stand_ins, guesser.candidate, calling)
        is_guessed = any(each.source for each in calling.inputs)
        if found.answer == "yes" and not (found.is_mistyped and is_guessed):
            return calling, found
        tried.append((calling, found))
        refused = found.refusal.construct if found.refusal else ""
        if len(tried) > 1 and (found.answer == "unknown" or re.search("regular|outside", refused)):
            break  # other types would not help
    if tried[0][1].answer == "yes":
        raise NoCalling("no guess at its types fits the code")
    return tried[0]


def _is_called_as_it_is(candidate: Candidate, calling: Calling) -> bool:
    if candidate.takes_self or candidate.node.args.kwarg or calling.left_out:
        return False
    return not any(each.source for each in calling.inputs) and all(
        each.passing != "*" for each in calling.inputs
    )


def _result(
    candidate: Candidate, found: Estimate, declared: Any, *, is_own: bool
) -> tuple[Any, bool]:
    """The type of the result, and whether an adapter has to read it into a list."""
    if is_own:
        return declared, False
    if found.result is not None and found.result != kinds.NEVER:
        with suppress(Declined, TypeError):
            return annotation_of(found.result), False
    is_lazy = "yield" in candidate.code or "Iter" in ast.unparse(
        candidate.node.returns or ast.Pass()
    )
    if declared is not Unknown:
        return declared, is_lazy or get_origin(declared) is list
    for pattern, annotation in ((_TRUTH_RESULT, bool), (_TEXT_RESULT, str)):
        if pattern.search(candidate.code):
            return annotation, False
    return Unknown, False


def _raised(stand_ins: StandIns, candidate: Candidate) -> tuple[type[BaseException], ...]:
    found = {}
    for node in ast.walk(candidate.node) if "raise" in candidate.code else ():
        if isinstance(node, ast.Raise) and node.exc:
            with suppress(Unknown):
                cls = stand_ins.value(candidate.module, getattr(node.exc, "func", node.exc))
                if isinstance(cls, type) and issubclass(cls, BaseException):
                    found[cls.__name__] = cls
    return tuple(found[name] for name in sorted(found))


def _is_defined_before(cls: type, candidate: Candidate) -> bool:
    if cls.__module__ != candidate.module.name:
        return True
    return candidate.module.units[cls.__name__].nodes[0].lineno < candidate.node.lineno


def _claims(
    candidate: Candidate,
    result: Known,
    given: dict[str, kinds.Kind],
    returns: kinds.Kind,
    *,
    is_lazy: bool,
) -> tuple[Claim, ...]:
    read = (
        dataclasses.replace(returns, cls=abc.Iterator)
        if is_lazy or "yield" in candidate.code
        else returns
    )
    found = [
        *shape_claims(result, given, returns),
        *promised_claims(candidate, given, returns),
        *guard_claims(candidate, given, read),
    ]
    best: dict[str, Claim] = {}
    for claim in sorted(found, key=lambda each: -each.worth):
        best.setdefault(claim.name, claim)
    return tuple(best.values())[:_MOST_CLAIMS]


def _last_resort(candidate: Candidate, found: Estimate) -> tuple[Claim, ...]:
    if found.answer != "yes" and (sentence := first_sentence(candidate)):
        return (Claim("as_documented", sentence, IN_A_DOCSTRING, 0, in_words=True),)
    return (Claim("raises_nothing_else" if found.raises else "never_raises", "True", "", 0),)
