"""Finds the files to prove, and how Lean has to be set up for each."""

import graphlib
import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.install import lake_environment
from pytest_leanproof.checker.toolchain import Toolchain
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import read_text
from pytest_leanproof.store.package import SERIES

_LAKEFILES = ("lakefile.toml", "lakefile.lean")


@dataclass(frozen=True)
class Setup:
    module: list[str]
    search_path: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)


def lean_files(path: Path, checker: Checker) -> list[Path]:
    """The file, or those in the folder that may hold a `sorry`, each after what it imports."""
    if not path.is_dir():
        if path.suffix != ".lean" or not path.is_file():
            raise LeanProofError(f"{path} is not a .lean file or a folder")
        return [path]
    texts = {
        file: read_text(file) or ""
        for file in sorted(path.rglob("*.lean"))
        if file.is_file() and file.name not in _LAKEFILES
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    }
    order = graphlib.TopologicalSorter[Path]()
    for file, text in texts.items():
        names = ("/".join(parts) for parts in checker.ask({"op": "imports", "text": text}))
        order.add(
            file, *(f for name in names for f in texts if f.match(f"{name}.lean") and f != file)
        )
    try:
        ordered = list(order.static_order())
    except graphlib.CycleError:  # Lake will say so, if it is a real one
        ordered = list(texts)
    return [file for file in ordered if "sorry" in texts[file] or "admit" in texts[file]]


def setup_for(file: Path, toolchain: Toolchain) -> Setup:
    """In a Lake project, this builds what the file imports."""
    root = next((up for up in file.parents if any((up / n).is_file() for n in _LAKEFILES)), None)
    if root is None:
        return Setup([file.stem])
    wanted = (read_text(root / "lean-toolchain") or "").strip()
    if wanted and f"{SERIES}." not in wanted:
        raise LeanProofError(
            f"{root} uses {wanted}, and `leanproof prove` reads only files for Lean {SERIES}"
        )
    setup = json.loads(_lake(toolchain, root, "setup-file", str(file)).splitlines()[-1])
    variables = dict(
        line.partition("=")[::2] for line in _lake(toolchain, root, "env").splitlines()
    )
    folders = filter(None, variables["LEAN_PATH"].split(os.pathsep))
    return Setup(setup["name"].split("."), [str(root / each) for each in folders], setup["options"])


def _lake(toolchain: Toolchain, root: Path, *arguments: str) -> str:
    prefix = Path(toolchain.prefix)
    run = subprocess.run(
        [prefix / "bin" / "lake", "--no-ansi", "--keep-toolchain", *arguments],
        cwd=root,
        env=lake_environment(prefix),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if run.returncode:
        raise LeanProofError(f"Lake failed in {root}:\n{(run.stdout + run.stderr)[-2000:]}")
    return run.stdout
