"""Claims in Python about a class. The names that a lambda asks for say which kind it is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, Literal

from pytest_leanproof.differential.messages import RETURNED
from pytest_leanproof.differential.stateful.types import last_view
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.differential.worker.conditions import (
    BadAssumption,
    NoCondition,
    Unmet,
    check_names,
    parameter_names,
    truth_of,
)
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.errors import LeanProofError

Condition = Callable[..., object]
Kind = Literal["invariant", "change", "method", "history", "permuting", "interleaving"]
# How to make a fresh value for each name. A call that raised has a class in place of `result`.
Scope = dict[str, Callable[[], Any]]

_OWN_NAMES: dict[Kind, tuple[str, ...]] = {
    "invariant": ("self",),
    "change": ("before", "after"),
    "method": ("self", "before", "after", "result"),
    "history": ("self", "history"),
    "permuting": ("one", "other", "history"),
    "interleaving": ("self", "history"),
}


@dataclass(frozen=True)
class Given:
    """The parts of `@proves` that a rule is made of. `method` is the one that it was put on."""

    check: Condition | None
    assuming: Condition | None
    raises: tuple[type[BaseException], ...]
    method: str | None


def kind_of(given: Given) -> Kind:
    names = {
        name for each in (given.check, given.assuming) if each for name in parameter_names(each)
    }
    if given.method:
        return "method"
    return (
        "history"
        if "history" in names
        else "change"
        if names & {"before", "after"}
        else "invariant"
    )


class Rule:
    """`tag` numbers the method of a claim on one. `more` are names beyond those of its kind."""

    def __init__(self, driver: Driver, kind: Kind, given: Given, more: Sequence[str] = ()) -> None:
        self.driver, self.kind, self.given = driver, kind, given
        self.signature, self.tag = driver.signature, -1
        if given.method:
            names = ["set_" * (each.style == "set") + each.name for each in driver.methods]
            tags = [at for at, name in enumerate(names) if name == given.method]
            if not tags:
                raise LeanProofError(f"{given.method} is never called. Name it in methods=[...].")
            self.tag = tags[0]
            more = [each.name for each in driver.methods[self.tag].arguments.parameters]
        own, others = (
            _OWN_NAMES[kind],
            [*more, *(p.name for p in self.signature.made_with.parameters)],
        )
        self._names: dict[Condition, list[str]] = {}
        for what, function in (("the lambda", given.check), ("assuming", given.assuming)):
            if function:
                hidden = ("after", "result") if what == "assuming" and given.method else ()
                check_names(
                    what, function, dict.fromkeys([*(n for n in own if n not in hidden), *others])
                )
                self._names[function] = names = parameter_names(function)
                for name in set(names) & set(own) & set(others):
                    raise LeanProofError(
                        f"`{name}` is ambiguous, since a parameter has that name. Rename it."
                    )

    def holds(self, case: Wire, outcome: Wire) -> bool:
        """Raises Unmet, BadAssumption, and whatever the lambda does."""
        if outcome[0] != RETURNED:  # no object was made
            raise Unmet
        return self.holds_in(self._scopes(case[-1], outcome[1]), case)

    def holds_in(self, scopes: Iterator[Scope], case: Wire) -> bool:
        pairs = zip(self.signature.made_with.parameters, case, strict=False)
        made_with: Scope = {each.name: partial(each.type.decode, wire) for each, wire in pairs}
        is_met, check = False, self.given.check
        for own in scopes:
            if self._is_assumed(scope := made_with | own):
                is_met = True
                if check is None:
                    break
                if raised := scope.get("<raised>"):
                    if not issubclass(raised(), self.given.raises):
                        return False
                elif not self._asked(check, scope):
                    return False
        if not is_met:
            raise Unmet
        return True

    def _asked(self, function: Condition, scope: Scope) -> bool:
        return truth_of(function(**{name: scope[name]() for name in self._names[function]}))

    def _is_assumed(self, scope: Scope) -> bool:
        try:
            return self.given.assuming is None or self._asked(self.given.assuming, scope)
        except (NoCondition, MemoryError, RecursionError):
            raise
        except Exception as error:
            raise BadAssumption from error

    def view(self, wire: Wire) -> Callable[[], Any]:
        return partial(self.signature.trace.view.decode, wire)

    def whole(self, calls: Wire, trace: Wire) -> Scope:
        return {
            "self": self.view(last_view(trace)),
            "history": partial(self._history, calls, trace),
        }

    def _scopes(self, calls: Wire, trace: Wire) -> Iterator[Scope]:
        if self.kind == "history":
            yield self.whole(calls, trace)
            return
        if self.kind == "invariant":
            yield {"self": self.view(trace[0])}
        for call, before, reply, after in _events(calls, trace):
            if self.kind == "change":
                yield {"before": self.view(before), "after": self.view(after)}
            elif self.kind == "invariant" and after != before:
                yield {"self": self.view(after)}
            elif call[0] == self.tag:
                yield {"self": self.view(before), **self._event(call, before, reply, after)}

    def _event(self, call: Wire, before: Wire, reply: Wire, after: Wire) -> Scope:
        pairs = zip(self.driver.methods[call[0]].arguments.parameters, call[1:], strict=True)
        scope: Scope = {each.name: partial(each.type.decode, wire) for each, wire in pairs}
        if reply[0] == RETURNED:
            scope["result"] = partial(self.signature.trace.reply.result, reply[1])
        else:
            scope["<raised>"] = lambda: self.driver.exceptions[reply[1]]
        return scope | {"before": self.view(before), "after": self.view(after)}

    def _history(self, calls: Wire, trace: Wire) -> "_History":
        """For each method, its calls that returned."""
        found: dict[str, list[Any]] = {each.label: [] for each in self.driver.methods}
        for at, event in enumerate(_events(calls, trace)):
            if event[2][0] == RETURNED:
                values = {name: make() for name, make in self._event(*event).items()}
                found[self.driver.methods[event[0][0]].label].append(
                    _History(**values | {"at": at})
                )
        return _History(**found)


class _History(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise NoCondition(f"reads `{name}` of the history, which has: {', '.join(vars(self))}")


def _events(calls: Wire, trace: Wire) -> Iterator[tuple[Wire, Wire, Wire, Wire]]:
    """As `Py.events`: the call, the view before, the reply and the view after."""
    before = trace[0]
    for call, (reply, after) in zip(calls, trace[1], strict=False):
        yield call, before, reply, after
        before = after
