"""`leanproof doctor`. It contacts nothing, and shows the names of variables, never their values."""

import argparse
import importlib.metadata
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.checker.toolchain import require_toolchain
from pytest_leanproof.cli.machine import cache_lines
from pytest_leanproof.cli.workspace import Workspace, in_workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.plugin.agents import agent_run_of
from pytest_leanproof.report.terminal import counted
from pytest_leanproof.reprove.agent.builtin import Claude
from pytest_leanproof.store.cache import refuse_tracked_cache
from pytest_leanproof.store.files import cache_root
from pytest_leanproof.store.folder import Folder, Texts, find_pins
from pytest_leanproof.store.package import is_lake_package

_SIGN_IN = (
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"),
    *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX"),
)


def doctor(options: argparse.Namespace) -> int:
    import pytest

    faults = []

    def section(title: str, lines: Callable[[], Iterator[str]]) -> None:
        print(title)
        try:
            for line in lines():
                print(f"  {line}", flush=True)
        except (LeanProofError, pytest.UsageError) as error:
            faults.append(title)
            print("  PROBLEM:", str(error).replace("\n", "\n  "))

    def with_project(workspace: Workspace) -> int:
        section("Project", lambda: _project(workspace))
        section("Agent", lambda: _agent(workspace))
        return 0

    def without_project() -> Iterator[str]:
        raise LeanProofError(cause)

    section("Python", _python)
    section("Lean", _lean)
    section("Cache", _cache)
    try:
        cause = "pytest cannot start here, and has said why." * bool(in_workspace(with_project))
    except LeanProofError as error:
        cause = str(error)
    if cause:
        section("Project", without_project)
    print(f"Needs attention: {', '.join(faults)}" if faults else "No problem found.")
    return int(bool(faults))


def _version(distribution: str) -> str | None:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return None


def _python() -> Iterator[str]:
    yield f"{platform.python_version()} on {sys.platform} {platform.machine()}: {sys.executable}"
    yield ", ".join(f"{name} {_version(name)}" for name in ("pytest-leanproof", "pytest"))


def _lean() -> Iterator[str]:
    toolchain = require_toolchain()
    yield f"{toolchain.version}: {toolchain.prefix}"
    folder = Folder(cache_root(), cache_root() / "doctor", "doctor")
    texts = Texts("import LeanProof\nnamespace doctor\nabbrev Sig := Py.Result Int\nend doctor\n")
    with closing(Checker(toolchain, Limits(seconds=60, megabytes=4096))) as checker:
        if not checker.load(folder, texts, []).signature:
            raise LeanProofError(
                "the checker cannot read a small file.\n"
                "Run: leanproof cache clear --all && leanproof setup"
            )
    yield f"The checker starts and answers: {toolchain.checker}"


def _cache() -> Iterator[str]:
    yield from cache_lines()
    try:
        tempfile.TemporaryFile(
            dir=next(up for up in (cache_root() / "_").parents if up.exists())
        ).close()
    except OSError as error:
        raise LeanProofError(
            f"it cannot be written ({error.strerror}).\nSet LEANPROOF_CACHE_DIR to another folder."
        ) from error


def _project(workspace: Workspace) -> Iterator[str]:
    project, declarations = workspace.gate.project, workspace.declarations
    yield f"{project.root}, with {workspace.config.inipath or 'no pytest configuration'}"
    declared = [each for each in declarations if not each.is_orphan]
    pins = find_pins(project.proofs)
    yield (
        f"{counted(len(declared), 'function')} with @proves, "
        f"{sum(each.name in pins for each in declared)} pinned in {project.shown(project.proofs)}"
    )
    if not declarations:
        yield "To find some, run: leanproof scan"
    elif any(each.name not in pins for each in declared):
        yield "To pin the others, run: pytest --reprove"
    if pins and not is_lake_package(project.proofs):
        yield "To open the proofs in an editor, run: leanproof editor"
    refuse_tracked_cache(project.root)
    wrong = [
        f"{each.name}: {each.error or 'pinned, but gone from the source'}"
        for each in declarations
        if each.error or each.is_orphan
    ]
    if wrong:
        raise LeanProofError("\n".join(wrong))


def _agent(workspace: Workspace) -> Iterator[str]:
    if (run := agent_run_of(workspace.config)) is None:
        yield "none (LEANPROOF_AGENT): --reprove uses the translator and automation alone"
        return
    policy, is_claude = run.budget.policy, isinstance(run.agent, Claude)
    name = "claude" if is_claude else type(run.agent).__name__
    yield f"{name}, with {run.model or 'its default model'}"
    yield f"At most ${policy.function.dollars:g} a function and ${policy.run.dollars:g} a run"
    if not is_claude:
        return
    if sdk := _version("claude-agent-sdk"):
        given = ", ".join(name for name in _SIGN_IN if os.environ.get(name))
        yield f"claude-agent-sdk {sdk}"
        yield f"Set: {given}" if given else "No key is set, so it would use Claude Code's sign-in."
        yield "Whether that account works was not tried."
    else:
        yield "Its SDK is not installed, and a gate needs none. It is in the extra `agent`."
