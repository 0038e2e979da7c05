"""A run that is killed leaves nothing running, and the next one is right."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from faults.watching import is_running, wait_for
from projects import MONEY

pytestmark = pytest.mark.slow

KILLS = Path(__file__).parents[2] / "benchmarks" / "faults" / "kills.py"


def busy_run(shop, scratch, processes=3):
    """pytest in the middle of a long search, with its checker, its worker and that one's child."""
    scratch.mkdir()
    run = shop.start("pytest", "--leanproof-seconds=100", env={"TMPDIR": str(scratch)})
    process = psutil.Process(run.pid)
    wait_for(lambda: len(process.children(recursive=True)) == processes)
    return run, process.children(recursive=True)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_killing_pytest(shop, tmp_path, how):
    run, children = busy_run(shop, tmp_path / "tmp")
    run.send_signal(how)
    run.communicate()
    assert run.returncode == (pytest.ExitCode.INTERRUPTED if how == signal.SIGINT else -how)
    wait_for(lambda: not any(map(is_running, children)))
    assert not list((tmp_path / "tmp").iterdir())
    shop.edit(MONEY, "max(lo, min(x, hi))", "min(x, hi)")
    shop.pytest(cases=200).expect("counterexample")


def test_a_worker_that_is_stuck_in_a_conftest_ends_with_pytest(shop, tmp_path):
    shop.write(
        "conftest.py", "import os, time\nif 'scratch' in os.environ['TMPDIR']: time.sleep(999)"
    )
    run, children = busy_run(shop, tmp_path / "tmp", processes=2)
    run.kill()
    run.communicate()
    wait_for(lambda: not any(map(is_running, children)))
    assert not list((tmp_path / "tmp").iterdir())


KILLING = """
import psutil
from pytest_leanproof.checker.process import CheckerProcess
from pytest_leanproof.differential.client import RealCode

done = set()

def is_first(what):
    return what not in done and not done.add(what) and not print("KILLED", what)

def replies(self, limits, original=CheckerProcess.replies):
    for line in original(self, limits):
        yield line
        if line.startswith((b"@[2,", b"=")) and is_first(line[:1]):
            self._process.kill()
            raise self._died()

def run(self, *args, original=RealCode.run, **kwargs):
    child = self._worker._child
    if is_first("the child, between two requests"):
        child.kill()
    elif is_first("the worker and its child"):
        child.parent().kill()
        child.kill()
    return original(self, *args, **kwargs)

CheckerProcess.replies, RealCode.run = replies, run
"""


def test_no_proof_or_input_gets_the_blame_for_a_kill(shop):
    shop.write("conftest.py", KILLING)
    run = shop.pytest("-s", "-mleanproof", cases=100).expect("verified")
    assert (run.out.count("KILLED"), run.only["cases"]) == (4, 100)


def test_a_few_random_kills(toolchain):
    done = subprocess.run([sys.executable, KILLS, "approve=3"], capture_output=True, text=True)
    assert done.stdout.endswith("3 kills, 0 with a fault\n"), done.stdout + done.stderr
    assert re.findall(r"to (\w+) at", done.stdout) == ["main", "Lean", "worker"]
