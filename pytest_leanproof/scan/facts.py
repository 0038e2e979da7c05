"""What is known of a value, in terms of the function's parameters."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

# A kind of fact, and the term that it is about: a parameter, `len(parameter)`, or a literal.
#   le, ge             the value is at most term + slack, or at least term - slack
#   len_le, len_ge     the same of its length. With no term, the bound is the slack alone.
#   subset, member     all its items, or the value itself, are in the term
#   prefix, suffix     the term starts or ends with it
#   starts, ends       it starts or ends with the term
#   lacks              the term is not in it
#   sorted, distinct   of its items
Key = tuple[str, str]
UPPER = ("len_le", "subset", "lacks", "sorted", "distinct")


class Fact(NamedTuple):
    slack: int = 0
    assuming: frozenset[str] = frozenset()

    def moved(self, by: int) -> "Fact":
        return Fact(self.slack + by, self.assuming)


@dataclass(frozen=True)
class Known:
    facts: Mapping[Key, Fact] = field(default_factory=dict)
    # The parameter or literal that it is, if it is one.
    exactly: str | None = None
    # The literals that it is one of, if it always is.
    among: frozenset[str] | None = None
    # What it may be instead, so that the facts do not hold: None, or a default.
    unless: frozenset[str] = frozenset()
    is_empty: bool = False

    def only(self, *kinds: str) -> "Known":
        return Known({key: fact for key, fact in self.facts.items() if key[0] in kinds})

    def plus(self, facts: Mapping[Key, Fact]) -> "Known":
        """The stronger of two facts stays."""
        better = {
            key: fact
            for key, fact in facts.items()
            if key not in self.facts or _weakness(fact) < _weakness(self.facts[key])
        }
        return dataclasses.replace(self, facts={**self.facts, **better})

    def renamed(self, kinds: Mapping[str, str]) -> "Known":
        return Known({(kinds[k], term): f for (k, term), f in self.facts.items() if k in kinds})

    def moved(self, low: int | None, high: int | None, prefix: str = "") -> "Known":
        """With between `low` and `high` added to it, or to its length. None is no limit."""
        by = {f"{prefix}le": high, f"{prefix}ge": None if low is None else -low}
        steps = ((key, fact, by.get(key[0])) for key, fact in self.facts.items())
        return Known({key: fact.moved(step) for key, fact, step in steps if step is not None})

    def limits(self, prefix: str = "") -> tuple[int | None, int | None]:
        """The numbers that it, or its length, always lies between."""
        low, high = (self.facts.get((prefix + kind, "")) for kind in ("ge", "le"))
        return (
            -low.slack if low and not low.assuming else 0 if prefix else None,
            high.slack if high and not high.assuming else None,
        )


def _weakness(fact: Fact) -> tuple[int, int]:
    return len(fact.assuming), fact.slack


NOTHING = Known()


def parameter(name: str) -> Known:
    kinds = ("le", "ge", "subset", "prefix", "suffix", "starts", "ends")
    lengths = {(kind, f"len({name})"): Fact() for kind in ("len_le", "len_ge")}
    return Known({(kind, name): Fact() for kind in kinds} | lengths, name)


def literal(value: object) -> Known:
    facts: dict[Key, Fact] = {}
    if isinstance(value, int):
        facts = {("le", ""): Fact(int(value)), ("ge", ""): Fact(-value)}
    elif isinstance(value, str | bytes | list | tuple):
        facts = {("len_le", ""): Fact(len(value)), ("len_ge", ""): Fact(-len(value))}
        if isinstance(value, str) and value:
            facts |= {(kind, repr(value)): Fact() for kind in ("starts", "ends")}
    is_empty = isinstance(value, str | bytes | list | tuple) and not value
    return Known(facts, repr(value), frozenset({repr(value)}), is_empty=is_empty)


def is_way_out(known: Known) -> bool:
    return known.exactly in ("None", "default", "fallback")


def either(options: Iterable[Known]) -> Known:
    """What is known of a value that is one of these."""
    options = list(options)
    if len(options) < 2 or all(each is options[0] for each in options):
        return options[0] if options else NOTHING
    unless = frozenset(str(each.exactly) for each in options if is_way_out(each))
    unless = unless.union(*(each.unless for each in options))
    real = [each for each in options if not is_way_out(each)]
    facts = {}
    for key in dict.fromkeys(key for each in real for key in each.facts):
        found = [fact for each in real if (fact := _fact_of(each, key)) is not None]
        if len(found) == len(real):
            assuming = frozenset[str]().union(*(each.assuming for each in found))
            facts[key] = Fact(max(each.slack for each in found), assuming)
    literals = [each.among for each in options if each.among is not None]
    among = frozenset[str]().union(*literals) if len(literals) == len(options) else None
    same = options[0].exactly if len({each.exactly for each in options}) == 1 else None
    return Known(facts, same, among, unless, all(each.is_empty for each in options))


def _fact_of(known: Known, key: Key) -> Fact | None:
    kind, term = key
    if key in known.facts:
        return known.facts[key]
    if known.is_empty and kind in ("subset", "lacks", "sorted", "distinct", "prefix", "suffix"):
        return Fact()
    if kind in ("le", "len_le") and term.startswith("len("):
        return known.facts.get((kind, ""))
    if known.is_empty and kind == "len_le":
        return Fact(0, frozenset({f"{term} >= 0"}))
    if kind in ("le", "ge") and is_bound(term) and (known.among or is_bound(known.exactly or "")):
        if known.exactly is None or (known.among and ("le", "") not in known.facts):
            return None
        low, high = (known.exactly, term) if kind == "le" else (term, known.exactly)
        return Fact(0, frozenset({f"{low} <= {high}"}))
    return None


def is_bound(name: str) -> bool:
    """Whether a parameter is named like a limit."""
    words = ("lo", "hi", "low", "high", "lower", "upper", "floor", "ceiling", "cap", "limit")
    return (
        any(part in words or part.startswith(("min", "max")) for part in name.lower().split("_"))
        and name.isidentifier()
    )
