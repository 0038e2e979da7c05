"""int, bool, float, str, bytes and None."""

import itertools
import math
import struct
from collections.abc import Iterator
from typing import Any

from pytest_leanproof.checker.names import string_literal
from pytest_leanproof.differential.draw import MAX_LENGTH, Draw, is_text
from pytest_leanproof.differential.types.base import (
    MAX_INT_BITS,
    MAX_ITEMS,
    Mismatch,
    PyType,
    Shape,
    TooLarge,
    Wire,
    shorter,
    stretched,
)

_NAN_BITS = 0x7FF8_0000_0000_0000
# So few values are encoded sooner one by one than all at once.
_FEW = 4


class _Scalar(PyType):
    python_name: str
    lean_name: str

    def python(self) -> str:
        return self.python_name

    def lean(self) -> str:
        return self.lean_name

    def shape(self) -> Shape:
        return self.lean_name

    def decode(self, wire: Wire) -> Any:
        return wire

    def show(self, wire: Wire) -> str:
        return repr(self.decode(wire))

    def magnitude(self, wire: Wire) -> int:
        return 0


def is_own_wire(kind: PyType) -> bool:
    """Whether its values cross as they are, and need no decoding."""
    return type(kind).decode is _Scalar.decode


class IntType(_Scalar):
    python_name, lean_name = "int", "Int"

    def encode(self, value: Any) -> Wire:
        if type(value) is not int:
            if isinstance(value, bool) or not isinstance(value, int):
                raise Mismatch(value, "an int")
            value = int.__add__(value, 0)
        if value.bit_length() > MAX_INT_BITS:
            raise TooLarge
        return value

    def encode_all(self, values: list[Any]) -> list[Wire]:
        plain = len(values) > _FEW and type(self) is IntType and {int}.issuperset(map(type, values))
        if plain and max(map(int.bit_length, values), default=0) <= MAX_INT_BITS:
            return values
        return super().encode_all(values)

    def lean_value(self, wire: Wire) -> str:
        return f"({wire})" if wire < 0 else str(wire)

    def simplest(self) -> Wire:
        return 0

    def generate(self, draw: Draw) -> Wire:
        return draw.integer()

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        return draw.pick((wire + 1, wire - 1, wire + 2, wire - 2, -wire, wire * 2, wire // 2))

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        if wire < 0:
            yield -wire
        sign = -1 if wire < 0 else 1
        yield from (sign * small for small in range(min(abs(wire), 4)))
        step = abs(wire) // 2
        while step:
            yield wire - sign * step
            step //= 2

    def upto(self, bound: int) -> Iterator[Wire]:
        return iter(range(-bound, bound + 1))

    magnitude = staticmethod(abs)  # type: ignore[assignment]  # as a builtin, it maps faster

    def measure(self, wire: Wire) -> int:
        return int(wire)

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return measure if measure.bit_length() <= MAX_INT_BITS else wire


class BoolType(_Scalar):
    python_name, lean_name = "bool", "Bool"

    def encode(self, value: Any) -> Wire:
        if type(value) is not bool:
            raise Mismatch(value, "a bool")
        return value

    def lean_value(self, wire: Wire) -> str:
        return "true" if wire else "false"

    def simplest(self) -> Wire:
        return False

    def generate(self, draw: Draw) -> Wire:
        return draw.random() < 0.5

    def upto(self, bound: int) -> Iterator[Wire]:
        return iter((False, True))


class NoneType(_Scalar):
    python_name, lean_name = "None", "Unit"

    def encode(self, value: Any) -> Wire:
        if value is not None:
            raise Mismatch(value, "None")
        return None

    def lean_value(self, wire: Wire) -> str:
        return "()"

    def simplest(self) -> Wire:
        return None

    def generate(self, draw: Draw) -> Wire:
        return None

    def upto(self, bound: int) -> Iterator[Wire]:
        yield None


class FloatType(_Scalar):
    """On the wire a float is its 64 bits, and all NaNs are one."""

    python_name, lean_name = "float", "Float"

    def encode(self, value: Any) -> Wire:
        if not isinstance(value, float):
            raise Mismatch(value, "a float")
        return _NAN_BITS if math.isnan(value) else int.from_bytes(struct.pack(">d", value))

    def decode(self, wire: Wire) -> float:
        return float(struct.unpack(">d", wire.to_bytes(8))[0])

    def show(self, wire: Wire) -> str:
        value = self.decode(wire)
        return repr(value) if math.isfinite(value) else f"float('{value}')"

    def lean_value(self, wire: Wire) -> str:
        return f"(Float.ofBits {wire:#x})"

    def simplest(self) -> Wire:
        return 0

    def generate(self, draw: Draw) -> Wire:
        return self.encode(draw.real())

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        value = self.decode(wire)
        up, down = math.nextafter(value, math.inf), math.nextafter(value, -math.inf)
        return self.encode(draw.pick((up, down, -value, value / 2, value * 2, value + 1)))

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        def plainness(number: float) -> tuple[bool, int, float, float]:
            finite = math.isfinite(number)
            return not finite, len(repr(number)), abs(number), -math.copysign(1, number)

        value = self.decode(wire)
        rounded = (float(f"{value:.{digits}g}") for digits in range(1, 17))
        for other in (0.0, 1.0, -1.0, 0.5, abs(value), value // 2, value / 10, *rounded):
            if math.isfinite(other) and plainness(other) < plainness(value):
                yield self.encode(other)

    def magnitude(self, wire: Wire) -> int:
        value = abs(self.decode(wire))
        return math.ceil(max(value, 1 / value) if 1e-300 < value < 1e300 else 1e300 * (value != 0))

    def measure(self, wire: Wire) -> int | None:
        value = self.decode(wire)
        return int(value) if math.isfinite(value) else None

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return self.encode(float(measure)) if measure.bit_length() < 1000 else wire


class StrType(_Scalar):
    python_name, lean_name = "str", "String"

    def encode(self, value: Any) -> Wire:
        if type(value) is str and len(value) <= MAX_ITEMS and value.isascii():
            return value
        if not isinstance(value, str):
            raise Mismatch(value, "a str")
        if len(value) > MAX_ITEMS:
            raise TooLarge
        if not is_text(value):
            raise Mismatch(value, "text that a model can hold: it has a lone surrogate")
        return str.__str__(value)

    def encode_all(self, values: list[Any]) -> list[Wire]:
        plain = len(values) > _FEW and type(self) is StrType and {str}.issuperset(map(type, values))
        if plain and sum(map(len, values)) <= MAX_ITEMS and is_text("".join(values)):
            return values
        return super().encode_all(values)

    def show(self, wire: Wire) -> str:
        if len(wire) > 40 and wire == wire[0] * len(wire):
            return f"{wire[0]!r} * {len(wire)}"
        return repr(wire)

    def lean_value(self, wire: Wire) -> str:
        return string_literal(wire)

    def simplest(self) -> Wire:
        return ""

    def generate(self, draw: Draw) -> Wire:
        return draw.text()

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        return draw.edit_text(wire)[:MAX_LENGTH]

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        def plainer_than(char: str) -> str:
            plain = "abA0 é€😀"
            return plain.partition(char)[0]

        yield from shorter(wire)
        if wire.strip("a"):
            yield "a" * len(wire)
        for char in list(dict.fromkeys(wire))[:20]:
            yield from (wire.replace(char, other) for other in plainer_than(char))
        if len(wire) <= 20:
            for at, char in enumerate(wire):
                yield from (wire[:at] + other + wire[at + 1 :] for other in plainer_than(char)[:2])

    magnitude = staticmethod(len)  # type: ignore[assignment]  # as for an int

    def measure(self, wire: Wire) -> int:
        return len(wire)

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return stretched(wire, "a", measure) if measure <= MAX_LENGTH else wire


class BytesType(_Scalar):
    python_name, lean_name = "bytes", "Py.Bytes"

    def shape(self) -> Shape:
        return ["List", "UInt8"]

    def encode(self, value: Any) -> Wire:
        if not isinstance(value, bytes):
            raise Mismatch(value, "bytes")
        if len(value) > MAX_ITEMS:
            raise TooLarge
        return list(value)

    def decode(self, wire: Wire) -> bytes:
        return bytes(wire)

    def lean_value(self, wire: Wire) -> str:
        return str(wire)

    def simplest(self) -> Wire:
        return []

    def generate(self, draw: Draw) -> Wire:
        roll = draw.random()
        if roll < 0.25:
            return list(draw.rng.randbytes(draw.length()))
        return list(draw.text().encode("latin-1" if roll < 0.6 else "utf-8", "replace"))

    def tweak(self, wire: Wire, draw: Draw) -> Wire:
        return list(draw.edit_text(bytes(wire).decode("latin-1")).encode("latin-1", "replace"))

    def simpler(self, wire: Wire) -> Iterator[Wire]:
        yield from shorter(wire)
        for byte in list(dict.fromkeys(wire))[:20]:
            for other in IntType().simpler(byte):
                yield [other if each == byte else each for each in wire]

    def upto(self, bound: int) -> Iterator[Wire]:
        for length in range(bound + 1):
            yield from map(list, itertools.product(range(256), repeat=length))

    magnitude = staticmethod(len)  # type: ignore[assignment]  # as for an int

    def measure(self, wire: Wire) -> int:
        return len(wire)

    def with_measure(self, wire: Wire, measure: int) -> Wire:
        return stretched(wire, [97], measure) if measure <= MAX_LENGTH else wire
