"""Domains that are small enough to try whole."""

import itertools
import math

from pytest_leanproof.differential.types.base import PyType, Wire
from pytest_leanproof.differential.types.containers import Product
from pytest_leanproof.differential.types.narrowed import Constrained, Converted, Listed
from pytest_leanproof.differential.types.records import EnumType
from pytest_leanproof.differential.types.scalars import BoolType, NoneType
from pytest_leanproof.differential.types.unions import OptionType, SumType


def every_value(kind: PyType, most: int, depth: int = 0) -> list[Wire] | None:
    """None if there are more than `most`."""
    if isinstance(kind, BoolType | NoneType | EnumType):
        return list(kind.upto(0))
    if isinstance(kind, Listed):
        return kind.values
    if isinstance(kind, Constrained) and kind.shape() == "Int":
        if kind.low is None or kind.high is None or kind.high - kind.low >= most:
            return None
        return [number for number in range(kind.low, kind.high + 1) if number % kind.step == 0]
    if not isinstance(kind, Product | OptionType | SumType | Converted) or depth > 6:
        return None
    members = []
    for member in kind.members():
        if (values := every_value(member, most, depth + 1)) is None:
            return None
        members.append(values)
    if isinstance(kind, OptionType):
        return [None, *([value] for value in members[0])]
    if isinstance(kind, SumType):
        return [[tag, value] for tag, values in enumerate(members) for value in values]
    if math.prod(map(len, members)) > most:
        return None
    return [kind.assemble(None, list(parts)) for parts in itertools.product(*members)]
