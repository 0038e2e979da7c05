"""Which code counts as the function's own, and which of its ways no input took."""

import ast
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import CodeType

from pytest_leanproof.differential.messages import Span, Unreached
from pytest_leanproof.differential.worker.instrument import Code
from pytest_leanproof.differential.worker.probes import Covered, Probes
from pytest_leanproof.source.canonical import canonical, is_filler
from pytest_leanproof.source.fingerprint import Reach
from pytest_leanproof.source.module import Function
from pytest_leanproof.source.text import digest

_MOST_THIRD_PARTY = 40


class Coverage:
    def __init__(self, probes: Probes, spans: Sequence[Span], at_import: set[CodeType]) -> None:
        self.probes, self.project = probes, probes.index.project
        self._counted: dict[Code, Covered] = {}
        self._ran_at_import = {
            (os.path.normpath(c.co_filename), c.co_firstlineno) for c in at_import
        }
        self._third_party: set[tuple[Path, int]] = set()
        self.changed_numbers: set[int] = set()
        for span in spans:
            for covered in probes.cover(span.path, span.first, span.last, decorators=False):
                self._counted[covered.node] = covered
                if span.changed:
                    self.changed_numbers.update(covered.numbers)

    def guide_by(self, codes: Iterable[CodeType]) -> None:
        """Claims guide the search, but are not code under test."""
        for code in codes:
            self.probes.cover(
                self.project.locate(code.co_filename),
                code.co_firstlineno,
                code.co_firstlineno,
                decorators=True,
            )

    def enter(self, places: Iterable[tuple[Path, int]]) -> None:
        """Code that ran counts, even if reading the source did not lead to it."""
        for path, line in places:
            if not (ours := self.project.is_first_party(path)):
                self._third_party.add((path, line))
            if ours or len(self._third_party) <= _MOST_THIRD_PARTY:
                for covered in self.probes.cover(path, line, line, decorators=False):
                    self._counted[covered.node] = covered

    def unreached(self, hits: set[int]) -> list[Unreached]:
        found = [each for covered in self._counted.values() for each in self._missed(covered, hits)]
        return sorted(found, key=lambda each: (each.path, each.line, each.what))

    def _missed(self, covered: Covered, hits: set[int]) -> Iterator[Unreached]:
        """Only the first site of each unreached stretch."""
        module, sites = covered.module, self.probes.sites
        setting_up = self._set_up_sites(covered, hits)
        for number in covered.numbers:
            site = sites[number]
            if site is None or number in hits or number in setting_up:
                continue
            if site.after is None or site.after in hits or site.after in setting_up:
                first_party = self.project.is_first_party(module.path)
                name = getattr(covered.node, "name", "lambda")
                units = module.units_at(site.line)
                reach = Reach(self.probes.index, without=units[0] if units else None)
                used = reach.add_code(module, site.nodes).content() if first_party else ""
                key = digest(f"{site.what} {canonical(site.nodes)} {used}")
                source = (ast.get_source_segment(module.text, site.nodes[0]) or name).partition(
                    "\n"
                )[0]
                yield Unreached(key, module.path, site.line, site.what, source, first_party)

    def _set_up_sites(self, covered: Covered, hits: set[int]) -> set[int]:
        """Sites of functions that no call entered, and that calls have no need to enter."""
        excused: set[int] = set()
        sites = [(n, site) for n in covered.numbers if (site := self.probes.sites[n])]
        for node in ast.walk(covered.node):
            if isinstance(node, Code) and self._is_set_up(node, covered):
                own = [n for n, site in sites if site.owner is node]
                if hits.isdisjoint(own):
                    excused.update(own)
        return excused

    def _is_set_up(self, node: Code, covered: Covered) -> bool:
        """A decorator's outer function, a stub, or a method such as `__repr__`."""
        line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        if (str(covered.module.path), line) in self._ran_at_import:
            return True
        if not isinstance(node, Function):
            return False
        return all(map(is_filler, node.body)) or (
            node.name.startswith("_") and node.name.endswith("_")
        )
