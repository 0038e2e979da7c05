"""The other classes of dict, and the methods that are about the order of the items."""

import collections
from collections.abc import Callable

from pytest_leanproof.reprove.translate.comparisons import searched
from pytest_leanproof.reprove.translate.comprehensions import NOTHING
from pytest_leanproof.reprove.translate.conditions import TRUE
from pytest_leanproof.reprove.translate.context import FUNCTIONS, MUTATORS, Context
from pytest_leanproof.reprove.translate.kinds import FROZEN_DICT, Kind
from pytest_leanproof.reprove.translate.literals import static, term_of
from pytest_leanproof.reprove.translate.narrowing import known
from pytest_leanproof.reprove.translate.places import Place
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import SUM, Term, Value


@MUTATORS(("dict", "popitem"))
def _popitem(cx: Context, place: Place, /, last: Value | None = None) -> Value:
    whole = place.term(cx)
    if last is not None and whole.kind.cls is not collections.OrderedDict:
        raise Declined("popitem() with these arguments")
    if whole.kind.is_empty:
        cx.throw(KeyError)
    end, rest = ("getLast?", "dropLast") if known(last or TRUE, "last") else ("head?", "tail")
    code = f"Py.orRaise (List.{end} {whole.typed}) .KeyError"
    item = cx.bind(code, whole.kind.item, KeyError, name="item")
    place.put(cx, Term(f"List.{rest} {whole.typed}", whole.kind))
    return item.shared(whole.sharing.of_item())


@MUTATORS(("dict", "move_to_end"))
def _move_to_end(cx: Context, place: Place, /, key: Value, last: Value = TRUE) -> Value:
    if place.term(cx).kind.is_empty:
        cx.throw(KeyError)
    whole, sought = searched(place.term(cx), cx.reusable(key, "key"))
    both = f"{whole.typed} {sought.argument}"
    value = cx.bind(f"Py.Dict.get {both}", whole.kind.of[1], KeyError)
    parts = [f"Py.Dict.erase {both}", f"[({sought.code}, {value.code})]"]
    place.put(cx, Term(" ++ ".join(parts if known(last, "last") else parts[::-1]), whole.kind, SUM))
    return static(None)


def _dict_of_class(cls: type) -> Callable[..., Value]:
    def make(cx: Context, source: Value = NOTHING, /, **keywords: Value) -> Value:
        found = term_of(FUNCTIONS[dict](cx, source, **keywords))
        return found.retyped(Kind("dict", cls, found.kind.of))

    return make


FUNCTIONS.update({cls: _dict_of_class(cls) for cls in (collections.OrderedDict, *FROZEN_DICT)})
