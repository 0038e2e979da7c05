"""`leanproof setup`, and the wheel."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from pytest_leanproof.checker.names import string_literal
from pytest_leanproof.checker.toolchain import lean_package, lean_sources

ROOT = Path(__file__).parent.parent


# Every other test runs on the whole build. This one takes seconds, and hands on to that checker.
SMALL_BUILD = {
    "lakefile.toml": """
        name = "leanproof"
        defaultTargets = ["LeanProof", "checker"]
        lean_lib = [{{ name = "LeanProof" }}, {{ name = "Checker" }}]
        lean_exe = [{{ name = "checker", root = "Checker.Main" }}]
    """,
    "LeanProof.lean": "",
    "Checker/Main.lean": """
        def main (_ : List String) : IO UInt32 := do
          (← IO.Process.spawn {{ cmd := {}, args := #[{}, {}] }}).wait
    """,
}


def test_setup_survives_being_killed_and_being_run_twice_at_once(shop, toolchain, tmp_path):
    package = shutil.copytree(ROOT / "pytest_leanproof", tmp_path / "site" / "pytest_leanproof")
    for name, text in SMALL_BUILD.items():
        shop.write(package / "lean" / name, text.format(*map(string_literal, toolchain.command())))
    env = {
        "LEANPROOF_CACHE_DIR": str(tmp_path / "a cache"),
        "PATH": f"{toolchain.prefix}/bin:/usr/bin:/bin",
        "PYTHONPATH": str(package.parent),
    }
    with shop.start("pytest_leanproof.cli", "setup", env=env) as killed:
        assert any("Built" in line for line in killed.stdout)
        killed.kill()
    shop.pytest(env=env).expect("error", "leanproof setup")

    both = [shop.start("pytest_leanproof.cli", "setup", env=env) for _ in range(2)]
    said = [each.communicate()[0] for each in both]
    assert [each.returncode for each in both] == [0, 0], said
    assert sorted("Building" in text for text in said) == [False, True]
    assert not any("Downloading" in text for text in said)
    shop.pytest(env=env).expect("verified")


def test_the_wheel_carries_the_lean_sources(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    wanted = {path.relative_to(lean_package()).as_posix() for path in lean_sources()}
    prefix = "pytest_leanproof/lean/"
    assert {name.removeprefix(prefix) for name in names if name.startswith(prefix)} == wanted
