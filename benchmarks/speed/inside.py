"""What is measured or read inside the product. Each runs as a process, in the project's folder."""

import ast
import dataclasses
import json
import pickle
import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from pytest_leanproof.cli.workspace import in_workspace
from pytest_leanproof.gate.reaching import ReachedCode
from pytest_leanproof.reprove.agent.checks import settled
from pytest_leanproof.reprove.agent.workbench import Workbench
from pytest_leanproof.reprove.job import Job


def attempts(proofs):
    """The file as it is after a change to its first theorem, and then also to its last."""
    starts = [found.end() for found in re.finditer(r"^theorem ", proofs, re.MULTILINE)]
    first = f"{proofs[: starts[0]]} {proofs[starts[0] :]}"
    return [first, f"{first[: starts[-1] + 1]} {first[starts[-1] + 1 :]}"]


def survey(workspace, path):
    """What the baseline is generated from, and the time that each function's proofs take."""
    gate, functions = workspace.gate, []
    with gate.bench() as bench:
        for declaration in workspace.declarations:
            folder = gate.folder(declaration.name)
            texts = folder.read()
            reached = ReachedCode(declaration, gate.index, folder.pin_in(texts))
            request = reached.request()
            partners = {n: [each.name for each in found] for n, found in reached.partners.items()}
            bare, marks, found = dataclasses.replace(texts, proofs=None), [], []
            # The checker keeps Spec and Model, so the last two differ only in the proofs.
            for each in (bare, texts, bare):
                found.append(bench.checker.load(folder, each, request.claims, partners=partners))
                marks.append(bench.checker.start().cpu_seconds())
            loaded, last = found[1], declaration.node.body[-1]
            is_plain = isinstance(declaration.node, ast.FunctionDef) and last.col_offset == 4
            functions.append(
                SimpleNamespace(
                    name=declaration.name,
                    node_id=f"{gate.project.shown(declaration.path)}::{declaration.qualname}",
                    project=gate.project,
                    request=request,
                    loaded=loaded,
                    theorems=[
                        prefix + name
                        for name, statement in loaded.statements.items()
                        for prefix, standing in (("", statement.proof), ("bug_", statement.bug))
                        if standing == "proved"
                    ],
                    proof_seconds=(marks[1] - marks[0]) - (marks[2] - marks[1]),
                    last_statement=last.lineno if is_plain else None,
                )
            )
    Path(path).write_bytes(pickle.dumps(functions))


def feedback(workspace, *names):
    """The seconds that `--reprove` takes to judge each attempt, as it does for an agent."""
    seconds = []
    for name in names:
        evidence = workspace.gate.examine(workspace.only(name), for_review=True)  # as the ladder
        with workspace.gate.bench() as bench:
            workbench = Workbench(Job(bench, evidence, print))
            for proofs in attempts(evidence.texts.proofs):
                started = time.monotonic()
                assert settled(
                    workbench.examine(dataclasses.replace(evidence.texts, proofs=proofs))
                )
                seconds.append(time.monotonic() - started)
    print(json.dumps(seconds))


if __name__ == "__main__":
    job, cases, *arguments = sys.argv[1:]
    sys.exit(
        in_workspace(
            lambda workspace: globals()[job](workspace, *arguments) or 0,
            [f"--leanproof-cases={cases}", "--leanproof-no-cache"],
        )
    )
