"""`leanproof setup`, and the wheel."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from faults.watching import is_running, wait_for
from small_build import with_small_build

from pytest_leanproof.checker.toolchain import lean_sources
from pytest_leanproof.store.package import lean_package

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent


def test_setup_survives_kills_rivals_and_damage(shop, toolchain, tmp_path):
    env = with_small_build(shop, toolchain, tmp_path)
    library = next(tmp_path.glob("site/*/lean/LeanProof.lean"))
    library.write_text("#eval IO.sleep 600000")
    with shop.start("pytest_leanproof.cli", "setup", env=env) as killed:
        assert any("Built" in line for line in killed.stdout)
        compilers = psutil.Process(killed.pid).children(recursive=True)
        killed.kill()
    assert len(compilers) > 2
    wait_for(lambda: not any(map(is_running, compilers)))
    library.write_text("")
    shop.pytest(env=env).expect("error", "leanproof setup")

    both = [shop.start("pytest_leanproof.cli", "setup", env=env) for _ in range(2)]
    said = [each.communicate()[0] for each in both]
    assert [each.returncode for each in both] == [0, 0], said
    assert sorted("Building" in text for text in said) == [False, True]
    assert not any("Downloading" in text for text in said)
    shop.pytest(env=env, cases=200).expect("verified")

    record = next(tmp_path.glob("a cache/builds/*/toolchain.json"))
    whole = record.read_text()
    record.write_text(json.dumps([dict.fromkeys(json.loads(whole)[0], 0), ""]))
    shop.pytest(env=env).expect("error", "leanproof setup")
    record.write_text(whole)
    compiled = record.parent / "library" / "LeanProof.olean"
    compiled.write_bytes(bytes(compiled.stat().st_size))
    assert "Building" in shop.leanproof("setup", env=env).out
    assert any(compiled.read_bytes())


def test_the_wheel_carries_the_lean_sources(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    wanted = {path.relative_to(lean_package()).as_posix() for path in lean_sources()}
    prefix = "pytest_leanproof/lean/"
    assert {name.removeprefix(prefix) for name in names if name.startswith(prefix)} == wanted
