"""A run that is killed leaves nothing running, and the next one is right."""

import signal
import time
from contextlib import suppress

import psutil
import pytest
from projects import MONEY


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def busy_run(shop, scratch):
    """pytest in the middle of a long search, with its checker, its worker and that one's child."""
    scratch.mkdir()
    run = shop.start("pytest", "--leanproof-seconds=100", env={"TMPDIR": str(scratch)})
    process = psutil.Process(run.pid)
    wait_for(lambda: len(process.children(recursive=True)) == 3)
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
    shop.pytest().expect("counterexample")


def test_killing_lean_is_an_error_and_not_a_pass(shop, tmp_path):
    run, children = busy_run(shop, tmp_path / "tmp")
    next(child for child in children if child.name() == "checker").kill()
    assert "clamp: error\n  Lean crashed" in run.communicate()[0]
    assert run.returncode == 1
    shop.pytest().expect("verified")
