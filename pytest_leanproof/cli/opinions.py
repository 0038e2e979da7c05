"""`scan --propose` and `triage`: what the agent thinks, which nothing checks."""

import argparse
import ast
import dataclasses
import functools
import json
import sys
import textwrap
from collections.abc import Mapping

from pytest_leanproof.cli.conversing import with_agent
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.plugin.agents import agent_run_of
from pytest_leanproof.report.as_json import SCHEMA
from pytest_leanproof.reprove.agent.harness import Harness, Task
from pytest_leanproof.reprove.agent.run import AgentRun
from pytest_leanproof.scan.asking import Opinion, Proposing, Triaging
from pytest_leanproof.scan.ranking import Scan
from pytest_leanproof.scan.sources import Candidate, QuickIndex, Sources

_SAID = {
    "yes": "real callers can reach this input",
    "no": "no real caller reaches this input",
    "unsure": "it cannot tell whether real callers reach this input",
}


def _agent(workspace: Workspace) -> AgentRun:
    if (run := agent_run_of(workspace.config)) is None:
        raise LeanProofError("this asks the agent, and the agent is `none`. Add: --agent=claude")
    return run


def _ask(workspace: Workspace, run: AgentRun, tasks: Mapping[str, Task]) -> None:
    def ask(name: str, task: Task) -> None:
        steps = functools.partial(Harness.converse, task=task)
        run.work(workspace.gate.project.root, f"{name}.{task.first_job}", steps)

    with_agent(run, [functools.partial(ask, *each) for each in tasks.items()], sys.stderr)


def propose(workspace: Workspace, scan: Scan) -> int:
    """Adds the agent's claims to the scan's suggestions."""
    tasks = {
        each.candidate.name: Proposing(scan.sources, each.subject, each.claims)
        for each in scan.suggestions
        if each.subject
    }
    _ask(workspace, _agent(workspace), tasks)
    for at, each in enumerate(scan.suggestions):
        if (task := tasks.get(each.candidate.name)) and task.answer:
            scan.suggestions[at] = dataclasses.replace(each, proposed=task.answer)
    return int(any(task.answer is None for task in tasks.values()))


def triage(workspace: Workspace, options: argparse.Namespace) -> int:
    run, index = _agent(workspace), workspace.gate.index
    chosen = workspace.chosen(options.name)
    sources, tasks = Sources(QuickIndex(index.project), index.project.root), {}
    for declaration, verdict in zip(chosen, workspace.verdicts(chosen), strict=True):
        found = [each.message for each in verdict.problems if each.call]
        if found and isinstance(declaration.node, ast.FunctionDef):
            module = declaration.module(index)
            owner = module.units[declaration.qualname.partition(".")[0]].nodes[0]
            function = Candidate(
                module, declaration.node, owner if isinstance(owner, ast.ClassDef) else None, ""
            )
            tasks[verdict.name] = Triaging(sources, function, "\n".join(found))
    _ask(workspace, run, tasks)
    if options.json:
        functions = [
            {
                "name": name,
                "finding": task.finding,
                "agent_opinion": task.answer and vars(task.answer),
            }
            for name, task in tasks.items()
        ]
        print(json.dumps({"schema": SCHEMA, "functions": functions}, indent=2))
    else:
        said = (_text(name, task.finding, task.answer) for name, task in tasks.items())
        print("\n\n".join(said) or "No function fails on an input.")
    return int(any(task.answer is None for task in tasks.values()))


def _text(name: str, finding: str, opinion: Opinion | None) -> str:
    said = "The agent gave no opinion."
    if opinion:
        place = f", at {opinion.call_site}" * bool(opinion.call_site)
        said = (
            f"The agent's opinion, which nothing has checked and which changes no verdict: "
            f"{_SAID[opinion.reached]}{place}.\n{opinion.why}"
        )
    return f"{name}\n" + textwrap.indent(f"{finding}\n{said}", "  ")
