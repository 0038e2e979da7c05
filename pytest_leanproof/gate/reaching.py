"""The code that a function reaches: by reading, and by what is seen to run."""

import ast
from collections.abc import Iterable
from pathlib import Path

from pytest_leanproof.differential.messages import Request, Span
from pytest_leanproof.source.claims import COMMAND_OPTIONS, Declaration
from pytest_leanproof.source.classes import strings_in
from pytest_leanproof.source.discovery import partners_of
from pytest_leanproof.source.fingerprint import Reach, source_of
from pytest_leanproof.source.foreign import source_texts
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import Function, Unit, first_line
from pytest_leanproof.source.mutants import Mutant
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.pin import Pin, PinnedUnit

_LONGEST_SOURCE = 4000


class ReachedCode:
    def __init__(self, declaration: Declaration, index: Index, pin: Pin) -> None:
        self.declaration, self.index, self.pin = declaration, index, pin
        self.reach = Reach(index).add(declaration.units(index))
        self.dynamic: list[str] = []
        module = declaration.module(index)
        self.partners = {c.name: partners_of(declaration, c, index) for c in declaration.claims}
        others = [each for partners in self.partners.values() for each in partners]
        # A contract is checked again when its other side changes, but need not exercise it.
        self._beside = Reach(index).add(unit for each in others for unit in each.units(index))
        # For functions in other languages: their files, and how each is built and started.
        commands = [each for each in (declaration, *others) if each.option("command")]
        patterns = (pattern for each in commands for pattern in strings_in(each.option("sources")))
        self.programs = source_texts(index.project.root, patterns)
        self._commands = {
            f"the command of {each.name}": each.digest_of(
                list(filter(None, map(each.option, COMMAND_OPTIONS))), index
            )
            for each in commands
        }
        self._add([unit for name in pin.dynamic for unit in index.unit_named(module, name)])

    def _add(self, units: Iterable[Unit]) -> None:
        fresh = [unit for unit in dict.fromkeys(units) if unit not in self.reach.units]
        self.dynamic += [unit.dotted for unit in fresh]
        self.reach.add(fresh)

    def add_entered(self, places: Iterable[tuple[Path, int]]) -> None:
        ours = (place for place in places if self.index.project.is_first_party(place[0]))
        modules = ((self.index.module(path), line) for path, line in ours)
        self._add([unit for module, line in modules if module for unit in module.units_at(line)])

    def request(self, seed: int = 0, mutant: Mutant | None = None) -> Request:
        declaration, node = self.declaration, self.declaration.node
        assert node
        spans = [
            Span(unit.module.path, first_line(each), each.end_lineno or 0, self._is_changed(unit))
            for unit in self.reach.units
            for each in unit.nodes
            # A class's methods are units of their own. What a compound statement defines is
            # counted if it runs, since only one arm of it may exist.
            if isinstance(each, Function | ast.Assign | ast.AnnAssign)
            if not declaration.option("command")
        ]
        lines = first_line(node), node.end_lineno or 0
        claims = tuple(claim.name for claim in declaration.claims)
        return Request(
            declaration.name,
            declaration.path,
            declaration.qualname,
            lines,
            claims,
            tuple(spans),
            seed,
            mutant,
            tuple(
                (c.name, c.method, c.line, c.last_line)
                for c in declaration.claims
                if declaration.is_class
            ),
            tuple(declaration.viewed(self.index) if declaration.is_class else ()),
        )

    def _is_changed(self, unit: Unit) -> bool:
        pinned = self.pin.code.get(unit.dotted)
        return pinned is None or pinned.digest != self.reach.digest_of(unit)

    def units(self) -> dict[str, PinnedUnit]:
        sources = {unit.dotted: source_of(unit) for unit in self.reach.units if not unit.methods}
        sources |= self.programs
        digests = self._beside.fingerprint() | self.reach.fingerprint() | self._commands
        digests |= {name: digest(text) for name, text in self.programs.items()}
        return {
            name: PinnedUnit(
                found, source if len(source := sources.get(name, "")) < _LONGEST_SOURCE else ""
            )
            for name, found in digests.items()
        }

    def files(self) -> set[Path]:
        return {unit.module.path for unit in (*self.reach.units, *self._beside.units)}
