"""An unchanged run is free, and anything that the function used ends that."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from projects import MONEY, PIN, PROOFS

BODY = "return max(lo, min(x, hi))"
SPY = """
import sys
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and print("STARTED", args[0]))
"""


def results(project):
    return sorted(Path(project.environment["LEANPROOF_CACHE_DIR"], "results").glob("*/*"))


def test_an_unchanged_run_starts_no_process(shop, tmp_path):
    (tmp_path / "spy.py").write_text(SPY)
    options = {"env": {"PYTHONPATH": str(tmp_path)}}
    assert "checker" in shop.pytest("-s", "-pspy", "-mleanproof", **options).out
    shop.pytest("-pspy", "tests/test_shop.py", **options)
    shop.write("tests/test_more.py", "def test(): assert True\n")
    shop.edit("tests/test_shop.py", "1 + 1 == 2", "2 + 2 == 4")
    again = shop.pytest("-s", "-pspy", "--junitxml=junit.xml", **options).expect("verified")
    assert "STARTED" not in again.out
    assert again.only["cached"]
    assert again.only["cases"] == 1000
    assert "STARTED" in shop.pytest("-s", "-pspy", "--leanproof-no-cache", **options).out


@pytest.mark.slow
def test_a_new_file_beside_a_conftest_ends_no_pass(shop):
    shop.write("conftest.py", "")
    shop.pytest("-v")
    shop.write("notes.txt", "")
    assert shop.pytest("-v").only["cached"]


def test_settings_and_lean_files_are_in_the_key(shop):
    shop.pytest()
    assert not shop.pytest("--leanproof-seed=1").only["cached"]
    shop.edit(PROOFS, "by omega, by omega", "by omega, sorry")
    shop.pytest("--leanproof-seed=1").expect("unproved")
    shop.pytest("--leanproof-seed=1").expect("unproved")
    shop.edit(PROOFS, "by omega, sorry", "by omega, by omega")
    assert not shop.pytest("--leanproof-seed=1").only["cached"]


@pytest.mark.parametrize(
    ("set_up", "slack", "path", "text"),
    [
        ("SLACK = int(open('slack.txt').read())", "SLACK", "slack.txt", "1"),
        ("", "int(open('slack.txt').read())", "slack.txt", "1"),
        ("import os", "os.path.exists('flag')", "flag", ""),
        ("import os", "len(os.listdir('src/shop/data')) - 1", "src/shop/data/b", ""),
        ("import library", "library.SLACK", "../site-packages/library.py", "SLACK = 11"),
        ("SLACK = 0", "SLACK", "conftest.py", "import shop.money\nshop.money.SLACK = 1"),
        (
            "try: from extra import SLACK\nexcept ImportError: SLACK = 0",
            *("SLACK", "../site-packages/extra.py", "SLACK = 1"),
        ),
    ],
)
@pytest.mark.slow
def test_what_the_function_used(shop, set_up, slack, path, text):
    shop.write("slack.txt", "0")
    shop.write("src/shop/data/a", "")
    shop.write("../site-packages/library.py", "SLACK = 0")
    shop.edit(MONEY, "@proves", f"{set_up}\n@proves")
    shop.edit(MONEY, BODY, f"{BODY} + {slack}")
    env = {"PYTHONPATH": str(shop.root.parent / "site-packages")}
    shop.pytest(env=env, cases=200).expect("revalidated")
    assert shop.pytest(env=env, cases=200).only["cached"]
    shop.write(path, text)
    shop.pytest(env=env, cases=200).expect("counterexample")


def test_an_environment_variable_that_was_read(shop):
    shop.edit(MONEY, BODY, f"import os\n    {BODY} + int(os.environ.get('SLACK', 0))")
    shop.pytest().expect("revalidated")
    assert shop.pytest(env={"OTHER": "1"}).only["cached"]
    shop.pytest(env={"SLACK": "1"}).expect("counterexample")


def test_an_edit_that_keeps_size_and_time_is_noticed(shop):
    shop.write("tests/test_shop.py", "import shop.money\n")  # leaves a .pyc file
    shop.pytest().expect("verified")
    before = (shop.root / MONEY).stat()
    shop.edit(MONEY, "max(lo", "min(lo")
    os.utime(shop.root / MONEY, ns=(before.st_atime_ns, before.st_mtime_ns))
    shop.pytest().expect("counterexample")


@pytest.mark.slow
def test_a_damaged_entry_is_rebuilt_silently(shop):
    shop.pytest()
    entries = results(shop)
    assert len(entries) == 3  # the verdict, the proofs and their imports
    for damage in (lambda whole: whole[:-40], lambda _: b"\xff\xfe"):
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert not shop.pytest().expect("verified").only["cached"]


def test_no_edit_of_the_pin_makes_a_false_theorem_pass(shop):
    pin = shop.read(PIN)
    shop.edit(PROOFS, "by omega, by omega", "by omega, sorry")
    shop.write(PIN, pin + '\n[verdict]\nstatus = "verified"\n')
    shop.pytest("--leanproof-no-cache").expect("unproved", "sorry")


def test_a_cache_that_the_repository_tracks_is_refused(shop):
    shop.write("cache/results/planted", "")
    for command in ("init -q", "add cache"):
        subprocess.run(["git", *command.split()], cwd=shop.root, check=True)
    run = shop.pytest(env={"LEANPROOF_CACHE_DIR": str(shop.root / "cache")})
    run.expect("error", "inside the repository")


def test_a_fresh_checkout_and_install_of_the_same_bytes_hits(shop):
    library = shop.root.parent / "site-packages"
    shop.write(library / "library.py", "SLACK = 0")
    shop.edit(MONEY, "@proves", "import library\n@proves")
    options = {"env": {"PYTHONPATH": str(library)}, "cases": 200}
    assert not shop.pytest("-mleanproof", **options).only["cached"]
    for folder in (shop.root, library):
        shutil.copytree(folder.rename(f"{folder}-old"), folder, copy_function=shutil.copyfile)
    assert shop.pytest(**options).only["cached"]
