"""A copy of the plugin whose `leanproof setup` takes seconds, and hands on to the real checker."""

import shutil
from pathlib import Path

import pytest_leanproof
from pytest_leanproof.checker.names import string_literal

SOURCES = {
    "lakefile.toml": """
        name = "leanproof"
        defaultTargets = ["LeanProof", "checker"]
        lean_lib = [{{ name = "LeanProof" }}, {{ name = "Checker" }}]
        lean_exe = [{{ name = "checker", root = "Checker.Main" }}]
    """,
    "LeanProof.lean": "",
    "Checker/Main.lean": """
        def main (_ : List String) : IO UInt32 := do
          (← IO.Process.spawn {{ cmd := {}, args := #[{}, {}] }}).wait
    """,
}


def with_small_build(project, toolchain, folder):
    """The variables under which the project uses that copy, and a cache with no build yet."""
    source = Path(pytest_leanproof.__file__).parent
    package = folder / "site" / source.name
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("lean"))
    for name, text in SOURCES.items():
        project.write(
            package / "lean" / name, text.format(*map(string_literal, toolchain.command()))
        )
    return {
        "LEANPROOF_CACHE_DIR": str(folder / "a cache"),
        "PATH": f"{toolchain.prefix}/bin:/usr/bin:/bin",
        "PYTHONPATH": str(package.parent),
    }
