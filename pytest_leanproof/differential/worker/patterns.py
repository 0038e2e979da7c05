"""Strings that match a regular expression, or nearly. No branch shows the ways through one."""

import importlib
import random
import re
from collections.abc import Iterator
from typing import Any

# Private, but the only parser of Python's own syntax, and the same from 3.11 to 3.14.
_parser: Any = importlib.import_module("re._parser")

_SAMPLES = 8
_LONGEST_RUN = 150
_CATEGORIES = {"DIGIT": "07٣", "SPACE": " \t\n\xa0", "WORD": "aZ_5é"}


def samples_of(pattern: str, flags: int = 0) -> list[str]:
    try:
        parsed = _parser.parse(pattern, flags)
    except (re.error, RecursionError, OverflowError):
        return []
    rng = random.Random(pattern)
    return ["".join(_sample(parsed, rng, {})) for _ in range(_SAMPLES)]


def _sample(parsed: Any, rng: random.Random, groups: dict[int, str]) -> Iterator[str]:
    for operation, value in parsed:
        match str(operation):
            case "LITERAL":
                yield chr(value)
            case "ANY" | "NOT_LITERAL":
                yield rng.choice("ax1 ")
            case "IN":
                yield "".join(_sample([rng.choice(value)], rng, groups)) or rng.choice("x1 é")
            case "RANGE":
                yield chr(rng.choice(value))
            case "CATEGORY":
                yield rng.choice(_CATEGORIES.get(str(value).removeprefix("CATEGORY_"), "-a "))
            case "BRANCH":
                yield from _sample(rng.choice(value[1]), rng, groups)
            case "SUBPATTERN":
                groups[value[0]] = "".join(_sample(value[3], rng, groups))
                yield groups[value[0]]
            case "GROUPREF":
                yield groups.get(value, "")
            case "ATOMIC_GROUP":
                yield from _sample(value, rng, groups)
            case "ASSERT" | "ASSERT_NOT" if rng.random() < 0.6:
                yield from _sample(value[1], rng, groups)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, inner = value
                counts = (least, most, most + 1) if most < _LONGEST_RUN else (least, least + 1, 2)
                for _ in range(min(rng.choice(counts), _LONGEST_RUN)):
                    yield from _sample(inner, rng, groups)
