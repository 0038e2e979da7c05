"""`for` and `while`. The variables that a pass changes become the state of a fold."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import CodeType

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.assignments import bind_target
from pytest_leanproof.reprove.translate.conditions import branch
from pytest_leanproof.reprove.translate.context import STATEMENTS, Context
from pytest_leanproof.reprove.translate.frames import YIELDED, Jump, Path
from pytest_leanproof.reprove.translate.iteration import item_variable, items_of, lean_function
from pytest_leanproof.reprove.translate.kinds import Kind
from pytest_leanproof.reprove.translate.literals import is_data, kind_of, parts_of
from pytest_leanproof.reprove.translate.measures import loop_measure
from pytest_leanproof.reprove.translate.merging import (
    Choice,
    Late,
    Merged,
    late_raises,
    merge_at,
    raise_late,
    resume,
)
from pytest_leanproof.reprove.translate.objects import is_attribute
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import Sharing
from pytest_leanproof.reprove.translate.sources import own_nodes
from pytest_leanproof.reprove.translate.statements import block, leaving_groups
from pytest_leanproof.reprove.translate.text import applied
from pytest_leanproof.reprove.translate.tree import Hole, OutOfFuel, raised_by, render
from pytest_leanproof.reprove.translate.values import (
    Key,
    Lazy,
    Term,
    Unusable,
    Value,
    map_terms,
    sharing_of,
)

_MAX_PASSES = 12
# What a generator has yielded, in `Loop.state`.
YIELDED_SO_FAR = "yielded__"


@dataclass(frozen=True)
class Loop:
    """What a guess at an invariant needs to know."""

    node: ast.For | ast.While
    code: CodeType | None
    state: tuple[tuple[str, Kind], ...]  # not every name is one of a local variable
    item: Kind | None
    returns: tuple[ast.expr, ...]  # what the function returns after the loop
    # The attributes of the modelled object, by their places in `state`.
    attributes: Mapping[int, str] = field(compare=False)


@dataclass
class _Pass:
    """The body, translated from a state that holds for every pass."""

    head: Merged
    tree: Hole
    again: list[Path]
    done: list[Path]  # where the test of a `while` fails
    leaving: dict[Jump, tuple[Merged, list[Path]]]
    late: Late


def _settle(
    cx: Context, node: ast.For | ast.While, enter: Callable[[], tuple[list[Path], list[Path]]]
) -> _Pass:
    """Translate the body again and again, until the types and sharing of the state stop growing."""
    base = dict(cx.env)
    head = merge_at(cx, base, [base], node.lineno)
    for _ in range(_MAX_PASSES):
        mark = len(cx.frame.exits)
        with cx.aside() as tree:
            cx.path.env = dict(head.env)
            entered, done = enter()
            again = block(cx, node.body, entered) + cx.frame.take_exits(mark, Jump.CONTINUE)
        envs = [base, head.env, *(path.env for path in again)]
        wider = merge_at(cx, base, envs, node.lineno)
        if _outline(wider) == _outline(head):
            if done and not node.orelse:
                cx.frame.exits += [(Jump.BREAK, path) for path in done]
                done = []
            leaving = leaving_groups(cx, base, mark, Jump.BREAK, Jump.RETURN, line=node.end_lineno)
            return _Pass(head, tree, again, done, leaving, late_raises(cx, base, tree))
        del cx.frame.exits[mark:]
        head = wider
    raise Declined("a loop in which the type of a variable keeps growing")


def _outline(state: Merged) -> object:
    slots = {slot.variable.code: (slot.key, slot.steps) for slot in state.slots}

    def shape(term: Term) -> Term:
        return Term(
            repr(
                (
                    slots.get(term.code, term.code),
                    [sorted(map(hash, marks)) for marks in term.sharing.roles],
                )
            ),
            term.kind,
        )

    usable = {key: each for key, each in state.env.items() if not isinstance(each, Unusable)}
    return {key: map_terms(value, shape) for key, value in usable.items()}


def _record(cx: Context, node: ast.For | ast.While, head: Merged, item: Kind | None) -> None:
    own = {
        value: key[1]
        for key, value in head.env.items()
        if key[0] == cx.frame.number and isinstance(value, Term)
    }
    state = tuple(
        (own.get(slot.variable, "").replace(YIELDED, YIELDED_SO_FAR), slot.variable.kind)
        for slot in head.slots
    )
    held = {v: key[1] for key, v in head.env.items() if is_attribute(key) and isinstance(v, Term)}
    places = enumerate(slot.variable for slot in head.slots)
    code = cx.frame.function.__code__ if cx.frame.parent is None else None
    later = (each for each in own_nodes(cx.frame.node or node) if isinstance(each, ast.Return))
    cx.log.loops[node] = Loop(
        node,
        code,
        state,
        item,
        tuple(each.value for each in later if each.value and each.lineno > node.lineno),
        {at: held[variable] for at, variable in places if variable in held},
    )


def _go_on(
    cx: Context, node: ast.For | ast.While, paths: list[Path], jumps: list[Jump | None]
) -> list[Path]:
    """After the loop. A path with no jump ran it to its end."""
    found = []
    for path, jump in zip(paths, jumps, strict=True):
        path.env.pop(_iterated(cx, node), None)
        if jump is Jump.RETURN:
            cx.frame.exits.append((jump, path))
        else:
            found += [path] if jump else block(cx, node.orelse, [path])
    return found


def _iterated(cx: Context, node: ast.stmt) -> Key:
    return (cx.frame.number, f"the items {node.lineno}")


@STATEMENTS(ast.For)
def _for(cx: Context, node: ast.For) -> list[Path]:
    source = cx.eval(node.iter)
    parts = parts_of(source)
    if parts is not None and not (all(map(is_data, parts)) and kinds.join_all(map(kind_of, parts))):
        return _unrolled(cx, node, parts)
    items = items_of(cx, source, drain=True, once=True)
    if items.kind.is_empty:
        return block(cx, node.orelse, [cx.path])
    # If the body changes what it iterates over, this variable becomes unusable.
    watching = _iterated(cx, node)
    marks = (source.sharing if isinstance(source, Term | Lazy) else items.sharing).marks
    cx.env[watching] = Term(
        "()", kinds.NONE, sharing=Sharing(inner=items.sharing.inner, watched=marks)
    )
    item = items

    def enter() -> tuple[list[Path], list[Path]]:
        nonlocal item
        if isinstance(cx.env[watching], Unusable):
            raise Declined("aliased mutation: the loop changes what it iterates over")
        item = item_variable(cx, items).shared(sharing_of(cx.env[watching]).of_item())
        return cx.each([cx.path], lambda: bind_target(cx, node.target, item)), []

    body = _settle(cx, node, enter)
    head, raises = body.head, raised_by(body.tree)
    if isinstance(source, Lazy) and (
        body.leaving or cx.try_depth or (raises and len(raises | source.raises) > 1)
    ):
        raise Declined("a loop that can stop or raise, over an iterator that can raise")
    if not (head.slots or raises or body.leaving or body.late):
        cx.path.env = dict(head.env)
        return _go_on(cx, node, [cx.path], [None])
    initial = head.handed_over(cx.env)
    if body.leaving or body.late:
        head.close(body.again, ".next")
        exits = Choice([*body.leaving.values(), *body.late.values()], ".exit")
        function, kind = "Py.forEach", Kind("step", of=(head.kind, exits.kind))
        arms = [(f".next {head.pattern}", head), *exits.arms(".exit")]
    else:
        head.close(body.again)
        function, kind, arms = "List.foldl", head.kind, [(head.pattern, head)]
    function += "M" * bool(raises)
    binders = [(head.pattern, head.kind), (item.code, item.kind)]
    step = lean_function(binders, render(body.tree, as_result=bool(raises)))
    _record(cx, node, head, item.kind)
    paths = resume(
        cx, applied(function, step, f"{initial.argument} {items.typed}"), kind, body.tree, arms
    )
    return _go_on(cx, node, raise_late(paths, body.late), [None, *body.leaving])


def _unrolled(cx: Context, node: ast.For, parts: list[Value]) -> list[Path]:
    """A loop over a tuple whose items have different types."""
    paths, mark = [cx.path], len(cx.frame.exits)
    for part in parts:
        entered = cx.each(paths, lambda: bind_target(cx, node.target, part))  # noqa: B023 - called at once
        paths = block(cx, node.body, entered) + cx.frame.take_exits(mark, Jump.CONTINUE)
    broken = cx.frame.take_exits(mark, Jump.BREAK)
    return broken + block(cx, node.orelse, paths)


@STATEMENTS(ast.While)
def _while(cx: Context, node: ast.While) -> list[Path]:
    base = dict(cx.env)
    body = _settle(cx, node, lambda: branch(cx, node.test))
    head = body.head
    groups: dict[Jump | None, tuple[Merged, list[Path]]] = {}
    if body.done:
        groups[None] = (Merged(cx, base, [path.env for path in body.done]), body.done)
    groups.update(body.leaving.items())
    head.close(body.again, ".next")
    exits = Choice([*groups.values(), *body.late.values()], ".exit")
    binder = [(head.pattern, head.kind)]
    step = lean_function(binder, render(body.tree, as_result=True))
    measure = lean_function(binder, loop_measure(cx, node, head))
    code = applied("Py.whileLoop", measure, step, head.handed_over(base).argument)
    _record(cx, node, head, None)
    if not exits.groups:
        cx.bind(code, kinds.NEVER, OutOfFuel, *raised_by(body.tree))
    paths = resume(cx, code, exits.kind, body.tree, exits.arms(), OutOfFuel)
    return _go_on(cx, node, raise_late(paths, body.late), list(groups))
