"""`leanproof doctor`, the cache's limit, and `proofs/` as a Lake package."""

import os
import subprocess
import sys
from pathlib import Path

from projects import PROOFS

from pytest_leanproof.checker.install import lake_environment
from pytest_leanproof.store import space
from pytest_leanproof.store.package import lean_package

HOLD = """
import pathlib, sys
from pytest_leanproof.checker.toolchain import Toolchain
Toolchain("", "", sys.argv[1], "").command()
print(flush=True)
input()
"""


def test_the_cache_loses_its_oldest_entries_but_none_in_use(tmp_path, monkeypatch):
    def add(name, age):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(600_000))
        for each in (path.parent, *path.parent.rglob("*")):
            if each.is_dir() or each == path or "users" in each.parts:
                os.utime(each, (age, age))

    def left():
        return {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("[a-z]") if p.is_file()}

    monkeypatch.setenv("LEANPROOF_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("LEANPROOF_CACHE_MEGABYTES", "1")
    command = [sys.executable, "-c", HOLD, tmp_path / "builds" / "used" / "c"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as gate:
        gate.stdout.readline()
        names = ["builds/used/c", "builds/old/c", "results/p/a", "results/p/b", "lean/l", "own/x"]
        for age, name in enumerate(names):
            add(name, age)
        space.trim()
        assert left() == {"builds/used/c", "results/p/b", "lean/l", "own/x"}
        assert space.clear(keep=None) == (600_000, [tmp_path / "builds/used", tmp_path / "lean"])
        gate.kill()
    assert space.clear(keep=None)[1] == []
    assert left() == {"own/x"}


def test_doctor_explains_what_works_and_what_does_not(shop, tmp_path):
    run = shop.leanproof("doctor", env={"LEANPROOF_AGENT": "claude", "ANTHROPIC_API_KEY": "hush"})
    assert run.code == 0, run.out
    for phrase in ("checker starts", "1 function with @proves, 1 pinned", "Set: ANTHROPIC_API_KEY"):
        assert phrase in run.out
    assert "hush" not in run.out
    wrong = {"LEANPROOF_CACHE_DIR": str(tmp_path), "LEANPROOF_CACHE_MEGABYTES": "a lot"}
    run = shop.leanproof("doctor", env=wrong | {"LEANPROOF_AGENT": "nobody"})
    assert (run.code, run.out.splitlines()[-1]) == (1, "Needs attention: Lean, Cache, Agent")
    assert "Run: leanproof setup" in run.out


def test_plain_lake_builds_the_proofs(shop, toolchain, tmp_path):
    def lake():
        prefix = Path(toolchain.prefix)
        return subprocess.run(
            [prefix / "bin" / "lake", "build"],
            cwd=shop.root / "proofs",
            env=lake_environment(prefix),
            capture_output=True,
            text=True,
            timeout=600,
        )

    assert shop.read("proofs/.lake/leanproof-library") == f"{lean_package()}\n"
    tracked = {path: text for path, text in shop.snapshot().items() if ".lake" not in path.parts}
    assert not any(str(lean_package().parent).encode() in text for text in tracked.values())
    assert b"shop" not in tracked[shop.root / "proofs" / "lakefile.lean"]
    # The whole library takes minutes to build, and these proofs need only its first file.
    (tmp_path / "LeanProof.lean").write_bytes(
        (lean_package() / "LeanProof/Types.lean").read_bytes()
    )
    shop.write("proofs/.lake/leanproof-library", str(tmp_path))
    built = lake()
    assert built.returncode == 0, built.stdout + built.stderr
    assert "Built shop.money.clamp.Proofs" in built.stdout

    shop.write("proofs/other/f/Proofs.lean", shop.read(PROOFS).replace("by omega,", "by rfl,"))
    assert "error: other/f/Proofs.lean:" in lake().stdout
