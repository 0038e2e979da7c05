"""`leanproof report`."""

import argparse
import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_leanproof.checker.toolchain import require_toolchain
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.verdict import FAILURES, Verdict
from pytest_leanproof.report.page import Shown, page
from pytest_leanproof.report.page.listings import Listing
from pytest_leanproof.report.terminal import counted
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.module import Module, first_line
from pytest_leanproof.store.files import read_text, write_text


def report(workspace: Workspace, options: argparse.Namespace) -> int:
    """It succeeds once the page is written. Failing a build is the gate's job."""
    if options.output.is_dir():
        raise LeanProofError(f"{options.output} is a folder. Give --output the name of a file.")
    strengths = _strengths(options.strength) if options.strength else {}
    chosen = workspace.chosen(options.name)
    if chosen:
        require_toolchain()  # once, and not as the error of every function
    verdicts = workspace.verdicts(chosen)
    functions = [
        Shown(
            verdict,
            list(_code(workspace, each, verdict)),
            _lean_file(workspace, each, "model"),
            _lean_file(workspace, each, "proofs"),
            strengths.get(each.name, {}),
        )
        for each, verdict in zip(chosen, verdicts, strict=True)
    ]
    title = workspace.gate.project.root.name + f" ({options.name} only)" * bool(options.name)
    write_text(options.output, page(title, functions).encode(errors="backslashreplace").decode())
    failing = sum(each.status in FAILURES for each in verdicts)
    print(f"Wrote {options.output}: {counted(len(verdicts), 'function')}, {failing} failing")
    return 0


def _strengths(path: Path) -> dict[str, Any]:
    if (text := read_text(path)) is None:
        raise LeanProofError(f"there is no file {path}. Run: leanproof strength --json > {path}")
    try:
        return {
            each["name"]: {key: int(each[key]) for key in ("mutants", "caught", "break_a_claim")}
            for each in json.loads(text)["functions"]
        }
    except (ValueError, KeyError, TypeError) as error:
        raise LeanProofError(f"{path} is not what `leanproof strength --json` prints") from error


def _lean_file(workspace: Workspace, declaration: Declaration, role: str) -> Listing | None:
    path = workspace.gate.folder(declaration.name).file(role)
    with suppress(LeanProofError):  # the verdict says why it cannot be read
        if text := read_text(workspace.gate.project.root / path):
            return Listing(path, text.rstrip())
    return None


def _code(workspace: Workspace, declaration: Declaration, verdict: Verdict) -> Iterator[Listing]:
    """The function, and then the project's code that it reaches."""
    index = workspace.gate.index
    if declaration.node is None:
        return
    module = declaration.module(index)
    found: list[tuple[Module, ast.stmt]] = [(module, declaration.node)]
    found += [
        (unit.module, node)
        for name in verdict.details.get("code", ())
        if name != declaration.name
        for unit in index.unit_named(module, name)
        if not unit.methods
        for node in unit.nodes
    ]
    shown: list[tuple[Path, range]] = []
    for home, node in found:
        lines = range(first_line(node), (node.end_lineno or 0) + 1)
        if not any(home.path == path and lines[0] in span for path, span in shown):
            shown.append((home.path, lines))
            text = "\n".join(home.text.split("\n")[lines[0] - 1 : lines[-1]])
            yield Listing(index.project.shown(home.path), text, lines[0])
