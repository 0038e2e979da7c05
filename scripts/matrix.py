"""Runs the tests that depend on the version of Python or pytest, each time from a wheel.

    .venv/bin/python scripts/matrix.py             a few tests on two earlier Pythons
    .venv/bin/python scripts/matrix.py --full      more tests, on each Python with each pytest
    .venv/bin/python scripts/matrix.py 3.13:8.0    those tests on one pair

Run `leanproof setup` first. The Pythons come from conda-forge.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conda_forge import install, python_in

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PYTESTS = ("8", "9")
# The whole suite runs on the newest Python with the newest pytest.
QUICK_PAIRS = (("3.11", "8.0"), ("3.13", "9"))
QUICK_TESTS = ("tests/source", "tests/plugin/test_versions.py")
FULL_TESTS = ("tests/source", "tests/plugin", "tests/differential", "tests/translate")


def run(*command):
    subprocess.run(
        command, cwd=ROOT, check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def passes(python, pytest, tests, wheel):
    folder = wheel.parent / f"{python}-{pytest}"
    packages = [wheel, f"pytest=={pytest}.*", "pytest-xdist"]
    packages += ["pytest-cov", "hypothesis"] * (tests == FULL_TESTS)
    install([f"python {python}.*", "pip"], folder)
    try:
        run(python_in(folder), "-m", "pip", "install", "--quiet", "--no-compile", *packages)
        run(python_in(folder), "-P", "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests)
    except subprocess.CalledProcessError as error:
        print(f"{error.stdout}\nPython {python}, pytest {pytest}: FAILED", flush=True)
        return False
    print(f"Python {python}, pytest {pytest}: passed", flush=True)
    return True


def main(arguments, scratch):
    if arguments == ["--full"]:
        pairs = list(itertools.product(PYTHONS, PYTESTS))
    else:
        pairs = [each.split(":") for each in arguments] or QUICK_PAIRS
    if any(len(pair) != 2 for pair in pairs):
        return __doc__
    tests = FULL_TESTS if arguments else QUICK_TESTS
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={scratch}")
    [wheel] = scratch.glob("*.whl")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(not all(list(pool.map(lambda pair: passes(*pair, tests, wheel), pairs))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(sys.argv[1:], Path(folder)))
