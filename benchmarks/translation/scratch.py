"""A throwaway project, run through `pytest --reprove` with no agent."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


def read_options(description: str) -> tuple[argparse.Namespace, list[str]]:
    """A benchmark's own options, and those that go on to pytest."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--only", nargs="+")
    return parser.parse_known_args()


def reprove(folder: Path, module: str, source: str, *options: str) -> dict[str, Any]:
    """The JSON report on the module's one function, with what pytest printed under "output"."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pytest.ini").write_text("[pytest]\npythonpath = .\n")
    (folder / f"{module}.py").write_text(f"from pytest_leanproof import proves\n{source}")
    report, started = folder / "report.json", time.monotonic()
    command = ["pytest", f"{module}.py", "--reprove", "--leanproof-agent=none", *options]
    run = subprocess.run(
        [sys.executable, "-m", *command, f"--leanproof-json={report}"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    [function] = json.loads(report.read_text())["functions"]
    report.unlink()
    return {**function, "output": run.stdout, "seconds": time.monotonic() - started}
