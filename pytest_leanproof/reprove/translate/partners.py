"""Calls of functions that have a model of their own: the translation calls that model."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pytest_leanproof.checker.names import dotted, identifier
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.containers import ListType, TupleType
from pytest_leanproof.differential.types.narrowed import Alias
from pytest_leanproof.differential.types.records import Declared, EnumType, RecordType
from pytest_leanproof.differential.types.unions import OptionType
from pytest_leanproof.reprove.translate.claims import in_order
from pytest_leanproof.reprove.translate.context import FUNCTIONS, Context
from pytest_leanproof.reprove.translate.kinds import kind_of_type
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import LISTED_EXCEPTIONS, Unmodelled
from pytest_leanproof.reprove.translate.values import Value


@dataclass(frozen=True)
class Partner:
    name: str
    function: Callable[..., object]
    signature: Signature


@contextlib.contextmanager
def calling_models(partners: Sequence[Partner]) -> Iterator[set[str]]:
    """Within the block, these functions are not translated. Gives the names that were called."""
    called: set[str] = set()
    FUNCTIONS.update({each.function: functools.partial(_call, each, called) for each in partners})
    try:
        yield called
    finally:
        for each in partners:
            FUNCTIONS.pop(each.function, None)


def _call(
    partner: Partner, called: set[str], cx: Context, /, *arguments: Value, **keywords: Value
) -> Value:
    called.add(partner.name)
    # From the root, since a variable may have the name of the package.
    space, signature = f"_root_.{dotted(partner.name.split('.'))}.", partner.signature
    given = in_order(cx, signature.parameters, arguments, keywords)
    values = (
        _moved(kind, code, space)
        for kind, code in zip(signature.arguments.items, given, strict=True)
    )
    code = " ".join([f"{space}model", *values])
    if (back := _moved(signature.returns, "it", "")) != "it":
        code = f"Except.map (fun it => {back}) ({code})"
    return cx.bind(code, kind_of_type(signature.returns), *LISTED_EXCEPTIONS, Unmodelled)


def _moved(kind: PyType, code: str, space: str) -> str:
    """The value in another namespace, since each function declares its own copy of a type."""
    if not any(isinstance(each, Declared) for each in kind.walk()):
        return code
    if any(kind in member.walk() for member in kind.members()):
        raise Declined(f"a call of another model with {kind.python()}, a type that holds itself")
    if isinstance(kind, Alias):
        return _moved(kind.base, code, space)
    if isinstance(kind, EnumType):
        arms = (f"| .{name} => {space}{kind.lean()}.{name}" for name in map(identifier, kind.names))
        return f"(match {code} with {' '.join(arms)})"
    if isinstance(kind, RecordType):
        pairs = zip(kind.fields, kind.items, strict=True)
        fields = (_moved(item, f"({code}).{identifier(name)}", space) for name, item in pairs)
        return f"({space}{kind.lean()}.mk {' '.join(fields)})"
    if isinstance(kind, ListType | OptionType):
        return f"(({code}).map fun it => {_moved(kind.item, 'it', space)})"
    if isinstance(kind, TupleType) and len(kind.items) == 1:
        return _moved(kind.items[0], code, space)
    first, *rest = kind.members()
    sides = (f"(fun it => {_moved(each, 'it', space)})" for each in (first, TupleType(rest)))
    return f"({'Prod' if isinstance(kind, TupleType) else 'Sum'}.map {' '.join(sides)} {code})"
