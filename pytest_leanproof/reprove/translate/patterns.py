"""`match`. Each pattern becomes a condition, and assignments to make if it holds."""

import ast
from collections.abc import Callable, Sequence
from typing import TypeAlias

from pytest_leanproof.reprove.translate.assignments import variable_key
from pytest_leanproof.reprove.translate.classes import is_instance
from pytest_leanproof.reprove.translate.comparisons import equal, identical
from pytest_leanproof.reprove.translate.comprehensions import as_list
from pytest_leanproof.reprove.translate.conditions import (
    FALSE,
    TRUE,
    branch,
    connect,
    short_circuit,
)
from pytest_leanproof.reprove.translate.context import STATEMENTS, Context
from pytest_leanproof.reprove.translate.frames import Path
from pytest_leanproof.reprove.translate.literals import field_of, kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import (
    is_union,
    known,
    narrowed_by,
    on_cases,
    split,
)
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.statements import block
from pytest_leanproof.reprove.translate.subscripts import Slice, get_item
from pytest_leanproof.reprove.translate.values import Static, Value, prop
from pytest_leanproof.reprove.translate.variables import assign

# Reading a part may add to the model, so it is done again on the path that needs it.
Part: TypeAlias = Callable[[], Value]
Captures: TypeAlias = list[tuple[str, Part]]


@STATEMENTS(ast.Match)
def _match(cx: Context, node: ast.Match) -> list[Path]:
    subjects = node.subject.elts if isinstance(node.subject, ast.Tuple) else [node.subject]
    names = [
        name for each in subjects if isinstance(each, ast.Name) for name in narrowed_by(cx, each)
    ]

    def run() -> list[Path]:
        subject = cx.reusable(cx.eval(node.subject), "subject")
        return on_cases(cx, subject, lambda value: _cases(cx, node.cases, value))

    return cx.each(split(cx, dict.fromkeys(names)), run)


def _cases(cx: Context, cases: Sequence[ast.match_case], subject: Value) -> list[Path]:
    if not cases:
        return [cx.path]
    case, captures, moment = cases[0], Captures(), len(cx.log.changes)
    with cx.located(case.pattern):
        matching, failing = cx.fork(_test(cx, case.pattern, lambda: subject, captures))

    def enter() -> list[Path]:
        for name, part in captures:
            assign(cx, variable_key(cx, name), part())
        if case.guard is None:
            return [cx.path]
        passing, refused = branch(cx, case.guard)
        cx.check_unchanged(subject, moment)
        failing.extend(refused)
        return passing

    ends = block(cx, case.body, cx.each(matching, enter))
    return ends + cx.each(failing, lambda: _cases(cx, cases[1:], subject))


def _test(cx: Context, pattern: ast.pattern, part: Part, captures: Captures) -> Value:
    match pattern:
        case ast.MatchAs():
            if pattern.name:
                captures.append((pattern.name, part))
            return _test(cx, pattern.pattern, part, captures) if pattern.pattern else TRUE
        case ast.MatchValue():
            return equal(cx, part(), cx.eval(pattern.value))
        case ast.MatchSingleton():
            return identical(part(), static(pattern.value))
        case ast.MatchOr():
            inner = Captures()
            tests = [_test(cx, each, part, inner) for each in pattern.patterns]
            if inner:
                raise Declined("alternative patterns that capture")
            return connect(tests, either=True)
        case ast.MatchSequence() if not is_union(part()):
            return _sequence(cx, pattern.patterns, part, captures)
        case ast.MatchClass() if not is_union(part()):
            return _class(cx, pattern, part, captures)
    raise Declined("this pattern")


def _every(
    cx: Context, first: Value, pairs: Sequence[tuple[ast.pattern, Part]], captures: Captures
) -> Value:
    if not pairs:
        return first
    return short_circuit(
        cx,
        first,
        lambda: _every(cx, _test(cx, *pairs[0], captures), pairs[1:], captures),
        either=False,
    )


def _sequence(
    cx: Context, patterns: Sequence[ast.pattern], part: Part, captures: Captures
) -> Value:
    stars = [(at, each) for at, each in enumerate(patterns) if isinstance(each, ast.MatchStar)]
    needed, parts = len(patterns) - len(stars), parts_of(part())
    if parts is not None:
        fits: Value = static(len(parts) >= needed if stars else len(parts) == needed)
    elif kind_of(part()).name != "list" or kind_of(part()).is_view:
        return FALSE
    else:
        fits = prop(f"Py.len {term_of(part()).typed} {'≥' if stars else '='} {needed}")

    def item(index: Value | Slice) -> Part:
        return lambda: get_item(cx, part(), index)

    star = stars[0][0] if stars else len(patterns)
    if stars and stars[0][1].name:
        middle = item(Slice(static(star), static(star - needed or None), static(None)))
        captures.append((stars[0][1].name, lambda: as_list(cx, middle())))
    pairs = [
        (each, item(static(at if at < star else at - len(patterns))))
        for at, each in enumerate(patterns)
        if at != star
    ]
    return _every(cx, fits, pairs, captures)


def _class(cx: Context, pattern: ast.MatchClass, part: Part, captures: Captures) -> Value:
    cls = known(cx.eval(pattern.cls), "a class")
    if is_instance(cx, part(), Static(cls)) == FALSE:
        return FALSE
    if (
        cls in (int, bool, float, str, bytes, list, tuple, dict, set, frozenset)
        and not pattern.kwd_attrs
    ):
        return _every(cx, TRUE, [(each, part) for each in pattern.patterns], captures)
    names = [*getattr(cls, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs]
    patterns = [*pattern.patterns, *pattern.kwd_patterns]
    if len(names) != len(patterns) or not set(names) <= kind_of(part()).fields().keys():
        raise Declined("a class pattern on anything but fields")

    def field(name: str) -> Part:
        return lambda: field_of(term_of(part()), name)

    return _every(cx, TRUE, list(zip(patterns, map(field, names), strict=True)), captures)
