"""Brings several paths together: what differs between them becomes a tuple that they hand over."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context, Ended
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.kinds import Kind
from pytest_leanproof.reprove.translate.literals import (
    coerce,
    is_data,
    kind_of,
    parts_of,
    tuple_term,
)
from pytest_leanproof.reprove.translate.objects import is_attribute
from pytest_leanproof.reprove.translate.sharing import Mark, Sharing, combined
from pytest_leanproof.reprove.translate.text import is_short, is_token, tokens_in
from pytest_leanproof.reprove.translate.tree import (
    NOT_PYTHON,
    Done,
    Hole,
    Let,
    Throw,
    by_name,
    handling,
    holes,
    raised_by,
    raising,
    render,
)
from pytest_leanproof.reprove.translate.values import (
    APPLIED,
    ATOM,
    Closure,
    Env,
    Items,
    Key,
    Lazy,
    Method,
    Static,
    Term,
    Unusable,
    Value,
    describe,
    is_perhaps_unbound,
    leaves,
    sharing_of,
    unbound,
)


@dataclass(frozen=True)
class Slot:
    """One part of the tuple: a variable, or the item of it that `steps` lead to."""

    key: Key
    steps: tuple[int, ...]
    variable: Term

    def value_in(self, env: Env) -> Term:
        value, kind = env.get(self.key, unbound(self.key)), self.variable.kind
        if is_perhaps_unbound(self.variable) and not is_perhaps_unbound(value):
            code = (
                "none"
                if isinstance(value, Unusable)
                else f"some {coerce(value, kind.item).argument}"
            )
            return Term(code, kind, needs_type=True)
        for step in self.steps:
            value = (parts_of(value) or [])[step]
        return coerce(value, kind)


def _may_lack(env: Env, key: Key) -> bool:
    return key not in env or is_perhaps_unbound(env[key])


class Merged:
    """The state after `envs` meet. What none of them changed since `base` stays as it is."""

    def __init__(
        self,
        cx: Context,
        base: Env,
        envs: Sequence[Env],
        is_dead: Callable[[Key], bool] | None = None,
    ) -> None:
        self._cx = cx
        self.slots: list[Slot] = []
        self.env: Env = {}
        self.lost_precision = False
        self._aliases: dict[tuple[Value, ...], Term] = {}
        for key in dict.fromkeys(key for env in envs for key in env):
            column = [env.get(key, unbound(key)) for env in envs]
            column = _without_narrowing(column, base.get(key))
            if all(each == base.get(key) for each in column):
                self.env[key] = _with_sharing(base[key], column)
            elif is_dead and is_dead(key):
                self.env[key] = Unusable(unbound(key).reason)
            elif key[1] in cx.perhaps_unbound and any(_may_lack(env, key) for env in envs):
                self.env[key] = self._merge_unbound(key, [env[key] for env in envs if key in env])
            else:
                self.env[key] = self._merge(key, (), column)

    def _merge_unbound(self, key: Key, bound: list[Value]) -> Value:
        if not all(map(is_data, bound)):
            return next((each for each in bound if isinstance(each, Unusable)), unbound(key))
        held = (kind_of(each).item if is_perhaps_unbound(each) else kind_of(each) for each in bound)
        kind = kinds.join_all(held)
        if kind is None or kind.is_mutable:
            return unbound(key)
        variable = self._cx.variable(key[1], kinds.perhaps_unbound(kind))
        self.slots.append(Slot(key, (), variable))
        return variable

    def _merge(self, key: Key, steps: tuple[int, ...], column: list[Value]) -> Value:
        first = column[0]
        if unusable := next((each for each in column if isinstance(each, Unusable)), None):
            return unusable
        if isinstance(first, Static | Closure | Method) and all(each == first for each in column):
            return self._cx.constant(first.value) if isinstance(first, Static) else first
        tuples = [each for each in column if isinstance(each, Items)]
        shapes = {(len(each.items), each.keywords) for each in tuples}
        if len(tuples) == len(column) and len(shapes) == 1 and not all(map(is_data, column)):
            rows = zip(*(each.items for each in tuples), strict=True)
            items = (self._merge(key, (*steps, at), list(row)) for at, row in enumerate(rows))
            return Items(tuple(items), tuples[0].keywords)
        kind = None
        if all(map(is_data, column)):
            held = list(map(kind_of, column))
            numbers = {each for kind in held for each in kinds.alternatives(kind)} <= {
                kinds.INT,
                kinds.FLOAT,
            }
            kind = (kinds.union if key == VALUE or numbers else kinds.join_all)(held)
        if kind is None:
            self.lost_precision = True
            names = " or ".join(dict.fromkeys(map(describe, column)))
            return Unusable(f"{key[1]}, which can be {names} here")
        # Variables that hold the same object on every path still do.
        same_object = kind.is_mutable and all(sharing_of(each).own for each in column)
        if same_object and key != VALUE and tuple(column) in self._aliases:
            return self._aliases[tuple(column)]
        name = key[1].split()[-1]
        variable = self._cx.variable(name, kind, temporary=key == VALUE)
        variable = variable.shared(combined(map(sharing_of, column)))
        self.slots.append(Slot(key, steps, variable))
        if same_object and all(isinstance(each, Term) and is_token(each.code) for each in column):
            self._aliases[tuple(column)] = variable
        return variable

    @property
    def kind(self) -> Kind:
        of = [slot.variable.kind for slot in self.slots]
        return of[0] if len(of) == 1 else kinds.tuple_of(of)

    @property
    def pattern(self) -> str:
        codes = [slot.variable.code for slot in self.slots]
        return codes[0] if len(codes) == 1 else f"({', '.join(codes)})"

    def handed_over(self, env: Env) -> Term:
        parts = [slot.value_in(env) for slot in self.slots]
        return parts[0] if len(parts) == 1 else tuple_term(parts)

    def close(self, paths: Iterable[Path], *wrappers: str) -> None:
        """End each path with its tuple, inside the constructors named, the outermost first."""
        for path in paths:
            value = self.handed_over(path.env)
            path.hole.node = Done(wrap(value, wrappers))


def renumbered(env: Env, since: int) -> Env:
    """Marks from `since` on, named after who holds them.

    Paths then agree on a mark where they agree on what is shared, and a loop has finitely many.
    """
    holders: dict[Mark, set[Hashable]] = defaultdict(set)
    for key, value in env.items():
        for leaf in leaves(value):
            for role, marks in enumerate(sharing_of(leaf).roles):
                for mark in marks:
                    holders[mark].add((key, role))

    def renamed(value: Value) -> Value:
        if isinstance(value, Items):
            return Items(tuple(map(renamed, value.items)), value.keywords)
        if not isinstance(value, Term | Lazy) or not value.sharing.marks:
            return value
        roles = (
            frozenset(
                mark if mark[0] < since else (since, frozenset(holders[mark])) for mark in marks
            )
            for marks in value.sharing.roles
        )
        return dataclasses.replace(value, sharing=Sharing(*roles))

    return {key: renamed(value) for key, value in env.items()}


def merge_at(cx: Context, base: Env, envs: Iterable[Env], line: int) -> Merged:
    """Where paths meet between statements, to go on at `line`."""
    frame = cx.frame
    own = [renumbered(env, frame.number) for env in envs]
    return Merged(cx, base, own, lambda key: frame.is_dead(key, line))


def wrap(value: Term, constructors: Sequence[str]) -> Term:
    for constructor in reversed(constructors):
        value = Term(f"{constructor} {value.argument}", value.kind, APPLIED)
    return value


def _without_narrowing(
    column: list[Value], before: Value | None, *, keep_all: bool = False
) -> list[Value]:
    def widest(value: Value) -> Value:
        wider = value.narrowed_from if isinstance(value, Term | Static) else None
        return value if value == before or wider is None else widest(wider)

    widened = [widest(value) for value in column]
    if not all(value == before for value in widened) or not isinstance(before, Term):
        return column
    # If some of its types have left by other paths, the variable stays narrower than it was.
    present = {each for value in column for each in kinds.alternatives(kind_of(value))}
    return widened if keep_all or present >= set(kinds.alternatives(before.kind)) else column


def _with_sharing(value: Value, column: list[Value]) -> Value:
    if isinstance(value, Items):
        rows = zip(*(each.items for each in column if isinstance(each, Items)), strict=True)
        return Items(tuple(map(_with_sharing, value.items, map(list, rows))), value.keywords)
    if isinstance(value, Term | Lazy):
        return dataclasses.replace(value, sharing=combined(map(sharing_of, column)))
    return value


def state_on_error(base: Env, root: Hole) -> Env:
    """What a handler can rely on if anything in the tree raises."""
    state = dict(base)
    for node in raising(root):
        for key in {*base, *node.env}:
            value = node.env.get(key, Unusable(""))
            if is_changed(value, base.get(key)):
                reason = f"{key[1]}, which may or may not have changed before the exception"
                state[key] = Unusable(reason)
    return state


def is_changed(value: Value, before: Value | None) -> bool:
    return _without_narrowing([value], before, keep_all=True) != [before]


def _attributes_changed(base: Env, env: Env) -> list[Key]:
    return [key for key in base if is_attribute(key) and is_changed(env[key], base[key])]


def raises_late(base: Env, root: Hole) -> bool:
    """Whether anything in the tree can raise once an attribute has changed."""
    return any(_attributes_changed(base, site.env) for site in raising(root))


Late = dict[type[BaseException], tuple[Merged, list[Path]]]


def late_raises(cx: Context, base: Env, root: Hole) -> Late:
    """Where the tree raises after an attribute has changed, open a path in place of that.

    An exception carries no state, so the tree must hand the attributes over, and raise afterwards.
    """
    found: dict[type[BaseException], list[Path]] = defaultdict(list)
    for hole in list(holes(root)):
        site = hole.node
        if not isinstance(site, Let | Throw) or not site.raises:
            continue
        if not (changed := _attributes_changed(base, site.env)):
            continue
        others = {key: value for key, value in site.env.items() if key not in changed}
        env = state_on_error(base, Hole(Throw(site.raises, base | others)))
        if site.raises <= NOT_PYTHON.keys():  # the model has given up, so no state is wrong
            site.env = env
            continue
        classes = by_name(site.raises)
        for cls, arm in zip(classes, handling(hole, [[cls] for cls in classes]), strict=True):
            arm.node = Throw(frozenset({cls}), env) if cls in NOT_PYTHON else None
            if arm.node is None:
                found[cls].append(Path(arm, env | {key: site.env[key] for key in changed}))
    return {
        cls: (Merged(cx, base, [path.env for path in paths]), paths) for cls, paths in found.items()
    }


def raise_late(paths: list[Path], late: Late) -> list[Path]:
    """End the last of the paths in the exceptions of `late`. Returns the others."""
    count = len(paths) - len(late)
    for path, cls in zip(paths[count:], late, strict=True):
        path.hole.node = Throw(frozenset({cls}), dict(path.env))
    return paths[:count]


class Choice:
    """One value that says on which group of paths a tree ended, and with what state."""

    def __init__(self, groups: Sequence[tuple[Merged, list[Path]]], *outer: str) -> None:
        self.groups = [merged for merged, _ in groups]
        self.patterns = []
        for at, (merged, paths) in enumerate(groups):
            tags = [*outer, *[".inr"] * at, *[".inl"] * (at < len(groups) - 1)]
            merged.close(paths, *tags)
            self.patterns.append(tags[len(outer) :])
        self.kind = self.groups[-1].kind if groups else kinds.NEVER
        for merged in reversed(self.groups[:-1]):
            self.kind = Kind("sum", of=(merged.kind, self.kind))

    def arms(self, *outer: str) -> list[tuple[str, Merged]]:
        return [
            (wrap(Term(merged.pattern, merged.kind, ATOM), [*outer, *tags]).code, merged)
            for tags, merged in zip(self.patterns, self.groups, strict=True)
        ]


def resume(
    cx: Context,
    code: str,
    kind: Kind,
    tree: Hole,
    arms: list[tuple[str, Merged]],
    *also: type[BaseException],
) -> list[Path]:
    """Go on from `code`, which runs `tree`, with one path for each of the ways it can end."""
    raises, state = raised_by(tree) | set(also), state_on_error(cx.env, tree)
    single = len(arms) == 1 and arms[0][0] == arms[0][1].pattern
    pattern = arms[0][0] if single else cx.names.new("outcome", kind)
    cx.grow(
        lambda body: Let(
            pattern if tokens_in(pattern) else "_", kind.lean(), code, body, raises, state
        )
    )
    paths = [cx.path] if single else cx.match(pattern, [arm for arm, _ in arms])
    for path, (_, merged) in zip(paths, arms, strict=True):
        path.env = dict(merged.env)
    return paths


def gather(cx: Context, start: Path, groups: Sequence[tuple[Merged, list[Path]]]) -> list[Path]:
    """Turn all that grew from `start` into one value, and go on with one path for each group."""
    late = late_raises(cx, start.env, start.hole)
    choice = Choice([*groups, *late.values()])
    tree, cx.path = Hole(start.hole.node), start
    code = render(tree, as_result=bool(raised_by(tree)))
    return raise_late(resume(cx, code, choice.kind, tree, choice.arms()), late)


def choose(cx: Context, branches: Callable[[], list[Path]]) -> Value:
    """The value of an expression with branches, each of which leaves its own in `VALUE`."""
    start = Path(cx.path.hole, dict(cx.env))
    paths = branches()
    if not paths:
        raise Ended
    if len(paths) == 1:
        cx.path = paths[0]
        return cx.env.pop(VALUE)
    merged = Merged(cx, start.env, [path.env for path in paths])
    [cx.path] = gather(cx, start, [(merged, paths)])
    value, let = cx.env.pop(VALUE), start.hole.node
    if isinstance(value, Unusable):
        kind_of(value)
    is_plain = isinstance(let, Let) and not let.raises and is_short(let.value)
    if isinstance(let, Let) and is_plain and isinstance(value, Term) and let.pattern == value.code:
        start.hole.node, cx.path = None, Path(start.hole, cx.env)
        code = f"({let.value} : {let.type})" if value.kind != kinds.STR else f"({let.value})"
        return Term(code, value.kind, ATOM).shared(value.sharing)
    return value


def giving(cx: Context, compute: Callable[[], Value]) -> Callable[[], None]:
    """A step for `Context.each` that leaves a value for `choose`."""

    def step() -> None:
        value = compute()
        cx.env[VALUE] = value

    return step
