"""Taking one item from an iterator."""

from collections import abc

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import FUNCTIONS, Context
from pytest_leanproof.reprove.translate.literals import coerce, kind_of, term_of
from pytest_leanproof.reprove.translate.narrowing import is_none
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import exception_code
from pytest_leanproof.reprove.translate.values import Key, Term, Value, describe, sharing_of
from pytest_leanproof.reprove.translate.variables import is_iterator, read


def found_or(
    cx: Context, found: Term, error: type[BaseException], default: Value | None = None
) -> Value:
    """What an `Option` holds. If it is empty, the default, or without one, the error."""
    item = found.kind.of[0]
    if default is None:
        code = f"Py.orRaise {found.typed} {exception_code(error)}"
        return cx.bind(code, item, error).shared(found.sharing)
    if item == kinds.NEVER:
        return default
    if is_none(default) and kinds.option_of(item) != item:
        return found
    kind = kinds.union([item, kind_of(default)])
    wide = coerce(found, found.kind.holding(kind))
    code = f"Option.getD {wide.typed} {coerce(default, kind).argument}"
    return Term(code, kind).shared(found.sharing | sharing_of(default))


def optional_item(code: str, item: kinds.Kind, source: Term) -> Term:
    """An `Option` of something within `source`, even where that may itself be None."""
    return Term(code, kinds.Kind("option", of=(item,))).shared(source.sharing.of_item())


@FUNCTIONS(next)
def _next(cx: Context, source: Value, default: Value | None = None, /) -> Value:
    items = term_of(source)
    if items.kind.cls is not abc.Iterator or is_iterator(Term("", items.kind.item)):
        raise Declined(f"next() on {describe(items)}")
    first = optional_item(f"List.head? {items.typed}", items.kind.item, items)
    return found_or(cx, first, StopIteration, default)


def next_of_variable(cx: Context, key: Key, default: Value | None = None) -> Value:
    items = read(cx, key)
    first = _next(cx, items, default)
    whole = term_of(items)
    rest = Term(f"List.tail {whole.typed}", whole.kind, sharing=whole.sharing)
    cx.env[key] = cx.let(key[1], rest)
    return first
