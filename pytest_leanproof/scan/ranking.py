"""Ranks a project's functions. Only those that may come out on top are looked at closely."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.scan import reasons
from pytest_leanproof.scan.claims import guards, shape_worth
from pytest_leanproof.scan.facts import Known
from pytest_leanproof.scan.promises import promise_worth
from pytest_leanproof.scan.shapes import result_of
from pytest_leanproof.scan.sources import Candidate, QuickIndex, Sources, project_around
from pytest_leanproof.scan.stand_ins import StandIns
from pytest_leanproof.scan.suggesting import Suggestion, suggest

_FOR_TRANSLATION = {"yes": 3.0, "unknown": 0.0, "no": 0.0}
_FOR_CALLERS = 1.0
# About the best score of a method of an ordinary class, which seldom translates.
_MOST_FOR_A_METHOD = 4.0


@dataclass(frozen=True)
class Scan:
    suggestions: list[Suggestion]
    sources: Sources
    functions: int
    # Those that already have a claim.
    claimed: int


@dataclass(frozen=True)
class _Glance:
    candidate: Candidate
    reasons: list[str]
    result: Known
    # Its score but for claims, translation and callers; and about the most that it can get.
    merit: float
    hope: float


def scan(path: Path, top: int | None, progress: Callable[[str], None] = lambda _: None) -> Scan:
    sources = Sources(index := QuickIndex(project_around(path)), path)
    claimed, stand_ins, best = sources.claimed(), StandIns(index), list[Suggestion]()

    def bar() -> float:
        return best[top - 1].score if top and len(best) >= top else -math.inf

    for on_objects in (False, True):
        if on_objects and bar() >= _MOST_FOR_A_METHOD:
            break
        glances = []
        for candidate in sources.candidates(on_objects=on_objects):
            progress(f"Reading {candidate.module.name}")
            if candidate.node not in claimed and (glance := _glance(candidate)):
                glances.append(glance)
        for glance in sorted(glances, key=lambda each: -each.hope):
            if glance.hope <= bar():
                break
            progress(f"Looking at {glance.candidate.name}")
            found = _scored(suggest(stand_ins, sources, glance.candidate, glance.result), glance)
            if (
                found.score + _FOR_CALLERS > bar()
                and (found := _with_callers(found, sources)).reasons
            ):
                best = sorted([*best, found], key=lambda each: -each.score)[:top]
    return Scan(best, sources, sources.count_functions(), len(claimed))


def _glance(candidate: Candidate) -> _Glance | None:
    if "return" not in candidate.code and "yield" not in candidate.code:
        return None
    if not (candidate.parameters or candidate.takes_self):
        return None
    found = reasons.reasons_in_code(candidate)
    if (candidate.takes_self and not found) or reasons.has_effects(candidate):
        return None
    found += reasons.other_reasons(candidate)
    result = result_of(candidate)
    merit = 0.6 * min(len(found), 3) - 0.3 * candidate.node.name.startswith("_")
    merit -= 1.0 * candidate.takes_self + 4 * reasons.may_never_end(candidate)
    # Less is proved unaided of long code, and of `while` loops.
    merit -= candidate.code.count("\n") / 25 + 1.0 * ("while " in candidate.code)
    claims = max(shape_worth(result), promise_worth(candidate), 1.4 * any(guards(candidate)))
    hope = merit + claims + _FOR_TRANSLATION["yes"] * (not candidate.needs_object) + 0.5
    return _Glance(candidate, found, result, merit, hope)


def _scored(found: Suggestion, glance: _Glance) -> Suggestion:
    score = glance.merit + max((each.worth for each in found.claims), default=0)
    score += _FOR_TRANSLATION[found.estimate.answer] - 2 * (found.subject is None)
    score -= 0.8 * bool(found.estimate.ruled_out)  # a person would have to accept that code
    why = [each.reason for each in found.claims if each.worth]
    return dataclasses.replace(
        found, score=score, reasons=tuple(dict.fromkeys(why + glance.reasons))
    )


def _with_callers(found: Suggestion, sources: Sources) -> Suggestion:
    callers = len(sources.call_sites(found.candidate, in_product=True))
    return dataclasses.replace(
        found,
        callers=callers,
        score=round(found.score + min(_FOR_CALLERS, math.log2(1 + callers) / 4), 2),
        reasons=found.reasons + (f"{callers} callers",) * (callers >= reasons.MANY_CALLERS),
    )
