"""What the search benchmarks share: case files, and timed processes."""

import json
import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path

IMPORT = "from pytest_leanproof import proves\n"


def cases_in(path):
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))["case"]


def timed(folder, *arguments, path="", limit=None):
    """Runs a Python module as a whole process. Gives the process and its seconds."""
    started = time.monotonic()
    environment = {**os.environ, "PYTHONPATH": str(path), "LEANPROOF_AGENT": "none"}
    command = [sys.executable, "-m", *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=limit
        )
    except subprocess.TimeoutExpired:
        done = subprocess.CompletedProcess(command, 1, "", "")
    return done, time.monotonic() - started


def gate(folder, *options, path=""):
    """The report on the folder's one function, and the seconds that pytest took."""
    (folder / "pytest.ini").write_text("[pytest]\n")
    arguments = "-m", "leanproof", "--leanproof-json=report.json", *options
    _, seconds = timed(folder, "pytest", *arguments, path=path)
    [function] = json.loads((folder / "report.json").read_text())["functions"]
    return function, seconds
