"""Claims that a function's docstring, its name or its neighbours suggest."""

import ast
import re
from collections.abc import Iterator

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.scan.claims import Claim, Kinds
from pytest_leanproof.scan.sources import Candidate, defaults_of, given_parameters

IN_A_DOCSTRING = "a promise in its docstring"
_TERM = r"[*`]*(-?\d+|[a-z_]\w*)[*`]*"
_NORMALIZES = re.compile(r"normali[sz]e|canonical|sanitize|^_?(clean|trim|slugify|dedupe?)(_|$)")
_MAY_PROMISE = re.compile(
    r"at most|than|never|between|range|clamp|negative|first|last|sorted|order|duplic|uniq|distinct",
    re.IGNORECASE,
)
_INVERSES = (
    *(("encode", "decode"), ("escape", "unescape"), ("quote", "unquote"), ("pack", "unpack")),
    *(("serialize", "deserialize"), ("compress", "decompress"), ("dumps", "loads")),
    *(("format", "parse"), ("to", "from")),
)


def prose(candidate: Candidate) -> str:
    """The docstring's first paragraphs, on one line."""
    text = re.split(
        r">>>|\n\s*(?:Args|Arguments|Parameters|Examples?|:param)\b", candidate.docstring
    )
    return " ".join(text[0].split())


def first_sentence(candidate: Candidate) -> str:
    return re.split(r"(?<=[.:]) ", prose(candidate))[0].rstrip(".:")


def inverse_of(candidate: Candidate) -> str | None:
    """The function of the same module that, by its name, undoes this one."""
    if candidate.owner:
        return None
    name = candidate.node.name
    words = name.split("_")
    names = ["_".join(back if w == forth else w for w in words) for forth, back in _INVERSES]
    if len(sides := name.split(joint := "_to_" if "_to_" in name else "2")) == 2:
        names.append(joint.join(sides[::-1]))
    for other in names:
        unit = candidate.module.units.get(other) if other != name else None
        node = unit.nodes[-1] if unit and unit.nodes else None
        if isinstance(node, ast.FunctionDef):
            parameters = given_parameters(node)
            if parameters and len(parameters) - len(defaults_of(node)) <= 1:
                return other
    return None


def normalizes(candidate: Candidate) -> bool:
    return bool(_NORMALIZES.search(candidate.node.name)) or "idempotent" in candidate.docstring


def promise_worth(candidate: Candidate) -> float:
    """About what `promised_claims` will be worth, before any type is known."""
    is_named = normalizes(candidate) or inverse_of(candidate)
    return 2.3 if is_named or _MAY_PROMISE.search(candidate.docstring) else 0.0


def promised_claims(candidate: Candidate, given: Kinds, returns: kinds.Kind) -> Iterator[Claim]:
    first = next(iter(given), None)
    if first and len(given) == 1 and not candidate.owner and (inverse := inverse_of(candidate)):
        natural = (f"{first} >= 0",) * (given[first] == kinds.INT)
        condition = f"{inverse}(result) == {first}"
        if kinds.has_plain_equality(given[first]):
            yield Claim(
                "round_trip", condition, "a change of representation", 2, natural, partner=inverse
            )
    if first and normalizes(candidate) and given[first] == returns and not candidate.owner:
        yield Claim("idempotent", "f", "a normal form", 2.1)
    yield from _documented(prose(candidate), given, returns)


def _documented(text: str, given: Kinds, returns: kinds.Kind) -> Iterator[Claim]:
    def numbers(pattern: str) -> tuple[str, ...]:
        for found in re.finditer(pattern.replace("#", _TERM), text, re.IGNORECASE):
            terms = tuple(filter(None, found.groups()))
            if all(re.fullmatch(r"-?(0|[1-9]\d*)", t) or given.get(t) == kinds.INT for t in terms):
                return terms or ("",)
        return ()

    def claim(name: str, condition: str, *assuming: str) -> Claim:
        needed = tuple(each for each in assuming if re.search("[a-z]", each))
        return Claim(name, condition, IN_A_DOCSTRING, 2.3, needed)

    at_most = r"(?:at most|no more than|never more than|no longer than|never exceeds?) #"
    if returns == kinds.INT:
        if ends := numbers(r"(?:between|in the range|clamped to) # (?:and|to) #"):
            yield claim("in_range", f"{ends[0]} <= result <= {ends[1]}", " <= ".join(ends))
        elif most := numbers(at_most):
            yield claim("capped", f"result <= {most[0]}")
        if numbers(r"never (?:be )?negative|returns? (?:an? |the )?non-?negative|never below zero"):
            yield claim("not_negative", "result >= 0")
    if returns.name in ("str", "bytes", "list"):
        if most := numbers(
            rf"(?:{at_most}|(?:the )?(?:first|last) #)(?= (?:char|item|elem|byte|entr))"
        ):
            yield claim("fits", f"len(result) <= {most[0]}", f"{most[0]} >= 0")
        if numbers(r"never (?:be )?empty"):
            yield claim("not_empty", "len(result) > 0")
    if returns.name == "list" and kinds.has_order(returns.item):
        if numbers(r"returns? (?:an? |the )?sorted|in (?:ascending|increasing|sorted) order"):
            yield claim("is_sorted", "list(result) == sorted(result)")
        if numbers(
            r"(?:without|no|remov\w+) duplicates|(?:returns?|yields?) (?:the )?(?:unique|distinct)"
        ):
            yield claim("no_repeats", "len(set(result)) == len(result)")
