"""The numbers and strings that running code can see, already folded by Python."""

import enum
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, MappingProxyType, ModuleType
from typing import Any

from pytest_leanproof.differential.worker.observer import is_standard
from pytest_leanproof.differential.worker.patterns import samples_of

_MOST_ITEMS = 60
_REGEX_CALLS = {"re", "sub", "subn", "match", "fullmatch", "search", "findall", "finditer"}


def constants_of(codes: Iterable[CodeType]) -> list[object]:
    by_file: dict[object, dict[str, Any]] = {
        vars(module).get("__file__"): vars(module)
        for module in list(sys.modules.values())
        if type(module) is ModuleType
    }
    found: list[object] = []
    for code in codes:
        scope = by_file.get(code.co_filename, {})
        named = [scope[name] for name in code.co_names if name in scope]
        owners = [each for each in named if type(each) is ModuleType or isinstance(each, type)]
        named += [vars(o)[name] for o in owners for name in code.co_names if name in vars(o)]
        if is_standard(code.co_filename):  # its dicts are caches, full of what pytest has done
            named = [each for each in named if type(each) is not dict]
        function = scope.get(code.co_name)
        named += getattr(function, "__defaults__", None) or ()
        docstring = getattr(function, "__doc__", None)
        own = list(_flattened([*(c for c in code.co_consts if c is not docstring), *named], 3))
        if not _REGEX_CALLS.isdisjoint(code.co_names) and not is_standard(code.co_filename):
            patterns = (each for each in own if isinstance(each, str) and re.escape(each) != each)
            own += [sample for each in list(patterns)[:10] for sample in samples_of(each)]
        found += own
    return found


def _flattened(values: Iterable[Any], depth: int) -> Iterator[object]:
    for value in values:
        if isinstance(value, enum.Enum):
            value = value.value
        if type(value) in (int, float, str, bytes):
            yield value
        elif isinstance(value, re.Pattern) and isinstance(value.pattern, str):
            yield from samples_of(value.pattern, value.flags)
            yield from re.findall(r"[A-Za-z]{2,}|\S", re.sub(r"\\[A-Za-z]", " ", value.pattern))
            yield from map(int, re.findall(r"\d{1,6}", value.pattern))
        elif isinstance(value, CodeType):
            yield from _flattened(value.co_consts, depth)
        elif type(value) is range:
            yield from (value.start, value.stop)
        elif depth and type(value) in (tuple, list, set, frozenset):
            items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
            yield from _flattened(items[:_MOST_ITEMS], depth - 1)
        elif depth and type(value) in (dict, MappingProxyType):
            yield from _flattened(list(itertools.islice(value.items(), _MOST_ITEMS)), depth)
