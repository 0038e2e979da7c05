"""Claims in Python, from what is known of a result and from the guards at a function's start."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.scan.facts import Fact, Known, is_bound
from pytest_leanproof.scan.sources import Candidate, body_of

Kinds = Mapping[str, kinds.Kind]
_SIZED = ("str", "bytes", *kinds.COLLECTIONS)
_PLAIN_CALLS = {"len", "abs", "startswith", "endswith", "strip", "lower", "upper", "isdigit"}


@dataclass(frozen=True)
class Claim:
    """`condition` is Python over the parameters and `result`. `f` is the function itself."""

    name: str
    condition: str
    reason: str
    worth: float
    assuming: tuple[str, ...] = ()
    in_words: bool = False
    by_agent: bool = False
    # Another function of the same module that the condition calls.
    partner: str | None = None


def names_in(*conditions: str) -> set[str]:
    nodes = (node for text in conditions for node in ast.walk(ast.parse(text)))
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def shape_worth(result: Known) -> float:
    """About what `shape_claims` will be worth, before any type is known."""
    if result.exactly:
        return 0.0
    worths = [1.8 if kind in ("starts", "ends", "len_ge") else 2.7 for kind, _ in result.facts]
    return max([*worths, 2.0 * (len(result.among or ()) > 2)])


def shape_claims(result: Known, given: Kinds, returns: kinds.Kind) -> Iterator[Claim]:
    """`given` has the types of the parameters that a claim can name."""
    options = kinds.alternatives(returns)
    literals = sorted(result.among or ())
    if 1 < len(literals) <= 8 and kinds.BOOL not in options:
        yield Claim("one_of", f"result in ({', '.join(literals)})", "a rule", 2)
    plain = [each for each in options if each != kinds.NONE]
    ways_out = {each for each in result.unless if each in given}
    unknown = result.unless - ways_out - {"None", "default", "fallback"}
    if len(plain) != 1 or result.exactly or unknown:
        return
    escapes = ["result is None"] * (kinds.NONE in options)
    escapes += [f"result == {name}" for name in sorted(ways_out)]
    for claim in _Shapes(result, given, plain[0]).claims():
        condition = " or ".join([*escapes, claim.condition])
        yield Claim(claim.name, condition, claim.reason, claim.worth, claim.assuming)


class _Shapes:
    def __init__(self, result: Known, given: Kinds, returns: kinds.Kind) -> None:
        self.given, self.returns = given, returns
        self.facts = {
            key: fact
            for key, fact in result.facts.items()
            if all(map(self._is_number, names_in(*fact.assuming)))
        }

    def _is_number(self, term: str) -> bool:
        if inner := re.fullmatch(r"len\((\w+)\)", term):
            return inner[1] in self.given and self.given[inner[1]].name in _SIZED
        return not term or self.given.get(term) == kinds.INT

    def _terms(self, kind: str) -> list[tuple[str, Fact]]:
        return [(term, fact) for (each, term), fact in self.facts.items() if each == kind]

    def claims(self) -> Iterator[Claim]:
        if self.returns == kinds.INT:
            yield from self._range("result", "")
        if self.returns.name in _SIZED:
            yield from self._range("len(result)", "len_")
            yield from self._parts()
        for term, _ in self._terms("member"):
            source = self.given.get(term)
            if source and source.name in ("list", "set") and source.item == self.returns:
                yield Claim(f"from_{term}", f"result in {term}", "a selection", 2.5)

    def _bound(self, kind: str) -> tuple[str, Fact] | None:
        """The most telling one: a limit by name, then a length or a number, then any other."""
        found = [(term, fact) for term, fact in self._terms(kind) if self._is_number(term)]
        if kind == "len_ge":
            found = [(term, fact) for term, fact in found if fact.slack < (1 if term else 0)]
        is_length = kind.startswith("len_")
        return min(
            found,
            key=lambda each: (
                not (is_bound(each[0]) or (is_length and each[0].isidentifier())),
                len(each[1].assuming),
                each[0].isidentifier(),
                each[1].slack if each[0] else 1,
            ),
            default=None,
        )

    def _range(self, subject: str, prefix: str) -> Iterator[Claim]:
        low, high = self._bound(f"{prefix}ge"), self._bound(f"{prefix}le")
        assuming = tuple(sorted({a for each in (low, high) if each for a in each[1].assuming}))
        least = low and _shifted(low[0], -low[1].slack)
        most = high and _shifted(high[0], high[1].slack)
        if least and least == most:
            if prefix:
                yield Claim("keeps_length", f"{subject} == {least}", "a length", 2.5, assuming)
            return
        below = f" < {high[0]}" if high and high[0] and high[1].slack == -1 else f" <= {most}"
        condition = f"{least} <= " * bool(least) + subject + below * bool(most)
        if prefix and high and not high[0].startswith("len("):
            yield Claim("fits", subject + below, "a cap", 3, tuple(sorted(high[1].assuming)))
        elif prefix and high:
            name, worth = ("never_longer", 2) if high[1].slack <= 0 else ("length_bounded", 1)
            yield Claim(name, subject + below, "a length", worth, tuple(sorted(high[1].assuming)))
        elif prefix and low:
            yield Claim("long_enough", f"{subject} >= {least}", "a length", 1.2, assuming)
        elif low and high:
            yield Claim("in_range", condition, "a range", 3, assuming)
        elif high:
            yield Claim("capped", condition, "a cap", 2.5, assuming)
        elif low:
            name = "not_negative" if least == "0" else "has_floor"
            yield Claim(name, f"{subject} >= {least}", "a range", 2, assuming)

    def _parts(self) -> Iterator[Claim]:
        is_text = self.returns.name == "str"
        for edge, test, cut in (
            ("prefix", "startswith", ": len(result)"),
            ("suffix", "endswith", "len({0}) - len(result) :"),
        ):
            for term in (t for t, _ in self._terms(edge) if self._is_like_result(t)):
                if is_text:
                    yield Claim(f"is_{edge}", f"{term}.{test}(result)", "a cut", 2.6)
                elif self.given[term].cls is self.returns.cls:
                    yield Claim(f"is_{edge}", f"result == {term}[{cut.format(term)}]", "a cut", 2.6)
        for kind in ("starts", "ends") if is_text else ():
            for term, _ in self._terms(kind)[:1]:
                if term[0] in "'\"" or self._is_like_result(term):
                    yield Claim(f"{kind}_right", f"result.{kind}with({term})", "a format", 1.8)
        if lacking := [f"{term} not in result" for term, _ in self._terms("lacks") if is_text]:
            yield Claim("replaced", " and ".join(lacking), "a change of representation", 2.4)
        if self.returns.name != "list" or not kinds.has_order(self.returns.item):
            return
        for term in (t for t, _ in self._terms("subset") if self._is_like_result(t)):
            yield Claim("nothing_new", f"all(x in {term} for x in result)", "a selection", 2.2)
        if ("sorted", "") in self.facts:
            yield Claim("is_sorted", "list(result) == sorted(result)", "an ordering", 3)
        if ("distinct", "") in self.facts:
            yield Claim("no_repeats", "len(set(result)) == len(result)", "a selection", 2.4)

    def _is_like_result(self, term: str) -> bool:
        kind = self.given.get(term)
        is_sequence = self.returns.name in ("str", "bytes", "list")
        return is_sequence and kind is not None and kind.lean() == self.returns.lean()


def _shifted(term: str, by: int) -> str:
    if not term:
        return str(by)
    return f"{term} {'+' if by > 0 else '-'} {abs(by)}" if by else term


def guards(candidate: Candidate) -> Iterator[tuple[ast.expr, ast.Return | ast.Raise]]:
    """The `if`s that leave at once, with which the function starts."""
    for statement in body_of(candidate.node):
        match statement:
            case ast.If(test=test, body=[ast.Return() | ast.Raise() as way_out], orelse=[]):
                yield test, way_out
            case _:
                return


def guard_claims(candidate: Candidate, given: Kinds, returns: kinds.Kind) -> Iterator[Claim]:
    passed: list[str] = []
    for number, (test, way_out) in enumerate(guards(candidate)):
        if not _is_plain(test, given):
            return
        negation, suffix = _negated(test), f"_{number + 1}" * bool(number)
        if isinstance(way_out, ast.Raise):
            yield Claim(f"checks_input{suffix}", negation, "a rule", 1.4, tuple(passed))
            continue
        value = way_out.value
        if (
            value
            and _is_plain(value, given)
            and not returns.is_view
            and "float" not in str(returns)
        ):
            is_single = isinstance(value, ast.Constant) and value.value in (None, True, False)
            is_single = is_single and type(getattr(value, "value", 0)) is not int
            said = ast.unparse(
                ast.Compare(ast.Name("result"), [ast.Is() if is_single else ast.Eq()], [value])
            )
            yield Claim(f"special_case{suffix}", said, "a rule", 1.3, (*passed, _operand(test)))
        passed.append(negation)


def _operand(test: ast.expr) -> str:
    is_loose = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or)
    return f"({ast.unparse(test)})" if is_loose else ast.unparse(test)


def _negated(test: ast.expr) -> str:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        inner = test.operand
        return f"bool({inner.id})" if isinstance(inner, ast.Name) else _operand(inner)
    return ast.unparse(ast.UnaryOp(ast.Not(), test))


def _is_plain(node: ast.AST, given: Kinds) -> bool:
    """Whether it needs only the parameters, cannot raise, and may well be true or false."""
    match node:
        case ast.Name(id=name):
            return name in given
        case ast.Compare(left=ast.Name(id=name), ops=[ast.Is() | ast.IsNot()], comparators=[other]):
            is_optional = name in given and given[name].name == "option"
            return is_optional and isinstance(other, ast.Constant)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as function, keywords=[]):
            inner = [*node.args, *([function.value] if isinstance(function, ast.Attribute) else [])]
            return name in _PLAIN_CALLS and all(_is_certain(each, given) for each in inner)
        case ast.Compare(left=left, comparators=others):
            return all(_is_certain(each, given) for each in (left, *others))
        case ast.BoolOp(values=inner) | ast.Tuple(elts=inner) | ast.List(elts=inner):
            return all(_is_plain(each, given) for each in inner)
        case ast.UnaryOp(operand=operand):
            return _is_plain(operand, given)
    return isinstance(node, ast.Constant)


def _is_certain(node: ast.expr, given: Kinds) -> bool:
    is_union = (
        isinstance(node, ast.Name) and len(kinds.alternatives(given.get(node.id, kinds.INT))) > 1
    )
    return not is_union and _is_plain(node, given)
