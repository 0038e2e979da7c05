"""`leanproof editor`."""

import argparse
from pathlib import Path

from pytest_leanproof.checker.toolchain import installed_toolchain
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store import journal
from pytest_leanproof.store.package import missing_files


def editor(workspace: Workspace, options: argparse.Namespace) -> int:
    project = workspace.gate.project
    try:
        with journal.writing(project.proofs):
            journal.replace(project.proofs, missing_files(project.proofs))
    except OSError as error:
        raise LeanProofError(f"cannot write to {project.proofs}: {error.strerror}") from error
    print(f"Open {project.shown(project.proofs)} in your editor, or run `lake build` in it.")
    if toolchain := installed_toolchain():
        print(f"Without elan, first put this on your PATH: {Path(toolchain.prefix, 'bin')}")
    return 0
