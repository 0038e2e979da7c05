"""The source of random inputs: seeded, and aimed by the constants of the code and the model."""

import codecs
import itertools
import math
import random
import string
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import floor
from typing import TypeVar

T = TypeVar("T")

MAX_LENGTH = 70_000
_MAX_CONSTANT_BITS = 512
_MAX_TOKEN = 200

_AWKWARD_GROUPS = (
    "\x00\t\n\r\x0b\x0c\x1c\x1f \x7f\x85\xa0\u2028\u2029\u3000\ufeff\u200b",  # space and breaks
    "éÉßıİſǅΣςﬁ\u212a\u0301\u0308",  # case changes their length or does not round-trip; combining
    "٣²½Ⅷ1",  # digits that are not ASCII
    "€あ中\uffff\u200d😀𐐀\U0010ffff",  # three and four bytes
)
_AWKWARD = "".join(_AWKWARD_GROUPS)
# Strings that code is likely to treat as the same, or nearly.
_LIKENESSES: tuple[Callable[[str], str], ...] = (
    *(str.upper, str.lower, str.casefold, str.title, str.swapcase, str.strip),
    lambda text: unicodedata.normalize("NFKD", text),
    lambda text: text[::-1],
)
_ALPHABETS = (
    "ab",
    "abc",
    "aAbB ",
    "a/.",
    "01-.",
    "aé€😀",
    string.ascii_lowercase,
    string.ascii_letters + string.digits + "  _-",
    string.punctuation + "ab",
    string.printable,
    " \t\n\rab",
    _AWKWARD + "aA ",
    *(group + "a" for group in _AWKWARD_GROUPS),
)
_FLOATS = (0.0, -0.0, 0.1, 0.5, 1.0, 2.5, 1e-9, 1e16, 5e-324, 1.7976931348623157e308, math.inf)


@dataclass
class Constants:
    """Values worth trying, in the order that they were found."""

    ints: list[int] = field(default_factory=list)
    floats: list[float] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)

    def add(self, values: Iterable[object]) -> None:
        for value in values:
            if isinstance(value, bytes):
                value = value.decode("latin-1")
            if isinstance(value, str):
                if 0 < len(value) <= _MAX_TOKEN and is_text(value):
                    _append_new(self.tokens, value)
            elif isinstance(value, float):
                if math.isfinite(value):
                    _append_new(self.floats, value)
                    self.add([int(value)])
            elif type(value) is int and value.bit_length() <= _MAX_CONSTANT_BITS:
                _append_new(self.ints, value)
                if 4 < abs(value) < MAX_LENGTH:
                    _append_new(self.lengths, abs(value))

    def with_relatives(self) -> Iterator[int | str]:
        """The constants, then those that code might compute from them or compare them with."""
        for pair in itertools.zip_longest(self.ints, self.tokens):
            yield from (each for each in pair if each is not None)
        points = [*(ord(each) for each in self.tokens if len(each) == 1), *self.ints][:40]
        near = (point + step for point in points for step in (0, 1, -1))
        yield from filter(is_text, (chr(point) for point in near if 8 < point <= sys.maxunicode))
        for a, b in itertools.combinations([each for each in self.ints if abs(each) > 4][:8], 2):
            yield from (a + b, abs(a - b), a * b, a ^ b, a | b, max(a, b) // min(a, b))


def _append_new(values: list[T], value: T) -> None:
    if value not in values:
        values.append(value)


def is_text(value: str) -> bool:
    """Whether Lean can hold the string: it has no lone surrogate."""
    try:
        value.encode()
    except UnicodeEncodeError:
        return False
    return True


def _is_long_assigned(char: str) -> bool:
    """Pythons disagree about the newest characters, and a pin must hold on each of them."""
    return unicodedata.ucd_3_2_0.category(char) not in ("Cn", "Cs")


class Draw:
    """Draws the values of one case after another. Values of one case echo each other."""

    def __init__(self, seed: str, constants: Constants) -> None:
        self.rng = random.Random(seed)
        self.random = self.rng.random
        self.constants = constants
        self.depth = 0
        # Once most draws repeat an earlier case, small integers are taken in turn: 0, 1, -1, 2...
        self.counts_up = False
        self._counted = 0
        self.begin_case()

    def begin_case(self) -> None:
        self._numbers: list[int] = []
        self._texts: list[str] = []
        self._alphabet: str | list[str] = ""
        self._pieces_by_byte: str | list[str] = ""
        self._scale = self.pick((2, 4, 4, 8, 8, 16))

    def below(self, bound: int) -> int:
        return floor(self.random() * bound)

    def pick(self, options: Sequence[T]) -> T:
        return options[floor(self.random() * len(options))]

    def shuffled(self, items: list[T]) -> Iterator[T]:
        """Empties the list, only as far as it is asked to."""
        while items:
            at = self.below(len(items))
            items[at], items[-1] = items[-1], items[at]
            yield items.pop()

    def integer(self) -> int:
        roll = self.random()
        if roll < 0.3 and self.counts_up:
            self._counted += 1
            value = self._counted // 2 * (-1 if self._counted % 2 else 1)
        elif roll < 0.35:
            value = self.below(3 * self._scale + 1) - self._scale
        elif roll < 0.5 and self._numbers:
            value = self.pick(self._numbers) + self.pick((0, 0, 1, -1))
        elif roll < 0.72 and self.constants.ints:
            value = self.pick(self.constants.ints) * self.pick((1, 1, 1, 1, -1, 2, self.below(12)))
            value += self.pick((0, 0, 1, -1))
        elif roll < 0.88:
            value = self.below(self.pick((40, 300, 3000))) * self.pick((1, 1, 1, -1))
        elif roll < 0.96:
            bits = self.pick((16, 24, 32, 48, 64, 80, 130))
            value = self.rng.getrandbits(bits) * self.pick((1, 1, -1))
        else:
            edge = self.pick(
                (1 << self.pick((7, 8, 15, 16, 31, 32, 53, 63, 64)), 10 ** self.below(25))
            )
            value = (edge + self.below(3) - 1) * self.pick((1, 1, -1))
        self._numbers.append(value)
        return value

    def real(self) -> float:
        roll = self.random()
        if roll < 0.02:
            return math.nan
        if roll < 0.2:
            return self.pick(_FLOATS) * self.pick((1, 1, -1))
        if roll < 0.35 and self.constants.floats:
            value = self.pick(self.constants.floats)
            return math.nextafter(value, self.pick((value, value, math.inf, -math.inf)))
        if roll < 0.7:
            return self.integer() / self.pick((1, 1, 2, 4, 10, 100))
        exponent = self.pick((0, 1, 8, self.below(120) - 60, self.below(2000) - 1000))
        return math.ldexp(self.random() * 2 - 1, exponent)

    def length(self) -> int:
        """Mostly short. Sometimes at a constant or at an earlier number, where caps are."""
        roll = self.random()
        if self.depth > 1:
            return self.below(4 if self.depth < 4 else 6 - min(self.depth, 5))
        length = floor(self.random() * (self._scale + 1))
        if roll > 0.85 and self.depth == 0:
            if roll > 0.99:
                length = self.below(130)
            elif roll > 0.92 and self.constants.lengths:
                cap = self.pick(self.constants.lengths)
                if self.random() * cap < 100:  # long values are dear, so they are rarer
                    length = cap + self.below(3) - 1
            elif self._numbers and 0 < (number := self.pick(self._numbers)) < 130:
                length = number + self.below(3) - 1
        self._numbers.append(length)
        return length

    def alphabet(self) -> str | list[str]:
        """The building blocks of this case's strings."""
        if not self._alphabet:
            roll, tokens = self.random(), self.constants.tokens
            if tokens and roll < 0.5:
                few = [self.pick(tokens) for _ in range(1 + self.below(4))]
                extra = self.pick(self.pick(_ALPHABETS))
                self._alphabet = [*few, *few, "a", extra, self.pick(few[0]), self.pick(few[-1])]
            elif roll > 0.97:
                points = (self.below(self.pick((0x250, 0xD800, 0x20000))) for _ in range(4))
                self._alphabet = ["a", *filter(_is_long_assigned, map(chr, points))]
            else:
                self._alphabet = self.pick(_ALPHABETS)
        return self._alphabet

    def text(self) -> str:
        roll = self.random()
        if roll < 0.3 and self._texts:
            earlier = self.pick(self._texts)
            value = earlier if roll < 0.12 else self.edit_text(earlier)
        elif roll > 0.92 and self.constants.tokens:
            value = self.pick(self.constants.tokens)
        elif (length := self.length()) > 40:
            block = self._pieces(self.pick((1, 7, 40)))
            value = (block * (length // len(block) + 1))[:length]
        else:
            value = self._pieces(length)
        self._texts.append(value)
        return value

    def _pieces(self, count: int) -> str:
        """Each random byte stands for one piece of the alphabet."""
        if not (pieces := self._pieces_by_byte):
            alphabet = self.alphabet()
            pieces = self._pieces_by_byte = alphabet * (255 // len(alphabet) + 1)
        chosen = self.rng.getrandbits(8 * count).to_bytes(count)
        if isinstance(pieces, str):
            return codecs.charmap_decode(chosen, "strict", pieces)[0]
        return "".join([pieces[byte] for byte in chosen])

    def edit_text(self, text: str) -> str:
        cut = self.below(len(text) + 1)
        piece = self.pick(self.alphabet())
        match self.below(12):
            case 0 | 1:
                return text + piece
            case 2:
                return piece + text
            case 3:
                return text[:cut] + piece + text[cut:]
            case 4:
                return text[:cut] + piece + text[cut + 1 :]
            case 5:
                return text[:cut] + text[cut + 1 :]
            case 6:
                return text[:cut]
            case 7:
                return text[cut:]
            case 8:
                return text[:cut] + text
            case _:
                return self.pick(_LIKENESSES)(text)
