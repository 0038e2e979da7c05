"""`None` and unions: a value is split into its cases, and each is translated on its own."""

import ast
import dataclasses
from collections.abc import Callable, Iterable

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.kinds import Kind
from pytest_leanproof.reprove.translate.literals import (
    coerce,
    field_of,
    is_data,
    kind_of,
    static,
    term_of,
)
from pytest_leanproof.reprove.translate.merging import choose
from pytest_leanproof.reprove.translate.objects import variable_of
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import exception_code
from pytest_leanproof.reprove.translate.values import Key, Static, Term, Value, describe


def is_union(value: Value | None) -> bool:
    return isinstance(value, Term) and value.kind.name in ("option", "sum") and not value.kind.cls


def is_none(value: Value) -> bool:
    if isinstance(value, Static):
        return value.value is None
    return isinstance(value, Term) and value.kind == kinds.NONE


def cases(cx: Context, value: Value, name: str = "value") -> list[tuple[Path, Value]]:
    """One path for each type that the value can have, and the value as it is there."""
    if not isinstance(value, Term) or not is_union(value):
        return [(cx.path, value)]
    inner = [
        dataclasses.replace(cx.variable(name, kind).shared(value.sharing), narrowed_from=value)
        for kind in value.kind.of
    ]
    arms: list[Value] = [*inner]
    if value.kind.name == "option":
        arms.insert(0, dataclasses.replace(static(None), narrowed_from=value))
        patterns = ["none", f"some {inner[0].code}"]
    else:
        patterns = [f".inl {inner[0].code}", f".inr {inner[1].code}"]
    found = []
    for path, arm in zip(cx.match(value.typed, patterns), arms, strict=True):
        cx.path = path
        found += cases(cx, arm, name)
    return found


def on_cases(
    cx: Context, value: Value, step: Callable[[Value], list[Path] | None], name: str = "value"
) -> list[Path]:
    found = []
    for path, case in cases(cx, value, name):
        found += cx.each([path], lambda: step(case))  # noqa: B023 - called at once
    return found


def by_cases(cx: Context, value: Value, compute: Callable[[Value], Value]) -> Value:
    """What `compute` makes of whichever type the value has."""

    def step(case: Value) -> None:
        result = compute(case)
        cx.env[VALUE] = result

    return choose(cx, lambda: on_cases(cx, value, step))


def narrowed_by(cx: Context, test: ast.expr) -> list[str]:
    """The variables of union type that a test tells something about, and such `record.field`."""
    match test:
        case ast.Name(id=name):
            key = cx.frame.key(name)
            return [name] if key and is_union(cx.env.get(key)) else []
        case ast.Attribute(value=ast.Name(id=name), attr=field):
            if key := variable_of(cx, name, field):
                return [f"{name}.{field}"] if is_union(cx.env[key]) else []
            is_wanted = _open_field(cx, name, field) and _is_used_again(cx, test)
            return [f"{name}.{field}"] if is_wanted else []
        case ast.UnaryOp(op=ast.Not(), operand=inner) | ast.NamedExpr(value=inner):
            return narrowed_by(cx, inner)
        case ast.BoolOp(values=parts):
            return list(dict.fromkeys(name for part in parts for name in narrowed_by(cx, part)))
        case ast.Call(func=ast.Name(id="isinstance" | "type"), args=[inner, *_]):
            return narrowed_by(cx, inner)
        case (
            ast.Compare(ops=[ast.Is() | ast.IsNot()])
            | ast.Compare(comparators=[ast.Constant(None)])
        ):
            return narrowed_by(cx, test.left)
        case ast.Compare(left=ast.Compare() | ast.Call(), comparators=[other]):
            both = [each for each in (test.left, other) if not isinstance(each, ast.Name)]
            return list(dict.fromkeys(name for each in both for name in narrowed_by(cx, each)))
    return []


def _open_field(cx: Context, name: str, field: str) -> Term | None:
    """A field of union type whose case is not known here, and which cannot change in place."""
    key = cx.frame.key(name)
    record = cx.env.get(key) if key else None
    if not isinstance(record, Term) or field not in record.kind.fields():
        return None
    found = field_of(record, field)
    if found.kind.is_mutable or found.kind.holds_mutable:
        return None
    return found if is_union(found) and found.code not in cx.path.hole.narrowed else None


def _is_used_again(cx: Context, field: ast.Attribute) -> bool:
    """From its statement on. Not in a test for `None`, which reads better without a `match`."""
    frame = cx.frame
    while frame.node is None and frame.parent:
        frame = frame.parent
    nodes = list(ast.walk(frame.node)) if frame.node else []
    tested = [
        each.left
        for each in nodes
        if isinstance(each, ast.Compare) and isinstance(each.ops[0], ast.Is | ast.IsNot)
    ]
    starts = (each.lineno for each in nodes if isinstance(each, ast.stmt))
    first = max((line for line in starts if line <= field.lineno), default=0)
    return any(
        each.lineno >= first and each not in (field, *tested) and ast.dump(each) == ast.dump(field)
        for each in nodes
        if isinstance(each, ast.Attribute)
    )


def split(cx: Context, names: Iterable[str]) -> list[Path]:
    """One path for each combination of the types of these variables."""
    paths = [cx.path]
    for name in names:
        found = []
        for cx.path in paths:
            found += (
                _split_field(cx, *name.split("."))
                if "." in name
                else _split(cx, cx.frame.key(name))
            )
        paths = found
    return paths


def _split(cx: Context, key: Key | None) -> list[Path]:
    assert key is not None
    found = cases(cx, cx.env[key], key[1])
    for path, case in found:
        path.env[key] = case
    return [path for path, _ in found]


def _split_field(cx: Context, name: str, field: str) -> list[Path]:
    if key := variable_of(cx, name, field):
        return _split(cx, key)
    whole = _open_field(cx, name, field)
    if whole is None:  # another name for the same record has been split
        return [cx.path]
    found = cases(cx, whole, field)
    for path, case in found:
        path.hole.narrowed = {**path.hole.narrowed, whole.code: case}
    return [path for path, _ in found]


def not_none(cx: Context, value: Value, error: type[BaseException] = TypeError) -> Value:
    """The value, where an operation raises on `None`."""
    if is_none(value):
        cx.throw(error)
    if isinstance(value, Term) and value.kind.name == "option":
        code = f"Py.orRaise {value.typed} {exception_code(error)}"
        return cx.bind(code, value.kind.item, error).shared(value.sharing)
    return value


def expect(cx: Context, value: Value, kind: Kind) -> Term:
    """An argument that must have this type. A bool will do for an int."""
    value = not_none(cx, value)
    if kind == kinds.INT and is_data(value) and kind_of(value) == kinds.BOOL:
        if isinstance(value, Static):
            return term_of(static(int(value.value)))
        return Term(f"Py.ofBool {term_of(value).argument}", kind)
    if not is_data(value):
        term_of(value)
    if kinds.join(kind_of(value), kind) != kind:
        raise Declined(f"{describe(value)} where {kind} is expected")
    return coerce(value, kind)


def integer(cx: Context, value: Value) -> Term:
    return expect(cx, value, kinds.INT)


def known(value: Value, what: str) -> object:
    """An argument that selects the translation, so that it has to be a constant."""
    if not isinstance(value, Static):
        raise Declined(f"{what} that is not a constant")
    return value.value
