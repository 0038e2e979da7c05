"""Conditions that are often true of an object's fields, as Python."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from pytest_leanproof.reprove.translate.kinds import COLLECTIONS, INT, Kind

_MOST_NUMBERS = 8
_BETWEEN_NUMBERS = ("==", "<", ">", "<=", ">=")


def candidates(
    changing: Mapping[str, Kind],
    fixed: Mapping[str, Kind],
    histories: Mapping[str, Kind],
    least: Mapping[str, int],
) -> Iterator[str]:
    """The likeliest to be of use come first. Each key is an expression."""
    yield from (f"{name} >= {value}" for name, value in least.items())
    numbers, bounds = _numbers(changing), _numbers(fixed)
    for a, b in [*itertools.combinations(numbers, 2), *itertools.product(numbers, bounds)]:
        yield from (f"{a} {relation} {b}" for relation in _BETWEEN_NUMBERS)
    groups = dict(_groups({**histories, **changing}))
    for name, item in groups.items():
        for y, kind in _parts_of("y", item):
            for number in [*numbers, *bounds, "0"] if kind == INT else ():
                for relation in _BETWEEN_NUMBERS[1:]:
                    yield f"all({y} {relation} {number} for y in {name})"
        yield from (f"{each} == sum({name})" for each in numbers if item == INT)
    for (a, one), (b, other) in itertools.permutations(
        {**groups, **dict(_groups(fixed))}.items(), 2
    ):
        if a in groups and one.lean() == other.lean():
            yield f"all(y in {b} for y in {a})"
            if a < b:
                yield f"all(y not in {b} for y in {a})"
    for name, kind in changing.items():
        if kind.name == "list":
            yield f"len(set({name})) == len({name})"
        elif kind.name == "option" and kind.of[0] == INT:
            yield from (f"{name} is None or {name} <= {each}" for each in [*numbers, *bounds])
    for (a, b), total in itertools.product(itertools.combinations(numbers, 2), [*numbers, *bounds]):
        if total not in (a, b):
            yield f"{a} + {b} == {total}"


def _numbers(variables: Mapping[str, Kind]) -> list[str]:
    sized = (*COLLECTIONS, "str", "bytes")
    found = [(name, kind) for name, kind in variables.items() if kind == INT or kind.name in sized]
    return [name if kind == INT else f"len({name})" for name, kind in found[:_MOST_NUMBERS]]


def _groups(variables: Mapping[str, Kind]) -> Iterator[tuple[str, Kind]]:
    """What can be iterated over, with the kind of its items."""
    for name, kind in variables.items():
        if kind.name in COLLECTIONS and not kind.is_empty:
            yield name, kind.of[0]
            if kind.name == "dict":
                yield f"{name}.values()", kind.of[1]


def _parts_of(name: str, kind: Kind) -> list[tuple[str, Kind]]:
    if kind.name == "record":
        return [(f"{name}.{field}", of) for field, of in kind.fields().items()]
    return [(name, kind)]


def tight(sources: Iterable[str], is_true: Callable[[str], bool]) -> Iterator[str]:
    """Those that are true with nothing to spare. A loose bound is mostly chance."""
    return (each for each in sources if is_true(each) and not any(map(is_true, _stronger(each))))


def _stronger(source: str) -> Iterator[str]:
    if sign := re.search(" ([<>])= ", source):
        yield from (source.replace(sign[0], f" {other} ") for other in ("==", sign[1]))
    elif sign := re.search(" [<>] ", source):
        yield source.replace(" < ", " < -1 + ").replace(" > ", " > 1 + ")
