"""Claims about every permutation of some calls, or every interleaving of some threads."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pytest_leanproof.differential.signature import Parameter
from pytest_leanproof.differential.stateful.sequences import (
    CallsType,
    OrderedArguments,
    ScheduleType,
    interleave,
)
from pytest_leanproof.differential.stateful.types import Encoded, last_view
from pytest_leanproof.differential.types import Mismatch, OutsideDomain, TooLarge, Wire
from pytest_leanproof.differential.worker.conditions import Unmet, names_given
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.differential.worker.stateful.rules import Given, Rule, Scope
from pytest_leanproof.errors import LeanProofError


def _tags(driver: Driver, option: str, given: object) -> list[int]:
    labels = [each.label for each in driver.methods]
    names = [name.strip("_") if name not in labels else name for name in names_given(option, given)]
    if not names or not set(names) <= set(labels):
        raise LeanProofError(f"{option} is {given!r}, not a list of some of: {', '.join(labels)}")
    return [labels.index(name) for name in names]


class _Orders:
    """A claim about several calls of the driver, as if a user had written it: `f` comes first.

    Its inputs are the constructor's arguments, its own, and a schedule.
    """

    rule: Rule

    def __init__(self, driver: Driver, own: Sequence[Parameter]) -> None:
        self.signature = driver.signature
        given = [*self.signature.made_with.parameters, *own, Parameter("schedule", ScheduleType())]
        self.arguments = OrderedArguments([Parameter(each.name, each.type) for each in given])

    def __call__(self, f: Callable[..., Encoded], *values: Any) -> bool:
        case, count = self.arguments.encode(values), len(self.signature.made_with.parameters)

        def run(calls: Wire) -> Wire:
            given = [*values[:count], [Encoded(call) for call in calls]]
            positional, named = self.signature.arguments.as_passed([*case[:count], calls], given)
            try:
                return f(*positional, **named).wire
            except (Mismatch, TooLarge, OutsideDomain, MemoryError, RecursionError):
                raise
            except Exception as error:  # no object was made
                raise Unmet from error

        return self.rule.holds_in(iter([self.scope(case[count:-1], case[-1], run)]), case)

    def scope(self, own: Wire, schedule: Wire, run: Callable[[Wire], Wire]) -> Scope:
        raise NotImplementedError


class Permuting(_Orders):
    def __init__(self, driver: Driver, given: Given, methods: object) -> None:
        self.tags, calls = _tags(driver, "permuting", methods), driver.signature.parameters[-1]
        super().__init__(
            driver, [Parameter(calls.name, CallsType(driver.signature.calls.call, self.tags))]
        )
        self.rule = Rule(driver, "permuting", given)

    def scope(self, own: Wire, schedule: Wire, run: Callable[[Wire], Wire]) -> Scope:
        [calls] = own
        if any(call[0] not in self.tags for call in calls):
            raise Unmet
        first, second = run(calls), run(interleave(schedule, [[call] for call in calls]))
        views = {
            "one": self.rule.view(last_view(first)),
            "other": self.rule.view(last_view(second)),
        }
        return self.rule.whole(calls, first) | views


class Interleaving(_Orders):
    """Within a thread, parameters of one name get one value. `slots` has them for each thread."""

    def __init__(self, driver: Driver, given: Given, threads: object) -> None:
        if not isinstance(threads, list | tuple) or len(threads) < 2:
            raise LeanProofError(
                f"interleaving is {threads!r}, not a list of two or more lists of method names"
            )
        self.threads = [_tags(driver, "interleaving", each) for each in threads]
        self.slots: list[dict[str, int]] = []
        own: list[Parameter] = []
        for number, tags in enumerate(self.threads, 1):
            self.slots.append(slots := {})
            for each in (p for tag in tags for p in driver.methods[tag].arguments.parameters):
                if each.name not in slots:
                    slots[each.name] = len(own)
                    own.append(Parameter(f"{each.name}_{number}", each.type))
                elif own[slots[each.name]].type.python() != each.type.python():
                    raise LeanProofError(f"the steps of one thread give `{each.name}` two types")
        super().__init__(driver, own)
        self.own = own
        self.names = list(dict.fromkeys(name for slots in self.slots for name in slots))
        self.rule = Rule(driver, "interleaving", given, self.names)

    def scope(self, own: Wire, schedule: Wire, run: Callable[[Wire], Wire]) -> Scope:
        methods = self.signature.calls.call.methods
        threads = [
            [
                [tag, *(own[slots[p.name]] for p in methods[tag].arguments.parameters)]
                for tag in tags
            ]
            for tags, slots in zip(self.threads, self.slots, strict=True)
        ]

        def values(name: str) -> list[Any]:
            places = (slots[name] for slots in self.slots if name in slots)
            return [self.own[at].type.decode(own[at]) for at in places]

        calls = interleave(schedule, threads)
        return {name: partial(values, name) for name in self.names} | self.rule.whole(
            calls, run(calls)
        )


ORDERS: dict[str, type[Permuting | Interleaving]] = {
    "permuting": Permuting,
    "interleaving": Interleaving,
}
