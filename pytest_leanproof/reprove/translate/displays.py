"""Constants, and tuples, lists, sets and dicts that are written out."""

import ast

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.comprehensions import NOTHING, as_dict, as_list, as_set
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context
from pytest_leanproof.reprove.translate.literals import collection_term, kind_of, parts_of, term_of
from pytest_leanproof.reprove.translate.operators import concatenated, updated
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Items, Static, Term, Value


@EXPRESSIONS(ast.Constant)
def _constant(cx: Context, node: ast.Constant) -> Value:
    return cx.constant(node.value)


def _listed(items: list[Value]) -> Term:
    return collection_term(kinds.list_of(kinds.common(map(kind_of, items), "items")), items)


def _elements(cx: Context, nodes: list[ast.expr], *, any_order: bool = False) -> list[Value] | Term:
    """The items, or a list of them if a `*` leaves their number open."""
    values = cx.eval_all(each.value if isinstance(each, ast.Starred) else each for each in nodes)
    runs = [
        (parts_of(value) if isinstance(node, ast.Starred) else [value], value)
        for node, value in zip(nodes, values, strict=True)
    ]
    if all(run is not None for run, _ in runs):
        return [item for run, _ in runs for item in run or ()]
    lists = [
        as_list(cx, value, any_order=any_order) if run is None else _listed(run)
        for run, value in runs
    ]
    whole = lists[0]
    for each in lists[1:]:
        whole = concatenated(whole, each)
    return whole.made_from(*lists)


@EXPRESSIONS(ast.Tuple)
def _tuple(cx: Context, node: ast.Tuple) -> Value:
    found = _elements(cx, node.elts)
    if isinstance(found, Term):
        return found.retyped(kinds.list_of(found.kind.item, tuple))
    return Items(tuple(found))


@EXPRESSIONS(ast.List)
def _list(cx: Context, node: ast.List) -> Value:
    found = _elements(cx, node.elts)
    return found if isinstance(found, Term) else _listed(found)


@EXPRESSIONS(ast.Set)
def _set(cx: Context, node: ast.Set) -> Value:
    found = _elements(cx, node.elts, any_order=True)
    items = found if isinstance(found, Term) else _listed(found)
    whole = as_set(cx, items)
    return (
        items.retyped(whole.kind) if not isinstance(found, Term) and _are_distinct(found) else whole
    )


def _are_distinct(values: list[Value]) -> bool:
    return len({each.value for each in values if isinstance(each, Static)}) == len(values)


@EXPRESSIONS(ast.Dict)
def _dict(cx: Context, node: ast.Dict) -> Value:
    nodes = [each for pair in zip(node.keys, node.values, strict=True) for each in pair if each]
    values = cx.eval_all(nodes)
    if None not in node.keys:
        pairs = _listed([Items(pair) for pair in zip(values[::2], values[1::2], strict=True)])
        whole = as_dict(pairs)
        return pairs.retyped(whole.kind) if _are_distinct(values[::2]) else whole
    whole, rest = as_dict(NOTHING), iter(values)
    for key in node.keys:
        more = _listed([Items((next(rest), next(rest)))]) if key else term_of(next(rest))
        if not key and more.kind.name != "dict":
            raise Declined(f"** on {more.kind}")
        whole = updated(whole, more)
    return whole.made_from(*values)
