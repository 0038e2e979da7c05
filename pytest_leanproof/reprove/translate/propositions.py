"""Python conditions as Lean propositions: true where the condition is true and raises nothing."""

import ast
from collections.abc import Callable

from pytest_leanproof.reprove.translate.comprehensions import (
    Clauses,
    clause_scope,
    clause_test,
    members,
)
from pytest_leanproof.reprove.translate.conditions import FALSE, TRUE, branch, truth
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.frames import Path
from pytest_leanproof.reprove.translate.iteration import item_variable, items_of
from pytest_leanproof.reprove.translate.narrowing import narrowed_by, split
from pytest_leanproof.reprove.translate.text import scoped
from pytest_leanproof.reprove.translate.tree import Done, render_claim
from pytest_leanproof.reprove.translate.values import AND, ATOM, LOWEST, Static, Term, Value, prop


def proposition(cx: Context, build: Callable[[], list[Path] | None]) -> Term:
    """What the paths that `build` ends say together."""
    with cx.aside() as tree:
        cx.each([cx.path], build)
    return render_claim(tree)


def conclude(cx: Context, condition: Value) -> list[Path]:
    if isinstance(condition, Static):
        condition = prop(str(bool(condition.value)), ATOM)
    assert isinstance(condition, Term)
    cx.path.hole.node = Done(condition)
    return []


def demand(cx: Context, node: ast.expr) -> list[Path]:
    """End the current path in a condition, split so that what can raise stays a plain `∃`."""
    match node:
        case ast.BoolOp(op=ast.And(), values=parts) if _are_independent(cx, node):
            each = [proposition(cx, lambda part=part: demand(cx, part)) for part in parts]  # type: ignore[misc]
            return conclude(cx, prop(" ∧ ".join(part.at(AND) for part in each), AND))
        case ast.BoolOp(op=op, values=[first, *rest]):
            passing, failing = branch(cx, first)
            decided, open_ = (passing, failing) if isinstance(op, ast.Or) else (failing, passing)
            later = ast.copy_location(ast.BoolOp(op, rest), node) if rest[1:] else rest[0]
            cx.each(decided, lambda: conclude(cx, TRUE if isinstance(op, ast.Or) else FALSE))
            return cx.each(open_, lambda: demand(cx, later))
        case ast.IfExp():
            passing, failing = branch(cx, node.test)
            cx.each(passing, lambda: demand(cx, node.body))
            return cx.each(failing, lambda: demand(cx, node.orelse))
        case ast.Call(args=[ast.GeneratorExp() as items], keywords=[]) if _is_all(cx, node):
            return _for_all(cx, items.generators, items.elt)
    return cx.each(split(cx, narrowed_by(cx, node)), lambda: conclude(cx, truth(cx, node)))


def _assigns(node: ast.AST) -> bool:
    return any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))


def _are_independent(cx: Context, node: ast.BoolOp) -> bool:
    return not narrowed_by(cx, node) and not _assigns(node)


def _is_all(cx: Context, node: ast.Call) -> bool:
    return (
        isinstance(node.func, ast.Name) and cx.eval(node.func) == Static(all) and not _assigns(node)
    )


def _for_all(cx: Context, clauses: Clauses, element: ast.expr) -> list[Path]:
    if not clauses:
        return demand(cx, element)
    clause, test = clauses[0], clause_test(clauses[0])
    with cx.located(clause.iter):
        items = items_of(cx, cx.eval(clause.iter), any_order=True, drain=True)
    if items.kind.is_empty:
        return conclude(cx, TRUE)
    item = item_variable(cx, items)

    def body() -> list[Path]:
        with clause_scope(cx, clause, item):
            passing, failing = branch(cx, test) if test else ([cx.path], [])
            cx.each(failing, lambda: conclude(cx, TRUE))
            return cx.each(passing, lambda: _for_all(cx, clauses[1:], element))

    inner = scoped([item.code], proposition(cx, body).code)
    code = f"∀ {item.code} ∈ {members(cx, items)}, {inner}"
    return conclude(cx, prop(code, LOWEST))
