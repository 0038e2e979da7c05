"""Holds the types that the checker reports against Python's."""

import enum
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_leanproof.checker.loaded import ClaimInput, Loaded
from pytest_leanproof.differential.draw import is_text
from pytest_leanproof.differential.signature import OUTCOME, Arguments, Parameter, Signature
from pytest_leanproof.differential.stateful.script import StatefulSignature
from pytest_leanproof.differential.stateful.sequences import ScheduleType
from pytest_leanproof.differential.types import OutsideDomain, PyType, Shape, Wire
from pytest_leanproof.differential.types.containers import ListType, TupleType
from pytest_leanproof.differential.types.narrowed import Alias, Constrained
from pytest_leanproof.differential.types.records import Declared, EnumType, RecordType
from pytest_leanproof.differential.types.scalars import (
    BoolType,
    FloatType,
    IntType,
    NoneType,
    StrType,
)
from pytest_leanproof.differential.types.unions import OptionType, SumType

_SCALARS: dict[str, PyType] = {
    "Int": IntType(),
    "Bool": BoolType(),
    "Float": FloatType(),
    "String": StrType(),
    "Unit": NoneType(),
    "Nat": Constrained(IntType(), "Nat", bounds=(0, None)),
    "UInt8": Constrained(IntType(), "UInt8", bounds=(0, 255)),
    "Char": Constrained(StrType(), "Char", bounds=(1, 1)),
}


class Matcher:
    """Constructors and fields must have Python's names, in Python's order."""

    def __init__(self, signature: Signature, loaded: Loaded) -> None:
        self.signature, self.declared = signature, loaded.declared
        self._python = {kind.name: kind for kind in signature.declared()}

    def same(
        self, ours: Shape, theirs: Shape, assumed: frozenset[tuple[str, str]] = frozenset()
    ) -> bool:
        if isinstance(ours, str) or isinstance(theirs, str) or ours[0] != theirs[0]:
            return bool(ours == theirs)
        if ours[0] != "Declared":
            return all(self.same(a, b, assumed) for a, b in zip(ours[1:], theirs[1:], strict=True))
        if (ours[1], theirs[1]) in assumed:
            return True
        kind, lean = self._python[ours[1]], self.declared[theirs[1]]
        python = kind.constructors()
        fields = [field for _, fields in lean for field, _ in fields]
        if isinstance(kind, EnumType):
            fits = not fields and kind.labels() == [name for name, _ in lean]
        elif isinstance(kind, RecordType):
            fits = len(lean) == 1 and kind.labels() == fields
        else:
            fits = kind.labels() == [" ".join([name, *dict(own)]) for name, own in lean]
        return fits and all(
            self.same(item.shape(), shape, assumed | {(ours[1], theirs[1])})
            for (_, fields), (_, lean_fields) in zip(python, lean, strict=True)
            for (_, item), (_, shape) in zip(fields, lean_fields, strict=True)
        )

    def claim_arguments(self, inputs: Sequence[ClaimInput]) -> Arguments:
        """Raises OutsideDomain for a type whose values cannot be made."""
        parameters = self.signature.parameters

        def type_of(given: ClaimInput) -> PyType:
            fed = [] if given.feeds is None else [parameters[given.feeds]]
            for parameter in fed or [each for each in parameters if each.name == given.name]:
                if self.same(parameter.type.shape(), given.shape):
                    return parameter.type
            return self._type_for(given.shape)

        return Arguments([Parameter(given.name, type_of(given)) for given in inputs])

    def _type_for(self, shape: Shape, depth: int = 0) -> PyType:
        # The signature's own types first: they know that a list of pairs is a dict.
        for kind in reversed(
            [*self.signature.returns.walk(), *self.signature.arguments.walk()[:-1]]
        ):
            if not isinstance(kind, Alias) and self.same(kind.shape(), shape):
                return kind
        if shape == ["List", "Nat"] and isinstance(self.signature, StatefulSignature):
            return ScheduleType()
        if isinstance(shape, str) and shape in _SCALARS:
            return _SCALARS[shape]
        if isinstance(shape, str) or shape[0] == "Except" or depth > 8:
            raise OutsideDomain(f"no values of the type {shape} are generated")
        if shape[0] == "Declared":
            return self._declared_for(shape[1], depth)
        members = [self._type_for(member, depth + 1) for member in shape[1:]]
        if shape[0] == "Prod":
            return TupleType(members)
        return (
            SumType(*members)
            if shape[0] == "Sum"
            else {"List": ListType, "Option": OptionType}[shape[0]](members[0])
        )

    def _declared_for(self, name: str, depth: int) -> Declared:
        constructors, short = self.declared[name], name.rpartition(".")[2]
        if not any(fields for _, fields in constructors):
            members: Any = enum.Enum(short, [each for each, _ in constructors])  # type: ignore[misc]  # made at run time
            return EnumType(members)
        if len(constructors) > 1:
            raise OutsideDomain(f"no values of the type {short} are generated")
        record = RecordType(object, short)
        record.fields = [field for field, _ in constructors[0][1]]
        record.items = [self._type_for(shape, depth + 1) for _, shape in constructors[0][1]]
        return record


def modelled_signature(signature: Signature, loaded: Loaded) -> Signature | None:
    """`signature` with the changed arguments that `Sig` declares, or None if `Sig` does not fit."""
    assert loaded.signature
    parameters, result = loaded.signature
    if result[:2] != ["Except", "Py.Exception"] or len(parameters) != len(signature.parameters):
        return None
    value = result[2]
    if value[0] == "Declared" and value[1].rpartition(".")[2] == OUTCOME:
        signature = signature.changing([name for name, _ in loaded.declared[value[1]][0][1][1:]])
    matcher = Matcher(signature, loaded)
    pairs = zip(
        [*signature.arguments.shape(), signature.result().shape()],
        [*parameters, value],
        strict=True,
    )
    return signature if all(matcher.same(ours, theirs) for ours, theirs in pairs) else None


_CONFORMS: Mapping[str, type] = {
    "Int": int,
    "Nat": int,
    "Bool": bool,
    "Float": int,
    "String": str,
    "Unit": type(None),
}


def conforms(kind: PyType, wire: Wire) -> bool:
    """Whether a saved input still has the type that it was saved for."""
    while isinstance(kind, Alias):
        kind = kind.base
    try:
        kind.show(wire)
        if isinstance(shape := kind.shape(), str):
            return type(wire) is _CONFORMS[shape] and is_text(str(wire))
        parts = kind.parts(wire)
        if not parts:
            return (
                type(wire) is list
                or (wire is None and isinstance(kind, OptionType))
                or isinstance(kind, TupleType)
            )
        rebuilt = kind.assemble(wire, [part for _, part in parts])
        return rebuilt == wire and all(conforms(*part) for part in parts)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return False
