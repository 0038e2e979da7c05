"""Reads a Python annotation as a `PyType`. Runs beside the real code."""

import collections
import dataclasses
import enum
import sys
import types
import typing
from collections import abc
from collections.abc import Callable
from typing import Any

from pytest_leanproof.checker.names import KEYWORDS
from pytest_leanproof.differential.types.base import PyType
from pytest_leanproof.differential.types.containers import DictType, ListType, SetType, TupleType
from pytest_leanproof.differential.types.narrowed import Converted, Listed
from pytest_leanproof.differential.types.records import (
    Declared,
    EnumType,
    RecordType,
    TypedDictType,
)
from pytest_leanproof.differential.types.scalars import (
    BoolType,
    BytesType,
    FloatType,
    IntType,
    NoneType,
    StrType,
)
from pytest_leanproof.differential.types.unions import OptionType, union_of

_SCALARS: dict[object, type[PyType]] = {
    int: IntType,
    bool: BoolType,
    float: FloatType,
    str: StrType,
    bytes: BytesType,
    None: NoneType,
    types.NoneType: NoneType,
}
# What an argument of each declared collection is made as.
_LISTS: dict[object, type] = {
    list: list,
    abc.Sequence: list,
    abc.MutableSequence: list,
    abc.Collection: list,
    abc.Iterable: list,
    abc.Iterator: list,
    abc.Generator: list,
    collections.deque: collections.deque,
}
_SETS: dict[object, type] = {set: set, frozenset: frozenset, abc.Set: set, abc.MutableSet: set}
_DICTS: dict[object, type] = {
    dict: dict,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
    collections.OrderedDict: collections.OrderedDict,
}
if sys.version_info >= (3, 15):
    _DICTS[frozendict] = frozendict  # noqa: F821 - a builtin from this version on
# Names that a declared type would hide in the function's Lean namespace, or clash with.
_TAKEN = {
    *("Sig", "Claim", "Outcome", "Py", "model", "Int", "Nat", "Bool", "String", "Char", "Float"),
    *("Unit", "List", "Option", "Except", "Prod", "Sum", "Repr", "BEq", "Inhabited", *KEYWORDS),
}


class Unsupported(Exception):
    """An annotation has no Lean counterpart. The message says which part of it."""


class TypeReader:
    """Reads the annotations of one function. `lookup` is the hook `pytest_leanproof_type`."""

    def __init__(self, lookup: Callable[..., PyType | None], seed: int = 0) -> None:
        self._lookup, self._seed = lookup, seed
        self._declared: dict[object, Declared] = {}

    def read(self, annotation: object) -> PyType:
        found = self._lookup(annotation=annotation, reader=self)
        if found is None:
            raise Unsupported(annotation_text(annotation))
        return found

    def convert(
        self,
        cls: type,
        base: object,
        *,
        to_base: Callable[[Any], Any],
        from_base: Callable[[Any], Any],
    ) -> PyType:
        """Model `cls` as the supported annotation `base`. `from_base` may raise to refuse."""
        return Converted(cls, self.read(base), to_base, from_base)

    def drawn(self, annotation: object, strategy: object) -> PyType:
        """Take every value of a supported annotation from a Hypothesis strategy."""
        from pytest_leanproof.differential.types.constraints import from_strategy

        base = self.builtin(annotation)
        if base is None:
            raise Unsupported(annotation_text(annotation))
        # No fingerprint leads to a hook, so the strategy's own text stands for the domain.
        return from_strategy(base, strategy, repr(strategy), self._seed)

    def builtin(self, annotation: Any) -> PyType | None:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is typing.Annotated:
            # Late, as annotated-types is slow to import and few functions need it.
            from pytest_leanproof.differential.types.constraints import constrain

            return constrain(self.read(arguments[0]), arguments[1:], self._seed)
        if origin in (typing.Union, types.UnionType):
            return self._union([self.read(member) for member in arguments])
        if origin is typing.Literal:
            return self._literal(arguments)
        if origin in (typing.Final, typing.Required, typing.NotRequired):
            return self.read(arguments[0])
        if origin is not None:
            return self._collection(annotation, origin, arguments)
        if isinstance(annotation, typing.NewType):
            return self.read(annotation.__supertype__)
        if type(annotation).__name__ == "TypeAliasType":  # `type X = ...`, from Python 3.12
            return self.read(annotation.__value__)
        if isinstance(annotation, abc.Hashable) and annotation in _SCALARS:
            return _SCALARS[annotation]()
        return self._class(annotation) if isinstance(annotation, type) else None

    def _collection(
        self, annotation: Any, origin: type, arguments: tuple[Any, ...]
    ) -> PyType | None:
        if origin is tuple and hasattr(annotation, "__args__"):
            if arguments[1:] == (...,):
                return ListType(self.read(arguments[0]), tuple, tuple)
            return TupleType([self.read(item) for item in arguments])
        if origin in _LISTS and arguments:
            return ListType(self.read(arguments[0]), origin, _LISTS[origin])
        if origin in _SETS and arguments:
            return SetType(self.read(arguments[0]), origin, _SETS[origin])
        if origin in _DICTS and len(arguments) == 2:
            key, value = map(self.read, arguments)
            return DictType(key, value, origin, _DICTS[origin])
        return None

    def _union(self, members: list[PyType]) -> PyType:
        others = [member for member in members if not isinstance(member, NoneType)]
        if not others:
            return NoneType()
        return union_of(others) if len(others) == len(members) else OptionType(union_of(others))

    def _literal(self, values: tuple[Any, ...]) -> PyType:
        base = self._union([self.read(kind) for kind in dict.fromkeys(map(type, values))])
        wires = [base.encode(value) for value in values]
        return Listed(base, f"Literal[{', '.join(map(base.show, wires))}]", wires, closed=True)

    def _class(self, cls: Any) -> PyType | None:
        if cls in self._declared:
            return self._declared[cls]
        if issubclass(cls, enum.Enum):
            if issubclass(cls, enum.Flag) or not list(cls):
                return None
            return self._declare(cls, EnumType(cls))
        if issubclass(cls, dict) and hasattr(cls, "__required_keys__"):
            record: RecordType = TypedDictType(cls, cls.__name__)
        elif dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields")):
            record = RecordType(cls, cls.__name__)
        else:
            return None
        self._declare(cls, record)
        hints = typing.get_type_hints(cls, include_extras=True)
        if dataclasses.is_dataclass(cls):
            record.fields = [field.name for field in dataclasses.fields(cls)]
        else:
            record.fields = list(getattr(cls, "_fields", hints))
        for name in record.fields:
            if name not in hints:
                raise Unsupported(f"{cls.__name__}, whose field {name} has no annotation,")
            item = self.read(hints[name])
            if isinstance(record, TypedDictType) and _may_be_absent(cls, name, hints[name]):
                record.optional.add(name)
                item = OptionType(item)
            record.items.append(item)
        return record

    def _declare(self, cls: type, declared: Declared) -> Declared:
        while declared.name in _TAKEN | {other.name for other in self._declared.values()}:
            declared.name += "_"
        self._declared[cls] = declared
        return declared


def _may_be_absent(cls: Any, name: str, hint: object) -> bool:
    # `__optional_keys__` misses the markers when annotations are postponed.
    marker = typing.get_origin(hint)
    if marker in (typing.Required, typing.NotRequired):
        return marker is typing.NotRequired
    return name in cls.__optional_keys__


def annotation_text(annotation: object) -> str:
    if isinstance(annotation, type):
        return annotation.__qualname__
    return str(annotation).replace("typing.", "").replace("collections.abc.", "")
