"""The translator's types. A `Kind` is a Lean type that remembers its Python class."""

from __future__ import annotations

import dataclasses
import enum
import sys
from collections import abc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import NoneType
from typing import Any

from pytest_leanproof.differential.stateful.types import HandleType, NaturalType
from pytest_leanproof.differential.types import PyType, containers, narrowed, scalars, unions
from pytest_leanproof.differential.types.records import Declared, EnumType, RecordType
from pytest_leanproof.reprove.translate.refusal import Declined


@dataclass(frozen=True)
class Kind:
    """`name` is the Lean side, so a `tuple[int, ...]` is a "list" whose `cls` is `tuple`."""

    name: str
    cls: Any = None
    of: tuple[Kind, ...] = ()
    declared: Declared | None = None
    single: bool = False  # a str of exactly one character
    factory: type | None = None  # of a defaultdict
    limit: str | None = None  # of a deque: the attribute that holds its `maxlen`

    def __str__(self) -> str:
        if self.name in ("option", "sum"):
            return " | ".join(map(str, alternatives(self)))
        name = "None" if self.name == "none" else getattr(self.cls, "__name__", "nothing")
        return f"{name}[{', '.join(map(str, self.of))}]" if self.of else name

    @property
    def item(self) -> Kind:
        """What Lean's list holds."""
        return tuple_of(self.of) if self.name == "dict" else self.of[0]

    @property
    def is_empty(self) -> bool:
        """A collection to which nothing has been added, so that its items have no type yet."""
        return self.name in COLLECTIONS and self.of[0] == NEVER

    def holding(self, *of: Kind) -> Kind:
        return dataclasses.replace(self, of=of)

    def lean(self) -> str:
        if self.declared:
            return self.declared.lean()
        if self.name == "tuple":
            return " × ".join(each.lean_factor() for each in self.of) or "Unit"
        if self.name == "sum":
            return " ⊕ ".join(each.lean_factor() for each in self.of)
        return " ".join([_LEAN[self.name], *(each.lean_atom() for each in self.of)])

    def lean_atom(self) -> str:
        text = self.lean()
        return f"({text})" if " " in text else text

    def lean_factor(self) -> str:
        return self.lean_atom() if self.name in ("tuple", "sum") else self.lean()

    def fields(self) -> dict[str, Kind]:
        record = self.declared
        if not isinstance(record, RecordType):
            return {}
        return dict(zip(record.fields, map(kind_of_type, record.items), strict=True))

    def members(self) -> list[Kind]:
        return [*self.of, *self.fields().values()]

    def walk(self) -> Iterator[Kind]:
        seen, waiting = {self}, [self]
        while waiting:
            kind = waiting.pop()
            yield kind
            waiting += [each for each in kind.members() if each not in seen]
            seen.update(waiting)

    @property
    def can_change(self) -> bool:
        """Whether the object itself can change, whatever it holds."""
        if self.name == "record":
            frozen = dataclasses.is_dataclass(self.cls) and vars(self.cls)[_OPTIONS].frozen
            return not frozen and not issubclass(self.cls, tuple)
        return self.name in COLLECTIONS and self.cls not in (tuple, frozenset, range, *FROZEN_DICT)

    @property
    def is_mutable(self) -> bool:
        return any(each.can_change for each in self.walk())

    @property
    def holds_mutable(self) -> bool:
        return any(each.is_mutable for each in self.members())

    @property
    def is_set_like(self) -> bool:
        return self.name == "set" or self.cls is abc.KeysView

    @property
    def is_view(self) -> bool:
        """An iterator or a view of a dict: it follows later changes to what it was made from."""
        return self.cls in (abc.Iterator, abc.KeysView, abc.ValuesView, abc.ItemsView)


class Tupled(RecordType):
    """A record that Lean holds as a plain tuple, so that no file has to declare it."""

    def lean(self) -> str:
        return tuple_of(map(kind_of_type, self.items)).lean_atom()


_OPTIONS = "__dataclass_params__"
COLLECTIONS = ("list", "dict", "set")
# Empty before Python 3.15.
FROZEN_DICT: tuple[type, ...] = (frozendict,) if sys.version_info >= (3, 15) else ()  # noqa: F821
_LEAN = {
    "int": "Int",
    "bool": "Bool",
    "float": "Float",
    "str": "String",
    "bytes": "Py.Bytes",
    "none": "Unit",
    "never": "Empty",
    "list": "List",
    "dict": "Py.Dict",
    "set": "Py.Set",
    "option": "Option",
    "step": "Py.Step",
    "fuel": "Nat",
}
INT, BOOL, FLOAT = Kind("int", int), Kind("bool", bool), Kind("float", float)
STR, CHAR, BYTES = Kind("str", str), Kind("str", str, single=True), Kind("bytes", bytes)
NONE, NEVER = Kind("none", NoneType), Kind("never")
_SCALARS: dict[type, Kind] = {
    scalars.IntType: INT,
    NaturalType: INT,
    HandleType: INT,
    scalars.BoolType: BOOL,
    scalars.FloatType: FLOAT,
    scalars.StrType: STR,
    scalars.BytesType: BYTES,
    scalars.NoneType: NONE,
}


def list_of(item: Kind, cls: Any = list) -> Kind:
    return Kind("list", cls, (item,))


def set_of(item: Kind, cls: type = set) -> Kind:
    return Kind("set", cls, (item,))


def dict_of(key: Kind, value: Kind, cls: type = dict) -> Kind:
    return Kind("dict", cls, (key, value))


def tuple_of(items: Iterable[Kind]) -> Kind:
    return Kind("tuple", tuple, tuple(items))


def option_of(item: Kind) -> Kind:
    if item == NEVER:
        return NONE
    return item if item.name in ("option", "none") else Kind("option", of=(item,))


def perhaps_unbound(item: Kind) -> Kind:
    """Of a variable that is not assigned on every path. Reading it can raise."""
    return Kind("option", UnboundLocalError, (item,))


def kind_of_type(found: PyType) -> Kind:
    match found:
        case narrowed.Converted():
            raise Declined(f"the operations of {found.name}, a type that a hook converts")
        case narrowed.Alias():
            return kind_of_type(found.base)
        case containers.DictType():
            built: Any = found.build
            return dict_of(kind_of_type(found.key), kind_of_type(found.value), built)
        case containers.ListType():
            name = "set" if isinstance(found, containers.SetType) else "list"
            return Kind(name, found.build, (kind_of_type(found.item),))
        case containers.TupleType():
            return tuple_of(map(kind_of_type, found.items))
        case unions.OptionType():
            return Kind("option", of=(kind_of_type(found.item),))
        case unions.SumType():
            return Kind("sum", of=tuple(map(kind_of_type, found.sides)))
        case EnumType():
            return Kind("enum", found.cls, declared=found)
        case RecordType():
            return Kind("record", found.cls, declared=found)
    if type(found) not in _SCALARS:
        raise Declined(f"the type {found.python()}")
    return _SCALARS[type(found)]


def alternatives(kind: Kind) -> list[Kind]:
    if kind.name == "option":
        return [*alternatives(kind.of[0]), NONE]
    if kind.name == "sum":
        return [each for side in kind.of for each in alternatives(side)]
    return [kind]


def join(a: Kind, b: Kind) -> Kind | None:
    """The least kind that holds the values of both, short of a new union."""
    if a == b or NEVER in (a, b):
        return b if a == NEVER else a
    if NONE in (a, b):
        return option_of(b if a == NONE else a)
    if "option" in (a.name, b.name):
        inner = join(*(each.of[0] if each.name == "option" else each for each in (a, b)))
        return inner and option_of(inner)
    for wide, narrow in ((a, b), (b, a)):
        held = alternatives(wide)
        if wide.name == "sum" and all(
            any(join(each, one) == one for one in held) for each in alternatives(narrow)
        ):
            return wide
    if (a.cls, a.factory, a.limit) != (b.cls, b.factory, b.limit) or a.cls is None:
        return None
    if a.name == "str":
        return STR
    if a.name == b.name and len(a.of) == len(b.of):
        parts = [part for pair in zip(a.of, b.of, strict=True) if (part := join(*pair))]
        return a.holding(*parts) if len(parts) == len(a.of) else None
    item = join_all([*a.of, *b.of])  # tuples of different lengths
    return item and list_of(item, tuple)


def join_all(kinds: Iterable[Kind]) -> Kind | None:
    found: Kind | None = NEVER
    for kind in kinds:
        found = found and join(found, kind)
    return found


def common(kinds: Iterable[Kind], what: str) -> Kind:
    kinds = list(kinds)
    found = join_all(kinds)
    if found is None:
        raise Declined(f"{what} of different types: {', '.join(dict.fromkeys(map(str, kinds)))}")
    return found


def union(kinds: Iterable[Kind]) -> Kind:
    """The join, or else a sum of the kinds."""
    kinds = list(kinds)
    if joined := join_all(kinds):
        return joined
    every = [each for kind in kinds for each in alternatives(kind)]
    sides: list[Kind] = []
    for kind in (each for each in every if each not in (NONE, NEVER)):
        at = next((at for at, side in enumerate(sides) if join(side, kind)), len(sides))
        sides[at : at + 1] = [common([kind, *sides[at : at + 1]], "values")]
    found = sides.pop()
    for side in reversed(sides):
        found = Kind("sum", of=(side, found))
    return option_of(found) if NONE in every else found


def family(kind: Kind) -> object:
    """Values of different families are never equal."""
    if kind.name in ("dict", "set") or kind.is_view:
        return "dict" if kind.name == "dict" else "set"
    for base in (int, float, str, bytes, tuple):
        if isinstance(kind.cls, type) and issubclass(kind.cls, base):
            return int if base is float else base
    return "dict" if isinstance(kind.cls, type) and issubclass(kind.cls, dict) else kind.cls


def has_plain_equality(kind: Kind) -> bool:
    """Whether Lean's `=` on the kind is decidable and is Python's `==`."""

    def plain(each: Kind) -> bool:
        if each.name == "sum":
            families = list(map(family, alternatives(each)))
            return len(set(families)) == len(families)
        if each.name == "record":
            holds_itself = any(each in member.walk() for member in each.members())
            return not holds_itself and _compares_fields(each.cls)
        if each.name == "enum":
            own = (base for base in each.cls.__mro__ if issubclass(base, enum.Enum))
            return not any("__eq__" in vars(base) for base in own)
        return each.name not in ("float", "dict", "set") and not each.is_view

    return all(map(plain, kind.walk()))


def _compares_fields(cls: Any) -> bool:
    if not dataclasses.is_dataclass(cls):
        return cls.__eq__ in (tuple.__eq__, dict.__eq__)
    return is_generated(cls, "__eq__") and all(each.compare for each in dataclasses.fields(cls))


def is_generated(cls: Any, method: str) -> bool:
    """Whether `dataclass` or `NamedTuple` wrote the method."""
    code = getattr(getattr(cls, method), "__code__", None)
    return code is not None and code.co_filename.startswith("<string>")


def has_order(kind: Kind) -> bool:
    """Whether `Py.less` is Python's `<`, and a total order."""
    return all(
        each.name in ("int", "bool", "str", "bytes") or (each.cls in (list, tuple) and each.of)
        for each in kind.walk()
    )
