"""`leanproof editor`."""

import argparse
from pathlib import Path

from pytest_leanproof.checker.toolchain import installed_toolchain
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.store.package import make_lake_package, note_library


def editor(workspace: Workspace, options: argparse.Namespace) -> int:
    project = workspace.gate.project
    make_lake_package(project.proofs)
    note_library(project.proofs)
    print(f"Open {project.shown(project.proofs)} in your editor, or run `lake build` in it.")
    if toolchain := installed_toolchain():
        print(f"Without elan, first put this on your PATH: {Path(toolchain.prefix, 'bin')}")
    return 0
