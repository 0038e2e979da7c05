"""`Annotated[...]` narrows a domain: by annotated-types constraints or a Hypothesis strategy."""

import json
import math
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import annotated_types as at

from pytest_leanproof.differential.types.base import PyType, Wire
from pytest_leanproof.differential.types.narrowed import Constrained, Listed

_STRATEGY_DRAWS = 1000

_COMPARISONS: dict[type, tuple[str, Callable[[Any, Any], object]]] = {
    at.Ge: ("ge", operator.ge),
    at.Gt: ("gt", operator.gt),
    at.Le: ("le", operator.le),
    at.Lt: ("lt", operator.lt),
    at.MinLen: ("min_length", lambda value, least: len(value) >= least),
    at.MaxLen: ("max_length", lambda value, most: len(value) <= most),
    at.MultipleOf: ("multiple_of", lambda value, step: value % step == 0),
    at.Predicate: ("func", lambda value, predicate: predicate(value)),
}


def constrain(base: PyType, metadata: Sequence[object], seed: int) -> PyType:
    """Metadata of other libraries says nothing of the domain, and is passed over."""
    strategies = sys.modules.get("hypothesis.strategies")
    for item in metadata:
        if strategies and isinstance(item, strategies.SearchStrategy):
            base = from_strategy(base, item, "a strategy", seed)
    found = [item for item in _flattened(metadata) if type(item) in _COMPARISONS]
    if not found:
        return base
    checks, words = [], []
    for item in found:
        attribute, compare = _COMPARISONS[type(item)]
        operand = getattr(item, attribute)
        checks.append(_check(compare, operand))
        # A predicate's code is covered by the fingerprint of the signature.
        words.append("Predicate" if isinstance(item, at.Predicate) else repr(item))
    steps = [item.multiple_of for item in found if isinstance(item, at.MultipleOf)]
    step = math.lcm(*(step for step in steps if isinstance(step, int) and step))
    description = f"Annotated[{base.python()}, {', '.join(words)}]"
    return Constrained(base, description, checks, _bounds(base, found), step)


def _check(compare: Callable[[Any, Any], object], operand: object) -> Callable[[Any], object]:
    return lambda value: value is None or compare(value, operand)


def _flattened(metadata: Any) -> Iterator[Any]:
    for item in metadata:
        if isinstance(item, at.GroupedMetadata):
            yield from _flattened(item)
        else:
            yield item


def _bounds(base: PyType, constraints: list[Any]) -> tuple[int | None, int | None]:
    """Limits on `base.measure` that every allowed value meets."""
    whole = base.shape() == "Int"
    lows = [item.min_length for item in constraints if isinstance(item, at.MinLen)]
    highs = [item.max_length for item in constraints if isinstance(item, at.MaxLen)]
    for item in constraints:
        for name, limits, inward in (
            ("ge", lows, 0),
            ("gt", lows, 1),
            ("le", highs, 0),
            ("lt", highs, -1),
        ):
            limit = getattr(item, name, None)
            if isinstance(limit, int) or (isinstance(limit, float) and math.isfinite(limit)):
                limits.append(int(limit) + (inward if whole and limit == int(limit) else 0))
    return max(lows, default=None), min(highs, default=None)


def from_strategy(base: PyType, strategy: Any, description: str, seed: int) -> PyType:
    """The domain is what the strategy draws, so inputs come from it and from nowhere else."""
    import hypothesis

    drawn: dict[str, Wire] = {}

    @hypothesis.settings(
        max_examples=_STRATEGY_DRAWS,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.seed(seed)
    @hypothesis.given(strategy)
    def collect(value: Any) -> None:
        wire = base.encode(value)
        drawn[json.dumps(wire)] = wire

    collect()
    values = [drawn[text] for text in sorted(drawn, key=lambda text: (len(text), text))]
    return Listed(base, f"Annotated[{base.python()}, {description}]", values, closed=False)
