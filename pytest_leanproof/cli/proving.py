"""`prove` and `policy`."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.plugin.agents import agent_run_of, policy_of
from pytest_leanproof.report.efforts import effort_lines
from pytest_leanproof.reprove.agent.policy import load_policy
from pytest_leanproof.reprove.agent.run import AgentRun
from pytest_leanproof.reprove.agent.sorries.filling import prove_file
from pytest_leanproof.reprove.agent.sorries.lake import lean_files


def policy(workspace: Workspace, options: argparse.Namespace) -> int:
    print((load_policy() if options.default else policy_of(workspace.config)).text, end="")
    return 0


def prove(workspace: Workspace, options: argparse.Namespace) -> int:
    run = agent_run_of(workspace.config)
    try:
        # On a thread, so that Ctrl-C ends the conversation in good order, as under pytest.
        with ThreadPoolExecutor(1) as pool:
            try:
                left = pool.submit(_prove_all, workspace, options, run).result()
            finally:
                if run:
                    run.budget.interrupt()
    finally:
        if run and run.efforts:
            print("\n".join(effort_lines(list(run.efforts.values()))))
    print("\n".join(left) or "No `sorry` is left.")
    return int(bool(left))


def _prove_all(
    workspace: Workspace, options: argparse.Namespace, run: AgentRun | None
) -> list[str]:
    toolchain, settings = workspace.gate.toolchain, workspace.gate.settings
    limits = Limits(settings.proof_seconds, settings.proof_megabytes)
    with closing(Checker(toolchain, limits)) as checker:
        files = lean_files(options.file, checker)
    left = []
    for file in files:
        try:
            left += prove_file(file, toolchain, limits, run)
        except LeanProofError as error:
            left.append(str(error))
        if run and run.budget.interrupted.is_set():
            break
    return left
