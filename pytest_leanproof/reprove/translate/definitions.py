"""The helpers, constants and types that a model needs beside `model` itself."""

import dataclasses
import re
from collections.abc import Iterable

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.annotations import TypeReader, Unsupported
from pytest_leanproof.differential.types.records import Declared
from pytest_leanproof.reprove.translate.kinds import Kind, kind_of_type
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.text import Names, plain_name

# Stands for a definition's own name until it is known whether an equal one exists.
ITSELF = "\x06"
_REFERENCE = re.compile("\x07([0-9]+)\x08")


@dataclasses.dataclass(frozen=True)
class Definition:
    name: str
    text: str


class Definitions:
    def __init__(self, names: Names, declared: Iterable[Declared]) -> None:
        self._names = names
        self._made: dict[tuple[str, str], int] = {}
        self._reader = TypeReader(self._look_up)
        self._known = {getattr(each, "cls", each): each for each in declared}
        self.own_types: list[Declared] = []
        names.reserved.update(each.name for each in self._known.values())

    def _look_up(self, annotation: object, reader: TypeReader) -> PyType | None:
        known = self._known.get(annotation) if isinstance(annotation, type) else None
        return known or reader.builtin(annotation)

    def add(self, name: str, text: str) -> str:
        """`text` follows the name in a `def`. Returns the code that refers to it."""
        key = (plain_name(name), self._names.resolve(text))
        return f"\x07{self._made.setdefault(key, len(self._made))}\x08"

    def kind_of_class(self, cls: type) -> Kind:
        """An enum or record. Model.lean declares those that are not in the signature."""
        if cls not in self._known:
            self._read(cls, f"an object of class {cls.__qualname__}")
        if cls not in self._known:
            raise Declined(f"an object of class {cls.__qualname__}")
        return kind_of_type(self._known[cls])

    def kind_of_annotation(self, annotation: object) -> Kind:
        return kind_of_type(self._read(annotation, f"the type {annotation}"))

    def _read(self, annotation: object, what: str) -> PyType:
        try:
            found = self._reader.read(annotation)
        except (Unsupported, NameError, TypeError) as error:
            raise Declined(what) from error
        for each in found.walk():
            if isinstance(each, Declared) and each not in self._known.values():
                self._known[getattr(each, "cls", None)] = each
                self.own_types.append(each)
                self._names.reserved.add(each.name)
        return found

    def finish(self, text: str) -> tuple[list[Definition], str]:
        """The definitions that `text` reaches, each after those it uses, and `text` naming them."""
        made = list(self._made)
        found: dict[int, Definition] = {}

        def name_of(reference: re.Match[str]) -> str:
            number = int(reference[1])
            if number not in found:
                base, body = made[number]
                body = _REFERENCE.sub(name_of, body)
                taken = {each.name for each in found.values()}
                options = (f"Code.{identifier(base + suffix)}" for suffix in _suffixes(len(made)))
                name = next(option for option in options if option not in taken)
                found[number] = Definition(name, f"def {name}{body}".replace(ITSELF, name))
            return found[number].name

        text = _REFERENCE.sub(name_of, text)
        return list(found.values()), text


def _suffixes(count: int) -> list[str]:
    return ["", *map(str, range(2, count + 2))]
