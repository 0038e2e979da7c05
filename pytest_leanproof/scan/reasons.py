"""Why a function is worth proving, as far as a glance at its text can tell."""

import re

from pytest_leanproof.scan.promises import IN_A_DOCSTRING, inverse_of, normalizes, prose
from pytest_leanproof.scan.sources import Candidate

_EFFECTS = re.compile(
    r"\b(?:open|print|input|exec|eval|getattr|setattr|__import__|now|today|choice|shuffle|sample"
    r"|randrange|randint|uniform|random|uuid4|sleep)\("
    r"|\b(?:os(?!\.path\.(?:join|split|base|dirname|norm))|sys|subprocess|socket|shutil|time|random"
    r"|secrets|requests|settings|threading|platform|sysconfig|cursor|connection|request)\."
    r"|\bglobal |\bawait "
)
_ENDLESS = re.compile(r"while (?:True|1):|\b(?:count|cycle)\(|repeat\(\w*\)")
_IN_CODE = {
    "a cap": re.compile(
        r"\b(?:min|max)\([^()]*[,(]|\[ ?: ?[a-z_]|[<>]=? ?\w*(?:max|MAX|limit|LIMIT)"
    ),
    "an ordering": re.compile(r"\bsorted\(|\.sort\(|\bbisect|\bheap(?:q\.|push|pop)"),
    "arithmetic with edge cases": re.compile(r" // |\bdivmod\(| << | >> |[\w)] % [\d]"),
}
_CONVERTS = re.compile(
    r"(?:^|_)(?:to|from|encode|decode|parse|format|(?:un)?(?:escape|quote|pack))(?:_|$)|[a-z]2[a-z]"
)
_PROMISES = re.compile(
    r"\b(?:never|always|guarantee\w*|at most|at least|no more than|idempotent|preserv\w+|inverse)\b"
)
_TESTS = re.compile(r"^\s*(?:el)?if .*(?:[<>]|==| in )", re.MULTILINE)
MANY_CALLERS = 3


def has_effects(candidate: Candidate) -> bool:
    return bool(_EFFECTS.search(candidate.code))


def may_never_end(candidate: Candidate) -> bool:
    return "yield" in candidate.code and bool(_ENDLESS.search(candidate.code))


def reasons_in_code(candidate: Candidate) -> list[str]:
    return [reason for reason, pattern in _IN_CODE.items() if pattern.search(candidate.code)]


def other_reasons(candidate: Candidate) -> list[str]:
    found = {
        "a rule": len(_TESTS.findall(candidate.code)) > 1,
        "a change of representation": _CONVERTS.search(candidate.node.name)
        or inverse_of(candidate),
        "a normal form": normalizes(candidate),
        IN_A_DOCSTRING: _PROMISES.search(prose(candidate)),
    }
    return [reason for reason, holds in found.items() if holds]
