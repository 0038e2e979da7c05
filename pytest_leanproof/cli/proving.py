"""`prove` and `policy`."""

import argparse
import sys
from contextlib import closing

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.cli.conversing import with_agent
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.plugin.agents import agent_run_of, policy_of
from pytest_leanproof.reprove.agent.policy import load_policy
from pytest_leanproof.reprove.agent.run import AgentRun
from pytest_leanproof.reprove.agent.sorries.filling import prove_file
from pytest_leanproof.reprove.agent.sorries.lake import lean_files


def policy(workspace: Workspace, options: argparse.Namespace) -> int:
    print((load_policy() if options.default else policy_of(workspace.config)).text, end="")
    return 0


def prove(workspace: Workspace, options: argparse.Namespace) -> int:
    run = agent_run_of(workspace.config)
    [left] = with_agent(run, [lambda: _prove_all(workspace, options, run)], sys.stdout)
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
