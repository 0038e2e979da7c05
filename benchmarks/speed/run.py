"""Measures the product beside the baseline, and prints the table of docs/speed.md."""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import psutil
from rows import Rows

from pytest_leanproof.checker.toolchain import require_toolchain
from pytest_leanproof.gate.settings import DEFAULT_CASES

GALLERY = Path(__file__).parents[2] / "examples" / "gallery"


def machine(load):
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    return (
        f"{os.cpu_count()} cores ({named[1] if named else platform.processor()}), "
        f"{psutil.virtual_memory().total >> 30} GB, {platform.system()}, "
        f"load {load:.1f} at the start. Python {platform.python_version()}, "
        f"Lean {require_toolchain().version}, pytest {version('pytest')}, "
        f"Hypothesis {version('hypothesis')}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"some of {', '.join(Rows.NAMES)}; by default all")
    parser.add_argument("--project", type=Path, default=GALLERY, help="one whose gate passes")
    parser.add_argument("--cases", type=int, default=DEFAULT_CASES, help="for each function")
    parser.add_argument("--scale-cases", type=int, default=1000, help="the same, in the row scale")
    parser.add_argument("--sample", type=int, default=3, help="functions for edit and feedback")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(Rows.NAMES):
        parser.error(f"no row is named {', '.join(sorted(unknown))}")
    load, started = os.getloadavg()[0], time.monotonic()
    print("| Situation | Product | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="leanproof-speed-") as scratch:
        rows = Rows(options, Path(scratch).resolve())
        for name in options.rows or Rows.NAMES:
            for *cells, is_met in getattr(rows, name)():
                met = {None: "", True: "yes", False: "**no**"}[is_met]
                print(f"| {' | '.join((*cells, met))} |", flush=True)
    setting = f"`{options.project.name}`, {options.cases:,} cases a function."
    print("", *(f"- {note}" for note in (setting, *rows.notes, machine(load))), sep="\n")
    print(f"Measured in {time.monotonic() - started:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
