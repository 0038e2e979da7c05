"""Guesses at what is true of an object between its calls. Runs beside the real code."""

import ast
import contextlib
import copy
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.messages import RETURNED
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.claims import LiveClaim
from pytest_leanproof.differential.worker.limits import ANY_STEPS
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.reprove.automation.invariants import Invariant, Part
from pytest_leanproof.reprove.automation.observing import Variables, holds_in_all
from pytest_leanproof.reprove.automation.stateful.templates import candidates, tight
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.frames import Frame
from pytest_leanproof.reprove.translate.kinds import Kind, kind_of_type
from pytest_leanproof.reprove.translate.loops import Loop
from pytest_leanproof.reprove.translate.propositions import demand, proposition
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import CONSTANT
from pytest_leanproof.reprove.translate.sources import Source
from pytest_leanproof.reprove.translate.stateful.machine import translate_class
from pytest_leanproof.reprove.translate.stateful.state import NOW, State
from pytest_leanproof.reprove.translate.stateful.statements import Statement
from pytest_leanproof.reprove.translate.values import AND, ATOM, Term, Value

_TRIES, _RUNS, _LARGEST_INPUT = 1500, 400, 4000
_MOST_GUESSES = 12


def of_object(
    caller: Caller, claim: LiveClaim, others: Iterable[LiveClaim], constants: Constants, model: str
) -> list[Invariant]:
    """That of the object, then one for each loop. `model` is the text that they are about."""
    assert claim.rule
    kind, driver = claim.rule.kind, claim.rule.driver
    state: State | None = None
    loops: Sequence[Loop] = ()
    with contextlib.suppress(Declined):
        for machine in translate_class(driver):
            if machine.state.declaration() in model:
                state, loops = machine.state, machine.model.loops
    if kind == "interleaving" or not claim.rule.given.check:
        return []
    if kind == "permuting":
        return [Invariant("", "a b", tuple(_alike(state)))] if state else []
    statement = Statement(claim)
    claimed = [_of_view(each) for each in others if each is not claim]
    parts = [Part(text, True) for text in claimed if text]
    if state:
        guessed = _Guesser(caller, statement, state).guesses(constants)
        parts += [Part(text, False) for text in guessed]
    own = [Part(text, True) for text in [_of_view(claim)] if text]
    within = [_of_loop(each, state, [*own, *parts]) for each in loops] if state else []
    fields = state.fields.values() if state else ()
    fixed = [Part(f"self.{f.label} = made.{f.label}", True) for f in fields if not f.changes]
    binders = "made past self" if kind == "history" else "made self"
    return [Invariant("", binders, (*fixed, *parts)), *within]


def _of_view(claim: LiveClaim) -> str | None:
    """An invariant that the user has claimed, as a fact about the state."""
    assert claim.rule
    if claim.rule.kind == "invariant" and claim.check and not claim.info.known_bug:
        with contextlib.suppress(Declined):
            statement = Statement(claim)
            text = statement.condition({"self": statement.view("(view self)")})
            return f"({statement.resolved(text)})"
    return None


def _alike(state: State) -> Iterator[Part]:
    """States are alike if they differ only in the order within sets and dicts."""
    for field in state.fields.values():
        a, b = f"a.{field.label}", f"b.{field.label}"
        if field.kind.name == "set":
            yield Part(f"(∀ x, x ∈ {a} ↔ x ∈ {b})", True)
        elif field.kind.name == "dict":
            yield Part(f"(∀ key, Py.Dict.get? {a} key = Py.Dict.get? {b} key)", True)
            yield Part(f"(Py.Dict.keys {a}).Nodup ∧ (Py.Dict.keys {b}).Nodup", True)
        else:
            yield Part(f"{a} = {b}", True)


def _of_loop(loop: Loop, state: State, parts: Sequence[Part]) -> Invariant:
    """What is true between calls may be true between passes. A loop often only adds, or drops."""
    fields = {at: state.fields[name] for at, name in loop.attributes.items()}
    names = [f"{fields[at].label}''" if at in fields else "_" for at in range(len(loop.state))]
    found = []
    for at, field in fields.items():
        now, then = names[at], f"self.{field.label}"
        if field.kind.name in (*kinds.COLLECTIONS, "int"):
            size = "" if field.kind == kinds.INT else ".length"
            found += [Part(f"{now}{size} {sign} {then}{size}", False) for sign in "≤≥"]
        if field.kind.name in kinds.COLLECTIONS:
            found += [Part(f"(∀ y ∈ {a}, y ∈ {b})", False) for a, b in ((now, then), (then, now))]
    changes = ", ".join(f"{field.label} := {names[at]}" for at, field in fields.items())
    current = f"{{ {'self with ' * (len(fields) < len(state.fields))}{changes} }}"
    for part in parts if fields else ():
        if not part.is_main and not any(f"self.{f.label}" in part.text for f in fields.values()):
            continue
        found.append(Part(f"(fun self : {state.name} => {part.text}) {current}", part.is_main))
    pattern = f"({', '.join(names)})" if names[1:] else "".join(names) or "_"
    if loop.item:
        return Invariant("py_for", f"_ {pattern}", tuple(found))
    return Invariant("py_while", pattern, tuple(found))


class _Guesser:
    """A guess is Python. It names each field as `field__N`, the arguments, and `history`."""

    def __init__(self, caller: Caller, statement: Statement, state: State) -> None:
        self.caller, self.statement, self.state = caller, statement, state
        self.driver = statement.driver
        self.names = {f"field__{at}": name for at, name in enumerate(state.fields)}
        self.is_history = statement.rule.kind == "history"

    def guesses(self, constants: Constants) -> list[str]:
        states = list(self._observed(constants))
        fields = {each: self.state.fields[name] for each, name in self.names.items()}
        changing = {each: field.kind for each, field in fields.items() if field.changes}
        fixed = {each: field.kind for each, field in fields.items() if not field.changes}
        for name, term in self.statement.made_with.items():
            if not any(all(state[name] == state[each] for state in states) for each in fixed):
                fixed[name] = term.kind
        sources = candidates(changing, fixed, dict(self._histories()), _constants(states, changing))
        kept = tight(sources, lambda source: bool(states) and holds_in_all(source, states))
        texts = dict.fromkeys(filter(None, map(self._in_lean, kept)))
        return [each for each in texts if each != "True"][:_MOST_GUESSES]

    def _histories(self) -> Iterator[tuple[str, Kind]]:
        """The lists of arguments and results that the claim speaks of."""
        wanted = self.statement.wanted if self.is_history else ()
        for method in (each for each in self.driver.methods if each.label in wanted):
            given = {each.name: kind_of_type(each.type) for each in method.arguments.parameters}
            given["result"] = result = kind_of_type(method.returns)
            test = " if e.result" * (result == kinds.BOOL and "result" in wanted)
            for name, kind in given.items():
                if name in wanted and kind.name in ("int", "str", "option"):
                    known = f" if e.{name} is not None" * (kind.name == "option")
                    source = f"[e.{name} for e in history.{method.label}{test}{known}]"
                    yield source, kinds.list_of(kind.of[0] if known else kind)

    def _observed(self, constants: Constants) -> Iterator[Variables]:
        arguments, draw = self.driver.signature.arguments, Draw("invariants", constants)
        cases = (arguments.generate(draw) for _ in range(_TRIES))
        small = (each for each in cases if arguments.magnitude(each) <= _LARGEST_INPUT)
        states = (self.caller.guarded(0, ANY_STEPS, self._state_after, each) for each in small)
        return itertools.islice((each for each in states if isinstance(each, dict)), _RUNS)

    def _state_after(self, case: Wire) -> Variables | None:
        driver, made = copy.copy(self.driver), []

        def make(*args: Any, **kwargs: Any) -> Any:
            made.append(self.driver.maker(*args, **kwargs))
            return made[0]

        driver.maker = make
        outcome = Caller(driver, driver.signature, self.caller.meter, self.caller.sandbox).outcome(
            case
        )
        if outcome[0] != RETURNED:
            return None
        found = {each: _read(driver, self.state, made[0], n) for each, n in self.names.items()}
        pairs = zip(driver.signature.made_with.parameters, case, strict=False)
        found |= {each.name: each.type.decode(wire) for each, wire in pairs}
        if self.is_history:
            found["history"] = self.statement.rule.whole(case[-1], outcome[1])["history"]()
        return found

    @functools.cached_property
    def _scope(self) -> dict[str, Value]:
        scope: dict[str, Value] = dict(self.statement.made_with)
        for each, name in self.names.items():
            field = self.state.fields[name]
            scope[each] = Term(f"self.{field.label}", field.kind, ATOM).shared(CONSTANT)
        return scope | {"history": self.statement.history("past")}

    def _in_lean(self, source: str) -> str | None:
        cx, node = self.statement.cx, ast.parse(source, mode="eval").body
        builtins_only = FunctionType(holds_in_all.__code__, {})
        cx.frame = Frame(next(cx.serial), builtins_only, Source("", ()), frozenset(self._scope))
        cx.env.update({(cx.frame.number, name): each for name, each in self._scope.items()})
        with contextlib.suppress(Declined):
            return self.statement.resolved(proposition(cx, lambda: demand(cx, node)).at(AND + 1))
        return None


def _read(driver: Driver, state: State, subject: object, name: str) -> object:
    if name == NOW:
        return driver.clock.now
    bounded = (each for each, field in state.fields.items() if field.kind.limit == name)
    if holder := next(bounded, None):
        return getattr(subject, holder).maxlen
    return getattr(subject, name)


def _constants(states: Sequence[Variables], variables: Mapping[str, Kind]) -> dict[str, int]:
    """The least value that each number was seen to take, where that is its first."""
    numbers = (name for name, kind in variables.items() if kind == kinds.INT and states)
    least = {name: min(state[name] for state in states) for name in numbers}
    return {
        name: int(value)
        for name, value in least.items()
        if abs(value) <= _LARGEST_INPUT
        and sum(state[name] == value for state in states) * 20 > len(states)
    }
