"""Gives a command the project as pytest sees it, from the same configuration."""

import argparse
import difflib
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

import pytest

from pytest_leanproof.cli.progress import progress
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.plugin.options import AGENT_OPTIONS
from pytest_leanproof.plugin.setup import gate_of, project_of
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.discovery import discover
from pytest_leanproof.source.index import Index
from pytest_leanproof.store.folder import find_pins
from pytest_leanproof.store.journal import finish_interrupted

T = TypeVar("T")


@dataclass(frozen=True)
class Workspace:
    config: pytest.Config
    gate: Gate
    declarations: list[Declaration]

    def named(self, name: str) -> list[Declaration]:
        """By dotted name, by its last parts, by its package or module, or by node ID."""

        def spellings(each: Declaration) -> tuple[str, str]:
            return each.name, f"{self.gate.project.shown(each.path)}::{each.qualname}"

        found = [each for each in self.declarations if name in spellings(each)] or [
            each
            for each in self.declarations
            if each.name.endswith(f".{name}") or each.name.startswith(f"{name}.")
        ]
        if not found:
            near = difflib.get_close_matches(
                name, [each.name for each in self.declarations], cutoff=0.4
            )
            raise LeanProofError(
                f"no function with claims is named {name}"
                + f". Nearest: {', '.join(near)}" * bool(near)
            )
        return found

    def chosen(self, name: str | None) -> list[Declaration]:
        return self.named(name) if name else self.declarations

    def for_each(self, work: Callable[[Declaration], T], chosen: Sequence[Declaration]) -> list[T]:
        """Slow work, on all the gate's benches, with progress."""
        futures = {self.gate.pool.submit(work, each): each for each in chosen}
        with progress(logged=True) as show:
            if chosen[1:]:
                show(f"Checking {len(chosen)} functions")
            for done, future in enumerate(as_completed(futures), 1):
                show(f"[{done}/{len(chosen)}] {futures[future].name}")
        return [future.result() for future in futures]

    def verdicts(self, chosen: Sequence[Declaration]) -> list[Verdict]:
        known = {each: self.gate.cached(each) for each in chosen}
        waiting = [each for each in chosen if known[each] is None]
        judged = dict(zip(waiting, self.for_each(self.gate.judge, waiting), strict=True))
        return [known[each] or judged[each] for each in chosen]

    def only(self, name: str) -> Declaration:
        first, *others = self.named(name)
        if others:
            raise LeanProofError(
                f"{name} could be any of: {', '.join(each.name for each in (first, *others))}"
            )
        return first


def pytest_arguments(options: argparse.Namespace) -> list[str]:
    given = ((name, getattr(options, name, None)) for name in ("cases", *AGENT_OPTIONS))
    return [f"--leanproof-{name}={value}" for name, value in given if value is not None]


def in_workspace(
    command: Callable[[Workspace], int], arguments: Sequence[str] = (), *, writes: bool = False
) -> int:
    """`arguments` are for pytest. `writes` says that the command may change pins."""

    class InPlaceOfTests:
        @pytest.hookimpl(tryfirst=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> int:
            if not hasattr(config.option, "reprove"):
                raise LeanProofError("pytest's settings here switch the leanproof plugin off")
            project = project_of(config)
            if writes:
                finish_interrupted(project.proofs)
            index = Index(project)
            with closing(gate_of(config, index, dict(os.environ), time.time_ns())) as gate:
                return command(Workspace(config, gate, discover(index, find_pins(project.proofs))))

    return int(pytest.main(["--capture=no", *arguments], plugins=[InPlaceOfTests()]))
