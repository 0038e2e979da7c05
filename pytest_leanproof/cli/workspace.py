"""Gives a command the project as pytest sees it, from the same configuration."""

import difflib
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.plugin.setup import gate_of, project_of
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.discovery import discover
from pytest_leanproof.source.index import Index
from pytest_leanproof.store.folder import find_pins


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

    def only(self, name: str) -> Declaration:
        first, *others = self.named(name)
        if others:
            raise LeanProofError(
                f"{name} could be any of: {', '.join(each.name for each in (first, *others))}"
            )
        return first


def in_workspace(command: Callable[[Workspace], int], arguments: Sequence[str] = ()) -> int:
    """`arguments` are for pytest."""

    class InPlaceOfTests:
        @pytest.hookimpl(tryfirst=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> int:
            if not hasattr(config.option, "reprove"):
                raise LeanProofError("pytest's settings here switch the leanproof plugin off")
            project = project_of(config)
            index = Index(project)
            with closing(gate_of(config, index, dict(os.environ))) as gate:
                return command(Workspace(config, gate, discover(index, find_pins(project.proofs))))

    return int(pytest.main(["--capture=no", *arguments], plugins=[InPlaceOfTests()]))
