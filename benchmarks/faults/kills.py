"""Kills pytest, Lean or the worker at random points, and checks what is left. Linux only.

The seed fixes the victim, the signal and the share of the run that has passed. What the run is
doing at that moment depends on the machine.
"""

import argparse
import ctypes
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from scenes import Stage

COUNTS = {"reprove": 45, "approve": 36, "gate": 111, "setup": 8}
PR_SET_CHILD_SUBREAPER = 36
STRAY_SECONDS = 20


def descendants():
    """All that this process has started and that still runs: orphans become its children."""
    found = []
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if each.status() != psutil.STATUS_ZOMBIE:
                found.append(each)
    return found


def role_of(process):
    with suppress(psutil.Error):
        command = process.cmdline()
        if "pytest_leanproof.differential.worker" in command:
            return "worker"
        if process.name() in ("checker", "lake", "lean"):
            return "Lean"
        if "pytest" in command or "pytest_leanproof.cli" in command:
            return "main"
        if "pytest_leanproof.gate.aside_server" in command:
            return "main"
    return None


def strike(run, role, how, rng):
    """The victim's number, or None if the run ended before there was one."""
    while run.poll() is None:
        if victims := [each for each in descendants() if role_of(each) == role]:
            with suppress(psutil.Error):
                (victim := rng.choice(victims)).send_signal(how)
                return victim.pid
        time.sleep(0.02)
    return None


def strays():
    deadline = time.monotonic() + STRAY_SECONDS
    while descendants() and time.monotonic() < deadline:
        time.sleep(0.05)
    for each in descendants():
        with suppress(psutil.Error):
            yield f"left running: {' '.join(each.cmdline())}"
            each.kill()
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def judge_survivor(scene, outcome):
    """How a run fared that lost one of its processes: "right", "error" or "wrong"."""
    code, statuses = outcome
    if "Traceback" in scene.said:
        return "wrong"
    if outcome == scene.expected and scene.files() == scene.after:
        return "right"
    honest = all(statuses.get(n) in (s, "error") for n, s in scene.expected[1].items())
    is_clear = "error" in statuses.values() or "leanproof: " in scene.said
    return "error" if code == 1 and honest and is_clear else "wrong"


def kill_once(scene, role, rng):
    """What was done, how the run fared, and the faults."""
    how = rng.choice([signal.SIGKILL] * 4 + [signal.SIGTERM] + [signal.SIGINT] * (role == "main"))
    share, pid = rng.random(), None
    while pid is None:
        scene.reset()
        run, started = scene.start(), time.monotonic()
        time.sleep(share * scene.seconds)
        pid = strike(run, role, how, random.Random(share))
        done, share = f"{how.name} to {role} at {share:.0%}", share * 0.7
        outcome = scene.finish(run)
        if outcome == scene.expected:  # the machine's load changes
            scene.seconds = time.monotonic() - started
    fared = "killed" if pid == run.pid else judge_survivor(scene, outcome)
    faults = [f"the run gave {outcome}:\n{scene.said}"] * (fared == "wrong")
    return (
        done,
        fared,
        [*faults, *strays(), *scene.damage(), *scene.faults_of_next_run(), *strays()],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cores", type=int, default=1, help="that each run may use (1)")
    parser.add_argument("counts", nargs="*", help=f"such as gate=5; by default {COUNTS}")
    options = parser.parse_args()
    counts = {n: int(c) for n, c in (each.split("=") for each in options.counts)} or COUNTS
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise SystemExit("cannot adopt orphaned processes")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    tally, failed = Counter(), 0
    with tempfile.TemporaryDirectory(prefix="kills-") as folder:
        stage = Stage(Path(folder), options.cores)
        for name, count in counts.items():
            rng, scenes = random.Random(f"{options.seed} {name}"), list(getattr(stage, name)())
            roles = ["main", "Lean"] + ["worker"] * ("setup" not in name)
            for number in range(count):
                role = roles[number % len(roles)]
                done, fared, faults = kill_once(rng.choice(scenes), role, rng)
                print(f"{name} {number}: {done}: {fared}", *faults, sep="\n  FAULT: ", flush=True)
                tally[name, role, fared] += 1
                failed += bool(faults)
    for (name, role, fared), count in sorted(tally.items()):
        print(f"{name:12} {role:7} {fared:7} {count}")
    print(f"{tally.total()} kills, {failed} with a fault")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
