"""The guesses that real runs do not refute, in Lean. Runs beside the real code."""

import ast
import contextlib
import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import OutsideDomain
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.claims import LiveClaim
from pytest_leanproof.differential.worker.conditions import parameter_names
from pytest_leanproof.differential.worker.limits import ANY_STEPS
from pytest_leanproof.reprove.automation.guesses import SEEN, Guess, Guesser, initial
from pytest_leanproof.reprove.automation.observing import LoopWatcher, Variables, holds_in_all
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.frames import Frame
from pytest_leanproof.reprove.translate.loops import Loop
from pytest_leanproof.reprove.translate.propositions import demand, proposition
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import CONSTANT
from pytest_leanproof.reprove.translate.sources import Source, body_of, find_source
from pytest_leanproof.reprove.translate.text import scoped
from pytest_leanproof.reprove.translate.values import AND

_TRIES, _RUNS, _LARGEST_INPUT = 3000, 200, 40
_MOST_PARTS = 24


@dataclass(frozen=True)
class Part:
    text: str
    is_main: bool


@dataclass(frozen=True)
class Invariant:
    """`tactic` takes `fun binders => ...` with any of the parts. They name the arguments too."""

    tactic: str
    binders: str
    parts: tuple[Part, ...]


def parameter_names_in_lean(signature: Signature) -> list[str]:
    cx = Context(signature.declared())
    tokens = [cx.names.new(each.name, None) for each in signature.parameters]
    return cx.names.resolve(scoped(tokens, " ".join(tokens))).split()


def guess_invariants(
    caller: Caller, claim: LiveClaim, loops: Sequence[Loop], constants: Constants
) -> list[Invariant]:
    signature, function = caller.signature, inspect.unwrap(caller.function)
    check = claim.check if claim.info.form == "lambda" else None
    owner = check if isinstance(check, FunctionType) else getattr(function, "__func__", function)
    if not loops or not isinstance(owner, FunctionType):
        return []
    parameters = {each.name: kinds.kind_of_type(each.type) for each in signature.parameters}
    states: dict[Loop, list[Variables]] = {loop: [] for loop in loops}
    for loop, variables in _observed(caller, claim, loops, constants):
        states[loop].append(variables)
    found = []
    for loop in loops:
        guesses = Guesser(loop, parameters).guesses(
            _formula(check) if isinstance(check, FunctionType) else None
        )
        kept = _unrefuted(guesses, states[loop], _scope_of(owner)) if states[loop] else []
        found.append(_in_lean(loop, kept, signature, owner))
    return found


def _formula(check: FunctionType) -> ast.expr | None:
    with contextlib.suppress(Declined):
        last = body_of(find_source(check)[1])[-1]
        return last.value if isinstance(last, ast.Return) else None
    return None


def _scope_of(function: FunctionType) -> dict[str, Any]:
    return {**function.__globals__, **inspect.getclosurevars(function).nonlocals}


def _observed(
    caller: Caller, claim: LiveClaim, loops: Sequence[Loop], constants: Constants
) -> Iterator[tuple[Loop, Variables]]:
    """States of the loops, on small inputs that meet the claim's assumptions."""
    arguments, draw, watcher = (
        caller.signature.arguments,
        Draw("invariants", constants),
        LoopWatcher(loops),
    )
    names = [each.name for each in arguments.parameters]
    assuming = claim.assuming if claim.info.arguments is None else None
    runs = 0
    for attempt in range(_TRIES):
        case = arguments.generate(draw)
        if runs == _RUNS or arguments.magnitude(case) > _LARGEST_INPUT * (1 + 100 * (attempt % 2)):
            continue
        try:
            given = dict(zip(names, arguments.decode(case), strict=True))
            if assuming and not assuming(
                **{name: given[name] for name in parameter_names(assuming)}
            ):
                continue
        except (OutsideDomain, Exception):
            continue
        runs += 1
        begun = {initial(name): value for name, value in given.items()}
        seen = caller.guarded(
            0, ANY_STEPS, lambda case: watcher.watch(lambda: caller.outcome(case)), case
        )
        for loop, variables in seen if isinstance(seen, list) else ():
            yield loop, {**begun, **variables}


def _unrefuted(
    guesses: Sequence[Guess], states: Sequence[Variables], scope: Mapping[str, Any]
) -> list[Guess]:
    scopes = [{**scope, **state} for state in states[:: 1 + len(states) // 1500]]
    kept = []
    for guess in guesses:
        # What speaks of the items passed often needs there to be one.
        later = f"len({SEEN}) == 0 or ({guess.source})"
        if holds_in_all(guess.source, scopes):
            kept.append(guess)
        elif guess.is_main and any(each[SEEN] for each in states) and holds_in_all(later, scopes):
            kept.append(Guess(later, True))
    # Of `<`, `==` and `<=` between the same two, the strongest says it all.
    sources = {each.source for each in kept}
    kept = [each for each in kept if each.is_main or not sources & set(_stronger(each.source))]
    return sorted(kept, key=lambda guess: not guess.is_main)


def _stronger(source: str) -> Iterator[str]:
    if " <= " in source or " >= " in source:
        yield source.replace(" <= ", " == ").replace(" >= ", " == ")
    if source.endswith(" >= -1"):
        yield source.replace("-1", "0")
    if source.startswith("len(") and source.endswith(" >= 0"):
        yield source


def _in_lean(
    loop: Loop, guesses: Sequence[Guess], signature: Signature, owner: FunctionType
) -> Invariant:
    cx = Context(signature.declared(), self_contained=True)
    outer = {
        initial(each.name): cx.variable(each.name, kinds.kind_of_type(each.type))
        for each in signature.parameters
    }
    state = [(name, cx.variable(name.removesuffix("__"), kind)) for name, kind in loop.state]
    seen = {SEEN: cx.variable("seen", kinds.list_of(loop.item))} if loop.item else {}
    variables = {**outer, **dict(state), **seen}
    cx.frame = Frame(next(cx.serial), owner, Source("", ()), frozenset(variables))
    cx.env.update(
        {(cx.frame.number, name): each.shared(CONSTANT) for name, each in variables.items()}
    )
    parts: dict[str, bool] = {}
    for guess in guesses:
        node = ast.parse(guess.source, mode="eval").body
        with contextlib.suppress(Declined):
            parts.setdefault(proposition(cx, lambda: demand(cx, node)).at(AND + 1), guess.is_main)  # noqa: B023 - called at once
    parts.pop("True", None)
    codes = [variable.code for _, variable in state]
    pattern = f"({', '.join(codes)})" if codes[1:] else "".join(codes) or "_"
    inner, first = (
        [*(each.code for each in seen.values()), *codes],
        [each.code for each in outer.values()],
    )
    binders = " ".join([*(each.code for each in seen.values()), pattern])
    # The arguments stand in the inner scope too, so that no variable of the loop hides one.
    text = scoped(first, scoped(inner, "\0".join([" ".join(first), binders, *parts])))
    _, binders, *texts = cx.names.resolve(text).split("\0")
    found = [Part(*pair) for pair in zip(texts, parts.values(), strict=True)]
    return Invariant("py_for" if loop.item else "py_while", binders, tuple(found[:_MOST_PARTS]))
