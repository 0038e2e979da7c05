"""Makes lists of calls: at random, by going on from earlier ones, and all short ones in order."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pytest_leanproof.differential.draw import Draw
from pytest_leanproof.differential.leaves import leaves, with_part
from pytest_leanproof.differential.messages import RETURNED
from pytest_leanproof.differential.signature import Arguments, Parameter
from pytest_leanproof.differential.stateful.types import (
    CallType,
    HandleType,
    NaturalType,
    TraceType,
    last_view,
)
from pytest_leanproof.differential.types import PyType, Wire
from pytest_leanproof.differential.types.containers import ListType, Product
from pytest_leanproof.differential.types.finite import every_value
from pytest_leanproof.differential.types.unions import OptionType

_OPENING = 500
_MOST_REMEMBERED = 3000
_LONGEST_REMEMBERED = 24
_FIRST_CREDIT, _TRIES_AT_CAP = 20_000, 8
_LENGTHS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 12)

# Values that a sequence has passed or got back: by their sort, and by a parameter's name too.
Pool = dict[object, list[Wire]]


def _sort(kind: PyType) -> str:
    return kind.python() if isinstance(kind, HandleType) else repr(kind.shape())


class CallsType(ListType):
    """Calls of the methods numbered in `tags`. Later ones mostly reuse the values of earlier."""

    def __init__(self, call: CallType, tags: Sequence[int] = ()) -> None:
        super().__init__(call)
        self.call, self.tags = call, tags or range(len(call.methods))
        self._slots = [
            [(each.type, _sort(each.type), each.name) for each in method.arguments.parameters]
            for method in call.methods
        ]

    def generate(self, draw: Draw) -> Wire:
        return self.more(defaultdict(list), draw.pick(_LENGTHS), draw)

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        if draw.random() < 0.5 and wire:
            at, to = draw.below(len(wire)), draw.below(len(wire))
            rest = wire[:at] + wire[at + 1 :]
            return rest[:to] + wire[at : at + 1] * draw.pick((0, 1, 1, 2)) + rest[to:]
        cut = draw.below(len(wire) + 1)
        return wire[:cut] + self.more(self.pool_of(wire), 1, draw) + wire[cut:]

    def pool_of(self, calls: Wire) -> Pool:
        pool: Pool = defaultdict(list)
        for tag, *values in calls[-_LONGEST_REMEMBERED:]:
            for (_, sort, name), value in zip(self._slots[tag], values, strict=True):
                pool[sort].append(value)
                pool[sort, name].append(value)
        return pool

    def more(self, pool: Pool, count: int, draw: Draw) -> Wire:
        # With some methods left out, the others can drive the state far in one direction.
        tags = self.tags if draw.random() < 0.5 else [draw.pick(self.tags) for _ in range(3)]
        calls = []
        draw.depth += 1
        for _ in range(count):
            calls.append(call := [draw.pick(tags)])
            for kind, sort, name in self._slots[call[0]]:
                roll = draw.random()
                earlier = (pool[sort, name] if roll < 0.3 else None) or pool[sort]
                if earlier and (roll < 0.6 or type(kind) is HandleType) and roll < 0.92:
                    value = draw.pick(earlier)
                    value = kind.tweak(value, draw) if 0.52 < roll < 0.6 else value
                else:
                    value = kind.generate(draw)
                pool[sort].append(value)
                pool[sort, name].append(value)
                call.append(value)
        draw.depth -= 1
        return calls

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        """Longer by calls like its own that differ in their first argument, so that caps fill."""
        if not 0 < len(wire) < measure <= 5000:
            return wire[: max(measure, 0)]
        added = []
        for number in range(len(wire), measure):
            tag, *values = wire[number % len(wire)]
            if values and (kind := self._slots[tag][0][0]).python() in ("int", "str"):
                values[0] = str(number) if kind.python() == "str" else number
            added.append([tag, *values])
        return wire + added

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        yield from itertools.takewhile(lambda each: len(each) < len(wire), super().simpler(wire))
        if len(wire) <= 12:  # calls that undo each other, such as a push and its pop
            for first, second in itertools.combinations(range(len(wire)), 2):
                yield wire[:first] + wire[first + 1 : second] + wire[second + 1 :]

    def is_mutable(self) -> bool:
        return False

    def of_length(self, length: int) -> Iterator[Wire]:
        alphabet = [
            [tag, *values]
            for tag in self.tags
            for values in _combinations([kind for kind, _, _ in self._slots[tag]], 8)
        ]
        return map(list, itertools.product(alphabet, repeat=length))


class _Choice(NaturalType):
    def generate(self, draw: Draw) -> Wire:
        return draw.below(12)


class ScheduleType(ListType):
    """The first argument of `Py.interleave` and `Py.shuffle`."""

    def __init__(self) -> None:
        super().__init__(_Choice())

    def generate(self, draw: Draw) -> Wire:
        return [self.item.generate(draw) for _ in range(draw.pick(_LENGTHS))]

    def is_mutable(self) -> bool:
        return False


def interleave(schedule: Sequence[int], threads: Sequence[Sequence[Wire]]) -> list[Wire]:
    """As `Py.interleave`."""
    left, order = [list(thread) for thread in threads], []
    for choice in schedule:
        if left := [thread for thread in left if thread]:
            order.append(left[choice % len(left)].pop(0))
    return order + list(itertools.chain(*left))


def _few(kind: PyType, depth: int = 0) -> list[Wire]:
    """Two or three small values: enough to tell the same argument from another."""
    if isinstance(kind, HandleType):
        return [0, 1]
    if (every := every_value(kind, 6)) is not None:
        return every
    if isinstance(kind, OptionType):
        return [None, *([each] for each in _few(kind.item, depth + 1)[:1] if depth < 3)]
    if isinstance(kind, Product) and depth < 3:
        return [kind.assemble(None, list(p)) for p in _combinations(kind.items, 8, depth + 1)]
    if kind.python() == "str":
        return ["a", "b"]
    found = (kind.with_measure(kind.simplest(), measure) for measure in (1, 2))
    return list({repr(each): each for each in found}.values())


def _combinations(kinds: Sequence[PyType], most: int, depth: int = 0) -> list[tuple[Wire, ...]]:
    choices = [_few(kind, depth) for kind in kinds]
    # Those that differ from the first in fewest places come first, so that every place varies.
    picks = itertools.islice(itertools.product(*(range(len(each)) for each in choices)), 4096)
    return [
        tuple(each[at] for each, at in zip(choices, pick, strict=True))
        for pick in sorted(picks, key=lambda pick: sum(map(bool, pick)))[:most]
    ]


def shortest_first(arguments: Arguments) -> Iterator[Wire]:
    """Every list of calls and every schedule over a few values, by length."""
    kinds = arguments.items
    fixed = _combinations([k for k in kinds if not isinstance(k, CallsType | ScheduleType)], 8)
    has_calls = any(isinstance(kind, CallsType) for kind in kinds)

    def varying(kinds: Sequence[PyType], length: int) -> Iterator[tuple[Wire, ...]]:
        if not kinds:
            yield ()
            return
        widths = range(length, 1, -1) if has_calls else [3] * length
        first, schedules = kinds[0], map(list, itertools.product(*map(range, widths)))
        for value in first.of_length(length) if isinstance(first, CallsType) else schedules:
            yield from ((value, *rest) for rest in varying(kinds[1:], length))

    growing = [kind for kind in kinds if isinstance(kind, CallsType | ScheduleType)]
    for length in range(_LONGEST_REMEMBERED if growing else 0):
        for values, others in ((v, o) for v in varying(growing, length) for o in fixed):
            sources = iter(others), iter(values)
            yield [next(sources[kind in growing]) for kind in kinds]


class OrderedArguments(Arguments):
    """Inputs that hold calls or a schedule. The short ones are all tried, shortest first."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        super().__init__(parameters)
        self._growing = [at for at, kind in enumerate(self.items) if isinstance(kind, CallsType)]
        self._credit = _FIRST_CREDIT
        self._at_caps: Counter[int] = Counter()

    def affords(self, case: Wire, draw: Draw) -> bool:
        """A trace holds a view for each call, so its size can grow as the square of its length.

        Short sequences earn the credit for long ones. One as long as a constant may fill a cap.
        """
        length = sum(len(case[at]) for at in self._growing)
        if length <= _LONGEST_REMEMBERED:
            self._credit += 4
            return True
        is_at_cap = any(0 <= length - cap <= 2 for cap in draw.constants.lengths)
        if is_at_cap and self._at_caps[length] < _TRIES_AT_CAP:
            self._at_caps[length] += 1
            return True
        if length**2 > self._credit:
            return False
        self._credit -= length**2
        return True

    def opening(self) -> list[Wire]:
        return list(itertools.islice(shortest_first(self), _OPENING))


class SequenceArguments(OrderedArguments):
    """The constructor's arguments, then the calls.

    An id or a token is known only once a call has returned it. So sequences that reached a new
    state are remembered with what they got back, and later ones go on from there.
    """

    def __init__(self, made_with: Sequence[Parameter], calls: Parameter, trace: TraceType) -> None:
        super().__init__([*made_with, calls])
        assert isinstance(calls.type, CallsType)
        self.calls, self.trace = calls.type, trace
        self._states: set[int] = set()
        self._remembered: list[tuple[Wire, Wire]] = []

    def made_up_result(self, case: Wire, kind: PyType, draw: Draw) -> Wire:
        """Each call gets a reply of its own kind, often with a value that was seen before."""
        view, pool = self.trace.view, self.calls.pool_of(case[-1])

        def reply(tag: int) -> Wire:
            returns = self.trace.reply.methods[tag].returns
            value = returns.generate(draw)
            for leaf in leaves(returns, value, 3):
                if (seen := pool[_sort(leaf.kind)]) and draw.random() < 0.5:
                    value = with_part(returns, value, leaf.path, draw.pick(seen))
                seen.append(leaf.wire)
            return [RETURNED, [tag, value][: 1 + self.trace.reply.methods[tag].has_result]]

        return [view.generate(draw), [[reply(call[0]), view.generate(draw)] for call in case[-1]]]

    def learn(self, case: Wire, outcome: Wire) -> None:
        if type(outcome) is not list or outcome[0] != RETURNED:
            return
        trace = outcome[1]
        if 0 < len(trace[1]) < _LONGEST_REMEMBERED and len(self._remembered) < _MOST_REMEMBERED:
            state = repr([last_view(trace), [done[0] for done in trace[1][-3:]]])
            if len(state) < 1000 and hash(state) not in self._states:
                self._states.add(hash(state))
                self._remembered.append((case, trace))

    def generate(self, draw: Draw) -> Wire:
        if not self._remembered or draw.random() < 0.4:
            return super().generate(draw)
        draw.begin_case()
        (*made_with, calls), trace = draw.pick(self._remembered)
        pool = self.calls.pool_of(calls)
        for item, value in zip(self.items, made_with, strict=False):
            pool[_sort(item)].append(value)
        replies = (reply[1] for reply, _ in trace[1] if reply[0] == RETURNED and reply[1][1:])
        sources = [(self.trace.reply, reply) for reply in replies][-6:]
        for kind, wire in (*sources, (self.trace.view, last_view(trace))):
            for leaf in leaves(kind, wire, 8):
                pool[_sort(leaf.kind)].append(leaf.wire)
        return [*made_with, calls + self.calls.more(pool, draw.pick((1, 1, 2, 3)), draw)]
