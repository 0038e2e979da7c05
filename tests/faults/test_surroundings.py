"""Rival runs, full disks, read-only folders, damaged caches and upgrades."""

import ctypes
import functools
import json
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from projects import MONEY, PIN

import pytest_leanproof
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.dependencies import touched_since
from pytest_leanproof.store.pin import Pin, PinnedUnit, parse_pin
from pytest_leanproof.store.stamps import Stamps, file_digest

pytestmark = pytest.mark.slow

BODY, SAME, WRONG = "max(lo, min(x, hi))", "max(min(x, hi), lo)", "min(x, hi)"
FEW = "--leanproof-cases=100"


def cache_of(project):
    return Path(project.environment["LEANPROOF_CACHE_DIR"])


def before_each_command(monkeypatch, action):
    monkeypatch.setattr(subprocess, "Popen", functools.partial(subprocess.Popen, preexec_fn=action))


def test_runs_at_once_in_one_checkout_and_in_two_that_share_a_cache(shop, new_project):
    other = new_project()
    other.copy_from(shop.root)
    other.environment = shop.environment
    shop.edit(MONEY, BODY, SAME)
    other.edit(MONEY, BODY, WRONG)
    runs = [each.start("pytest", "--reprove", "-mleanproof", FEW) for each in (shop, shop, other)]
    said = [each.communicate()[0] for each in runs]
    assert [each.returncode for each in runs] == [0, 0, 1], said
    assert "clamp: counterexample" in said[2]
    assert SAME in shop.read(PIN)
    shop.pytest("-mleanproof", cases=100).expect("verified")
    other.pytest("-mleanproof", cases=100).expect("counterexample")


@pytest.mark.parametrize(
    ("room", "phrase"), [(0, "cannot make a temporary file"), (300, "cannot update proofs")]
)
def test_a_full_disk(shop, monkeypatch, room, phrase):
    shop.edit(MONEY, BODY, SAME)
    before = shop.snapshot()
    limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    before_each_command(monkeypatch, limit)
    flags = "-s", "-pno:cacheprovider", "-mleanproof", FEW
    run = shop.run("pytest", "--reprove", *flags, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert (run.code, shop.snapshot()) == (1, before)
    assert "clamp: error" in run.out
    assert phrase in run.out
    assert "Traceback" not in run.out


def obey_permissions():
    """Root ignores them, unless it gives up CAP_DAC_OVERRIDE (1) with PR_CAPBSET_DROP (24)."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0


def set_modes(root, mode):
    for folder, _, _ in os.walk(root):
        os.chmod(folder, mode)


def test_a_read_only_home_and_checkout(shop, monkeypatch, request):
    home = shop.root.parent
    shop.edit(MONEY, BODY, SAME)
    before = shop.snapshot()
    before_each_command(monkeypatch, obey_permissions)
    request.addfinalizer(lambda: set_modes(home, 0o755))
    set_modes(home, 0o555)
    gate = shop.run("pytest", "-mleanproof", FEW)
    assert (gate.code, "1 revalidated" in gate.out) == (0, True), gate.out
    refused = shop.run("pytest", "--reprove", "-mleanproof", FEW)
    assert "cannot update proofs/shop/money/clamp: Permission denied" in refused.out
    assert (refused.code, shop.snapshot()) == (1, before)

    assert shop.leanproof("setup").code == 0
    set_modes(shop.root, 0o755)
    assert "1 verified" in shop.run("pytest", "--reprove", "-mleanproof", FEW).out
    assert [each.name for each in cache_of(shop).iterdir()] == ["builds"]


def test_an_upgrade_is_checked_again_and_needs_no_new_approval(shop, toolchain, tmp_path):
    """The other Lean has the same files, but for one byte of a header that Lean does not check."""
    package = Path(pytest_leanproof.__file__).parent
    plugin = shutil.copytree(package, tmp_path / "site" / package.name)
    if not (plugin / "lean").exists():
        (plugin / "lean").symlink_to(package.parent / "lean")
    library = tmp_path / "lean" / "lib" / "lean"
    library.mkdir(parents=True)
    for each in Path(toolchain.prefix, "lib", "lean").iterdir():
        (shutil.copy if each.name == "Init.olean" else os.symlink)(each, library / each.name)
    built = Path(toolchain.checker).parent
    (builds := cache_of(shop) / "builds").unlink()
    fields, stamp = json.loads((built / "toolchain.json").read_text())
    fields["prefix"] = str(tmp_path / "lean")
    shop.write(builds / built.name / "toolchain.json", json.dumps([fields, stamp]))

    def is_cached():
        run = shop.pytest("-mleanproof", cases=100, env={"PYTHONPATH": str(plugin.parent)})
        return run.expect("verified").only["cached"]

    assert (is_cached(), is_cached()) == (False, True)
    shop.write(plugin / "errors.py", f"{(plugin / 'errors.py').read_text()}# a later release\n")
    assert not is_cached()
    init = library / "Init.olean"
    init.write_bytes(init.read_bytes().replace(toolchain.version.encode(), b"4.33.9", 1))
    assert not is_cached()


def test_damaged_stamps_are_not_believed(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANPROOF_CACHE_DIR", str(tmp_path))
    path = os.__file__
    status, true = os.stat(path), file_digest(path)
    stamps = Stamps()
    stamps.digest_of(path, status)
    stamps.save()
    [entry] = (tmp_path / "stamps").iterdir()
    whole = entry.read_bytes()
    for damaged in (whole[:-9], b"", b"\xff", whole.replace(true.encode(), b"0" * 32)):
        entry.write_bytes(damaged)
        assert Stamps().digest_of(path, status) == true


def test_a_conflict_within_a_string_of_a_pin():
    source = '"""\n<<<<<<< ours\n=======\n>>>>>>> theirs\n"""'
    pin = Pin(code={"m.merge": PinnedUnit("0", source)})
    assert parse_pin(pin.dumps(), "pin") == pin
    with pytest.raises(LeanProofError, match="merge-conflict markers"):
        parse_pin(pin.dumps().replace("=======", "<<<<<<< HEAD\n=======\n>>>>>>> main"), "pin")


@pytest.mark.parametrize(
    "text",
    ["", "\0" * 99, "format = 1\nx = " + "[" * 5000, "format = 1\ninputs = ['[\"\\ud800\"]']"],
    ids=["empty", "zeros", "nested", "surrogate"],
)
def test_a_damaged_pin_is_named(text):
    with pytest.raises(LeanProofError, match=r"f/pin\.toml is damaged"):
        parse_pin(text, "f/pin.toml")


# Each function's own change is made just before its pass would be cached.
MIDWAY = """
import os, sys, time
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.plugin import collection

def conclude(gate, evidence, original=Gate.conclude):
    if evidence.declaration.name == "appears.f":
        open("flags/on", "w").close()
    if evidence.declaration.name == "goes.f":
        os.remove("lib/helper.py")
    return original(gate, evidence)

def gate_of(*arguments, original=collection.gate_of):
    os.utime("saved.py")  # after it has been parsed
    time.sleep(0.05)
    return original(*arguments)

if "pytest_leanproof.differential.worker" not in sys.orig_argv and os.environ.get("MIDWAY"):
    Gate.conclude, collection.gate_of = conclude, gate_of
"""
USES = {
    "appears": "int(os.path.exists('flags/on'))",
    "goes": "__import__('lib.helper').helper.ZERO",
    "saved": "0",
    "reads": "int(open('flags/slack').read())",
    "steady": "0",
}


def test_a_change_during_a_run_is_not_cached_as_if_it_was_checked(new_project):
    project = new_project("what? now")
    for path, text in ("conftest.py", MIDWAY), ("lib/helper.py", "ZERO = 0"), ("flags/slack", "0"):
        project.write(path, text)
    for name, value in USES.items():
        source = f"import os\n@proves('holds')\ndef f() -> int:\n    return {value}"
        project.module(f"{name}.py", source)
        project.modelled(f"{name}.f", "Py.Result Int", ".ok 0")
    project.environment["PYTHON_CPU_COUNT"] = "1"  # one Lean is cheaper than several
    project.leanproof("approve", "--yes")
    project.pytest("--reprove")
    assert project.pytest(env={"MIDWAY": "1"}).code == 0
    project.write("flags/slack", "1")
    run = project.pytest()
    assert [name for name, each in run.functions.items() if each["cached"]] == ["steady.f"]


def test_a_time_that_was_rounded_down_counts_as_recent(tmp_path):
    (data := tmp_path / "data").touch()
    second = (time.time_ns() // 10**9 + 5) * 10**9
    os.utime(data, ns=(second, second))
    assert touched_since(("content", str(data)), second + 900_000_000)
    assert not touched_since(("content", str(data)), second + 3_000_000_000)
