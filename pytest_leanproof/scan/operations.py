"""What Python's operators, builtins and methods let one know of their results."""

import ast
import dataclasses
from collections.abc import Sequence

from pytest_leanproof.scan.facts import NOTHING, UPPER, Fact, Known, either, literal

_NOT_NEGATIVE = {("ge", ""): Fact()}
_SAME_ITEMS = ("len_le", "len_ge", "subset", "distinct")


def item_of(source: Known) -> Known:
    return source.renamed({"subset": "member"})


def appended(items: Known, item: Known) -> Known:
    within = item.renamed({"member": "subset"}).facts
    kept = {key: fact for key, fact in within.items() if items.is_empty or key in items.facts}
    return items.moved(1, 1, "len_").plus(kept)


def sliced(whole: Known, *, from_start: bool, stop: Known | None) -> Known:
    edges = ["prefix"] * from_start + ["suffix"] * (stop is None)
    part = whole.only(*UPPER, *edges)
    if stop is None:
        return part
    low, _ = stop.limits()
    lengths = {}
    for (_, term), fact in stop.only("le").facts.items():
        if low is not None and low >= 0:
            lengths["len_le", term] = fact
        elif stop.facts.get(("ge", term)) == Fact(-fact.slack) and term.isidentifier():
            # A stop below 0 counts from the end.
            lengths["len_le", term] = Fact(fact.slack, frozenset({f"{term} >= {-fact.slack}"}))
    return part.plus(lengths)


def binary(op: ast.operator, left: Known, right: Known) -> Known:
    (left_low, left_high), (low, high) = left.limits(), right.limits()
    both_natural = left_low is not None and low is not None and min(left_low, low) >= 0
    match op:
        case ast.Add() if left.is_empty:
            return right
        case ast.Add():
            found = left.moved(low, high).plus(right.moved(left_low, left_high).facts)
            for one, other in ((left, right), (right, left)):
                found = found.plus(one.moved(*other.limits("len_"), "len_").facts)
            return found.plus(left.only("starts").facts).plus(right.only("ends").facts)
        case ast.Sub():
            return left.moved(None if high is None else -high, None if low is None else -low)
        case ast.Mod() if high is not None and low is not None and low > 0:
            return Known({("le", ""): Fact(high - 1), **_NOT_NEGATIVE})
        case ast.Mod() if right.exactly and right.exactly.isidentifier() and not left.among:
            positive = frozenset({f"{right.exactly} > 0"})
            return Known({("le", right.exactly): Fact(-1, positive), ("ge", ""): Fact(0, positive)})
        case ast.BitAnd() if high is not None and low is not None and low >= 0:
            return Known({("le", ""): Fact(high), **_NOT_NEGATIVE})
        case ast.Mult() | ast.FloorDiv() if both_natural:
            return Known(_NOT_NEGATIVE)
    return NOTHING


def called(name: str, arguments: Sequence[Known], keywords: Sequence[str | None]) -> Known | None:
    match name, arguments:
        case "list" | "tuple", []:
            return literal([])
        case ("list" | "tuple" | "iter" | "str", [first]) | ("cast", [_, first]):
            return first if name == "cast" else Known(first.facts, is_empty=first.is_empty)
        case "sorted", [first]:
            return first.only(*_SAME_ITEMS).plus({} if keywords else {("sorted", ""): Fact()})
        case "reversed", [first]:
            return first.only(*_SAME_ITEMS)
        case "set" | "frozenset" | "fromkeys", [first]:
            return first.only("len_le", "subset").plus({("distinct", ""): Fact()})
        case "len", [first]:
            return first.renamed({"len_le": "le", "len_ge": "ge"}).plus(_NOT_NEGATIVE)
        case "abs", [_]:
            return Known(_NOT_NEGATIVE)
        case "sum", [first] if ("counts", "") in first.facts:
            return first.renamed({"len_le": "le"}).plus(_NOT_NEGATIVE)
        case "min" | "max", [first] if "default" not in keywords:
            return item_of(first)
        case "min" | "max", [_, _, *_] if not keywords:
            tight, loose = ("le", "ge") if name == "min" else ("ge", "le")
            found = either(arguments).only(loose)
            for each in arguments:
                found = found.plus(each.only(tight).facts)
            return found
        case "next", [first, *default]:
            ways_out = frozenset(each.exactly or "?" for each in default)
            return dataclasses.replace(item_of(first), unless=ways_out)
        case "map", [test, first] if test.exactly in ("pred", "predicate"):
            return first.only("len_le", "len_ge").plus({("counts", ""): Fact()})
        case ("map", [_, first]) | ("enumerate" | "accumulate", [first, *_]) if not keywords:
            return first.only("len_le", "len_ge")
        case ("map", [_, *sources]) | ("zip", [*sources]):
            found = NOTHING
            for each in sources:
                found = found.plus(each.only("len_le").facts)
            return found
        case "filter" | "filterfalse", [_, first]:
            return first.only(*UPPER)
        case "takewhile" | "dropwhile", [_, first]:
            return first.only(*UPPER, "prefix" if name == "takewhile" else "suffix")
        case "islice", [first, stop]:
            return sliced(first, from_start=True, stop=stop)
        case "islice", [first, *_]:
            return first.only(*UPPER)
        case "pairwise", [first]:
            return first.only("len_le")
    return None


def method(text: Known, name: str, arguments: Sequence[Known]) -> Known:
    match name, arguments:
        case "strip", _:
            return text.only("len_le", "lacks")
        case "rstrip" | "removesuffix", _:
            return text.only("len_le", "lacks", "prefix")
        case "lstrip" | "removeprefix", _:
            return text.only("len_le", "lacks", "suffix")
        case "lower" | "upper" | "casefold", []:
            lacking = text.only("lacks").facts.items()
            return Known({key: f for key, f in lacking if not ast.literal_eval(key[1]).isalpha()})
        case "replace", [old, new]:
            return _replaced(text, _text(old), _text(new))
        case "ljust" | "rjust" | "center" | "zfill", [width, *_]:
            return text.only("len_ge").plus(width.renamed({"ge": "len_ge"}).facts)
        case "count", [_]:
            return Known(_NOT_NEGATIVE)
        case "items" | "keys" | "values", []:
            return text.only("len_le", "len_ge")
        case "copy", []:
            return Known(text.facts)
    return NOTHING


def _text(known: Known) -> str | None:
    is_text = known.among and known.exactly and known.exactly[0] in "'\""
    return ast.literal_eval(known.exactly) if is_text and known.exactly else None


def _replaced(text: Known, old: str | None, new: str | None) -> Known:
    if not old or new is None:
        return NOTHING
    lengths = ["len_le"] * (len(new) <= len(old)) + ["len_ge"] * (len(new) >= len(old))
    lacking = {*text.only("lacks").facts, *[("lacks", repr(old))] * (len(old) == 1)}
    kept = (key for key in sorted(lacking) if ast.literal_eval(key[1]) not in new)
    return text.only(*lengths).plus(dict.fromkeys(kept, Fact()))
