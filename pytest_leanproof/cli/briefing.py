"""`brief` and `check`: the agent's task and its feedback, for a person or any coding agent."""

import argparse
import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.decide import decide
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.report.as_json import SCHEMA, function_data
from pytest_leanproof.report.terminal import failure_text
from pytest_leanproof.reprove.agent import checks, lean_tools
from pytest_leanproof.reprove.agent.brief import brief as brief_text
from pytest_leanproof.reprove.agent.brief import python_source
from pytest_leanproof.reprove.agent.feedback import feedback
from pytest_leanproof.reprove.agent.policy import load_policy
from pytest_leanproof.reprove.agent.prompts import prompt
from pytest_leanproof.reprove.agent.workbench import Workbench, files_of
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.reprove.pinning import can_be_pinned
from pytest_leanproof.reprove.skeleton import with_skeleton


@contextmanager
def _workbench(workspace: Workspace, evidence: Evidence) -> Iterator[Workbench]:
    if evidence.signature is None:
        raise LeanProofError(failure_text(evidence.declaration.name, decide(evidence)))
    with workspace.gate.bench() as bench:
        yield Workbench(Job(bench, evidence, print))


def _standing(evidence: Evidence) -> tuple[str | None, bool, str]:
    """The job that is left, whether the Lean files are finished, and what to do next."""
    verdict, name = decide(evidence), evidence.declaration.name
    if evidence.error or evidence.signature is None or verdict.status == "error":
        return None, False, failure_text(name, verdict)
    if changed := checks.changed_statements(evidence):
        return "state", False, prompt("restore", claims=", ".join(changed), name=name)
    if job := checks.next_job(evidence, load_policy()):
        reason = checks.obstacle(evidence)
        if reason and job != "state":
            return (
                None,
                False,
                f"{failure_text(name, verdict)}\n\nLean cannot help, since {reason}.",
            )
        return job, False, feedback(job, evidence)
    if can_be_pinned(evidence):
        pinned = verdict.status in ("verified", "known_bug") and not verdict.changes
        then = "The gate passes." if pinned else "To pin them, run: pytest --reprove"
        return None, True, f"The files are finished. {then}"
    waiting = tuple(problem for problem in verdict.problems if problem.status != "unpinned")
    rest = failure_text(name, dataclasses.replace(verdict, problems=waiting))
    return None, True, f"The files are finished. The rest is for a person:\n\n{rest}"


def brief(workspace: Workspace, options: argparse.Namespace) -> int:
    evidence = workspace.gate.examine(workspace.only(options.name))
    with _workbench(workspace, evidence) as workbench:
        source = python_source(workbench)
    folder, name = evidence.folder, evidence.declaration.name
    files = {folder.shown(folder.path / n): t for n, t in files_of(with_skeleton(evidence)).items()}
    job, _, said = _standing(evidence)
    parts = [
        brief_text(job or "prove", evidence, source, files),
        prompt("by_hand", folder=folder.shown(folder.path), name=name),
    ]
    if with_skeleton(evidence) != evidence.texts:
        parts.append(prompt("stubs"))
    text = "\n\n".join([*parts, f"## Where it stands\n\n{said}"])
    data = {"schema": SCHEMA, "name": name, "job": job, "source": source, "files": files}
    print(json.dumps({**data, "brief": text}, indent=2) if options.json else text)
    return 0


def check(workspace: Workspace, options: argparse.Namespace) -> int:
    """Succeeds only if the gate would accept the function, given a new pin."""
    evidence = workspace.gate.examine(workspace.only(options.name))
    if options.goal or options.run or options.search:
        with _workbench(workspace, evidence) as workbench:
            answer = "\n\n".join(_answers(workbench, options))
        print(json.dumps({"schema": SCHEMA, "answer": answer}) if options.json else answer)
        return 0
    if checks.agrees(evidence):
        with _workbench(workspace, evidence) as workbench:
            evidence = workbench.examine_afresh(evidence.texts)
    job, finished, said = _standing(evidence)
    data = {"schema": SCHEMA, **function_data(decide(evidence)), "job": job, "finished": finished}
    print(json.dumps({**data, "feedback": said}, indent=2) if options.json else said)
    return int(not can_be_pinned(evidence))


def _answers(workbench: Workbench, options: argparse.Namespace) -> Iterator[str]:
    texts = workbench.job.evidence.texts
    for file, line, column in options.goal:
        yield lean_tools.goal(workbench.probe, files_of(texts), file, line, column)
    if options.run:
        yield workbench.run(texts, options.run)
    for words in options.search:
        yield lean_tools.search(workbench.checker, words)
