"""The gate works while ordinary tests run, and neither changes the other's results."""

import signal
import time

import psutil
import pytest
from projects import MONEY

BODY = "return max(lo, min(x, hi))"
TESTS = "tests/test_shop.py"
# The module leaves a mark in the worker's own temporary folder, which the tests can watch for.
MARKING = """
import os, tempfile
if "leanproof-" in tempfile.gettempdir():
    open(os.path.join(tempfile.gettempdir(), "imported"), "w").close()
"""
WAITING = """
import glob, os, time

def wait_for_the_gate():
    for _ in range(6000):
        if glob.glob(os.environ["TMPDIR"] + "/leanproof-*/scratch/imported"):
            return
        time.sleep(0.02)
    raise AssertionError("the gate did not begin")
"""


@pytest.fixture
def watched(shop):
    shop.write("../tmp/.keep", "")
    shop.environment["TMPDIR"] = str(shop.root.parent / "tmp")
    shop.edit(MONEY, "@proves", f"{MARKING}\n@proves")
    return shop


def left_behind(project):
    home = project.environment["HOME"]
    found = (each.info for each in psutil.process_iter(["environ", "cmdline", "status"]))
    ours = [each for each in found if (each["environ"] or {}).get("HOME") == home]
    return [each["cmdline"] for each in ours] + list(project.root.parent.glob("tmp/leanproof-*"))


def test_tests_see_nothing_of_the_gate_and_cannot_patch_it(watched):
    tests = """
def test_rudely():
    import json, psutil, random, subprocess, sys, tempfile, threading
    wait_for_the_gate()
    assert threading.active_count() == 1
    assert psutil.Process().children() == []
    if os.fork() == 0:
        os._exit(0)
    os.wait()
    os.chdir(folder := tempfile.mkdtemp())
    os.rmdir(folder)
    for name in ("HOME", "PATH", "LEANPROOF_CACHE_DIR"):
        os.environ[name] = "/nowhere"
    random.Random = subprocess.Popen = json.loads = time.monotonic = None
"""
    watched.write(TESTS, WAITING + tests)
    run = watched.pytest("-Werror", cases=300).expect("verified")
    assert "2 passed" in run.out
    assert (run.only["cases"], run.only["cached"]) == (300, False)
    assert left_behind(watched) == []
    assert watched.pytest("-Werror", "-mleanproof", cases=300).only["cached"]


def test_a_file_that_a_test_changes_for_a_while_changes_no_verdict(watched):
    watched.write("slack.txt", "1")
    reading = "SLACK = int(open('slack.txt').read())\n"
    watched.edit(MONEY, MARKING, reading + MARKING)
    watched.edit(MONEY, BODY, f"{BODY} + SLACK")
    tests = """
def test_with_another_file():
    with open("slack.txt", "w") as file:
        file.write("0")
    wait_for_the_gate()
    with open("slack.txt", "w") as file:
        file.write("1")
"""
    watched.write(TESTS, WAITING + tests)
    assert "1 failed, 1 passed" in watched.pytest(cases=300).expect("counterexample").out


def test_a_conftest_with_effects_is_not_run_again_beside_the_tests(watched):
    watched.write(
        "conftest.py",
        f"""{MARKING}
def pytest_sessionstart():
    open("database.txt", "w").close()
""",
    )
    tests = """
def test_with_the_database():
    with open("database.txt", "w") as file:
        file.write("row")
    for _ in range(6000):  # until the worker has come, or come and gone
        if glob.glob(os.environ["TMPDIR"] + "/leanproof-*/scratch/imported"):
            break
        time.sleep(0.005)
    time.sleep(0.5)
    with open("database.txt") as file:
        assert file.read() == "row"
"""
    watched.write(TESTS, WAITING + tests)
    assert "2 passed" in watched.pytest(cases=300).expect("verified").out


@pytest.mark.parametrize("ending", ["-x", "SIGINT", "SIGKILL"])
@pytest.mark.slow
def test_a_run_that_ends_early_leaves_nothing(watched, ending):
    watched.edit(MONEY, BODY, "while True: sum(range(10**12))")
    then = "assert False" if ending == "-x" else f"os.kill(os.getpid(), {signal.Signals[ending]})"
    watched.write(TESTS, f"{WAITING}\ndef test():\n    wait_for_the_gate()\n    {then}\n")
    run = watched.pytest("-x", cases=None)
    assert run.code == {"-x": 1, "SIGINT": 2, "SIGKILL": -9}[ending]
    assert not run.functions
    for _ in range(600 * (ending == "SIGKILL")):
        if left_behind(watched):
            time.sleep(0.1)
    assert left_behind(watched) == []
