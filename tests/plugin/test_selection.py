"""The gate's items behave like any other in pytest."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from projects import CLAMP, MONEY, PIN

from pytest_leanproof.plugin.setup import settings_of
from pytest_leanproof.source.project import CLUES, Project

ITEM = f"{MONEY}::clamp"
TEST = "tests/test_shop.py::test_sum"


def collected(project, *arguments, **where):
    # An empty cache: collecting must not need Lean.
    env = {"LEANPROOF_CACHE_DIR": str(project.root.parent / "none")}
    run = project.pytest("--collect-only", "-q", *arguments, env=env, **where)
    assert run.code in (0, 5), run.out
    return [line for line in run.out.splitlines() if "::" in line]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((), [TEST, ITEM]),
        ((".",), [TEST, ITEM]),
        (("tests/",), [TEST, ITEM]),
        (("src",), [ITEM]),
        ((MONEY,), [ITEM]),
        ((ITEM,), [ITEM]),
        ((ITEM, TEST), [TEST, ITEM]),
        (("proofs/shop/money/clamp/Proofs.lean",), [ITEM]),
        (("tests/test_shop.py",), [TEST]),
        (("-m", "leanproof"), [ITEM]),
        (("-m", "not leanproof", "--strict-markers"), [TEST]),
        (("-k", "clamp"), [ITEM]),
        (("-k", "sum"), [TEST]),
        (("--deselect", ITEM), [TEST]),
        (("--ignore=src",), [TEST]),
    ],
)
def test_arguments(shop, arguments, expected):
    assert collected(shop, *arguments) == expected


def test_the_whole_suite_without_testpaths_and_from_another_folder(shop):
    shop.write("pytest.ini", "[pytest]\npythonpath = src\n")
    shop.write("tests/unit/test_part.py", "def test_part(): assert True\n")
    assert ITEM in collected(shop, "tests")
    assert ITEM in collected(shop, cwd="tests")
    assert ITEM not in collected(shop, "tests/unit")


def test_a_node_id_that_names_nothing_is_a_usage_error(shop):
    assert shop.pytest(f"{MONEY}::missing").code == pytest.ExitCode.USAGE_ERROR


@pytest.mark.slow
def test_a_narrower_run_says_what_it_left_out(shop):
    assert "left out 1 pinned function" in shop.pytest("tests/test_shop.py").out
    assert "left out" not in shop.pytest("tests").out


@pytest.mark.slow
def test_last_failed_and_exit_first(shop):
    shop.module("src/shop/a.py", "@proves('c')\ndef broken(x): ...\n")
    assert shop.pytest("-x").statuses == {"shop.a.broken": "error"}
    assert shop.pytest().statuses == {"shop.a.broken": "error", CLAMP: "verified"}
    assert shop.pytest("--lf").statuses == {"shop.a.broken": "error"}


@pytest.mark.slow
def test_junit_coverage_and_no_cache_provider(shop):
    shop.write("tests/test_shop.py", "from shop.money import clamp\ndef test(): clamp(1, 2, 3)\n")
    shop.edit(MONEY, "max(lo, min(x, hi))", "min(x, hi)")
    options = "--junitxml=junit.xml -p no:cacheprovider --cov=shop --cov-fail-under=100"
    shop.edit("pytest.ini", "testpaths", f"filterwarnings = error\naddopts = {options}\ntestpaths")
    assert "Total coverage: 100.00%" in shop.pytest().expect("counterexample").out
    case = ElementTree.parse(shop.root / "junit.xml").find(".//testcase[@name='clamp']")
    assert "claim in_range" in case.find("failure").text


@pytest.mark.slow
def test_xdist_gives_one_summary(shop):
    shop.edit(MONEY, "max(lo, min(x, hi))", "max(min(x, hi), lo)")
    run = shop.pytest("-n2", "--reprove").expect("verified")
    assert "1 function: 1 verified" in run.out
    assert "max(min(x, hi), lo)" in shop.read(PIN)


@pytest.mark.parametrize("mode", ["prepend", "append", "importlib"])
@pytest.mark.slow
def test_adapters_methods_and_conftest_set_up(project, mode):
    project.write("pytest.ini", f"[pytest]\naddopts = --import-mode={mode} --step=2\n")
    project.write(
        "conftest.py",
        """
        import pathlib, sys
        sys.path.insert(0, str(pathlib.Path(__file__).parent / "tests" / ".." / "elsewhere"))
        sys.path.insert(0, str(pathlib.Path(__file__).parent / "tests" / ".." / "src"))

        def pytest_addoption(parser):
            parser.addoption("--step", type=int, default=0)

        def pytest_configure(config):
            import legacy
            legacy.STEP = config.option.step
        """,
    )
    project.write("elsewhere/legacy.py", "STEP = None\ndef bump(n): return n + STEP + EXTRA\n")
    project.write("tests/deep/__init__.py", "")
    project.write("tests/deep/conftest.py", "import legacy\nlegacy.EXTRA = 1\n")
    project.module(
        "tests/deep/test_legacy.py",
        """
        import legacy

        @proves("holds")
        def bump(n: int) -> int:
            return legacy.bump(n)

        def test_bump():
            assert bump(0) == 3
        """,
    )
    project.write("src/space/tools/base.py", "ONE = 1\n")
    project.module(
        "src/space/tools/sums.py",
        """
        from .base import ONE

        class Sums:
            STEP = 3

            @staticmethod
            @proves("holds")
            def static(n: int) -> int:
                return n + 3 * ONE

            @proves("holds")
            @classmethod
            def bound(cls, n: int) -> int:
                return n + cls.STEP
        """,
    )
    for name in (
        "tests.deep.test_legacy.bump",
        "space.tools.sums.Sums.static",
        "space.tools.sums.Sums.bound",
    ):
        project.modelled(name, "Int → Py.Result Int", "fun n => .ok (n + 3)")
    run = project.pin()
    assert len(run.functions) == 3
    assert "4 passed" in run.out
    one = project.pytest("src/space/tools/sums.py::Sums::bound", "tests/deep/test_legacy.py::bump")
    assert "2 passed" in one.out


@pytest.mark.slow
def test_the_checkout_is_tested_and_not_an_installed_copy(shop, tmp_path):
    shop.write("pytest.ini", "[pytest]\n")
    (tmp_path / "site-packages" / "shop").mkdir(parents=True)
    for name in ("__init__.py", "money.py"):
        (tmp_path / "site-packages" / "shop" / name).write_text(shop.read(f"src/shop/{name}"))
    shop.write("conftest.py", "import shop.money\n")
    shop.edit(MONEY, "max(lo, min(x, hi))", "min(x, hi)")
    shop.pytest(env={"PYTHONPATH": str(tmp_path / "site-packages")}).expect("counterexample")


def test_a_module_that_cannot_be_imported_fails_only_its_own_item(shop):
    shop.module("src/shop/a.py", "import missing\n@proves('c')\ndef f(x: int) -> int: ...\n")
    run = shop.pytest().expect("error", "No module named 'missing'", name="shop.a.f")
    assert run.statuses[CLAMP] == "verified"


@pytest.mark.slow
def test_odd_paths_names_and_words(new_project):
    project = new_project("mon projet é")
    project.write("pytest.ini", "[pytest]\nleanproof_dir = formal proofs\n")
    project.module(
        "théorie/end.py",
        """
        @proves("open", 'a -/ b /- "c" \\\\ <d>\\n#eval 1 -')
        def where(fun: int, größe: int) -> int:
            return fun
        """,
    )
    project.pytest("--reprove")
    folder = "formal proofs/théorie/end/where"
    for file, filling in (("Spec", "True"), ("Model", ".ok «fun»"), ("Proofs", "trivial")):
        path = f"{folder}/{file}.lean"
        project.write(path, project.read(path).replace("sorry", filling))
    assert project.pin().only["name"] == "théorie.end.where"


@pytest.mark.parametrize(
    ("arguments", "cases", "seconds"),
    [
        ("--leanproof-cases=100", 100, 60),
        ("--leanproof-cases=100000", 100_000, 600),
        ("-oleanproof_cases=100000", 100_000, 600),
        ("-oleanproof_cases=100000 --leanproof-cases=100", 100, 60),
        ("-oleanproof_cases=100 --leanproof-seconds=5", sys.maxsize, 5),
        ("--leanproof-cases=100 --leanproof-seconds=5", 100, 5),
    ],
)
def test_more_cases_get_more_time(pytester, arguments, cases, seconds):
    settings = settings_of(pytester.parseconfig(*arguments.split()))
    assert (settings.cases, settings.seconds) == (cases, seconds)


def test_a_project_without_claims_hears_nothing(project):
    project.write("test_a.py", "def test(): assert True\n")
    run = project.run("pytest", "-q")
    assert run.code == 0
    assert "leanproof" not in run.out


def test_importing_the_decorator_loads_only_the_standard_library():
    script = """
import sys
before = set(sys.modules)
from pytest_leanproof import proves
assert proves("c", "words")(len) is len
print({name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert loaded.stdout.strip() == "{'pytest_leanproof'}", loaded.stderr


def test_a_test_among_the_proofs_is_still_collected(shop):
    shop.write("pytest.ini", "[pytest]\n")
    shop.write("proofs/shop/test_here.py", "def test(): assert True\n")
    assert "proofs/shop/test_here.py::test" in collected(shop)


@pytest.mark.slow
def test_a_slow_function_says_that_it_is_still_at_work(shop):
    shop.write("conftest.py", "from pytest_leanproof.plugin import runner\nrunner.TICK = 0.001\n")
    assert f"\n{CLAMP}: still checking after" in shop.pytest(ITEM, cases=200).out


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("this proves that it improves\n# it proves\n", False),
        ("from x import proves as p", True),
        ("p = (proves if new else old)", True),
        ("s = '''\n# '''; p = proves", True),
        ("# comment\r@proves('c')", True),
        ("import pytest_leanproof", True),
    ],
)
def test_only_prose_spares_a_file_from_being_parsed(tmp_path, text, found):
    (tmp_path / "a.py").write_bytes(text.encode())
    assert bool(Project(tmp_path, tmp_path / "proofs").files_mentioning(CLUES)) == found
