"""Runs an example or the tests, on a machine that has only Python.

    python3 scripts/run.py example [pytest options]
    python3 scripts/run.py gallery [pytest options]
    python3 scripts/run.py tests [pytest options]

The first run makes `.venv` and sets up Lean in the user's cache.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# For each job: the extras that it needs, its folder, and its options.
JOBS = {
    "example": ("", ROOT / "examples" / "toolbox", ["-v"]),
    "gallery": ("", ROOT / "examples" / "gallery", ["-v"]),
    "tests": ("[dev]", ROOT, ["-n", "auto", "--dist", "loadfile", "-m", "not slow"]),
}


def run(*arguments, cwd=ROOT):
    if status := subprocess.call([PYTHON, "-m", *arguments], cwd=cwd):
        sys.exit(status)


def main():
    if sys.version_info < (3, 11):  # noqa: UP036 - this may be the first thing that anyone runs
        sys.exit("pytest-leanproof needs Python 3.11 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    extras, folder, options = JOBS[sys.argv[1]]
    if not any(PYTHON.parent.glob("pip*")):
        venv.create(ROOT / ".venv", with_pip=True)
    run("pip", "install", "--quiet", "--editable", f".{extras}")
    run("pytest_leanproof.cli", "setup")
    run("pytest", *options, *sys.argv[2:], cwd=folder)


if __name__ == "__main__":
    main()
