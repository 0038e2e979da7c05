"""`leanproof scan`."""

import itertools
import json
import re
import sys
import typing
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import pytest

import pytest_leanproof
from pytest_leanproof.scan.ranking import scan
from pytest_leanproof.scan.showing import adapters_module

SHAPES = '''
from dataclasses import dataclass
from itertools import islice

LIMIT = 100

def clamp(x, lo, hi):
    if x < lo:
        return lo
    return min(x, hi)

def percent(n: int) -> int:
    return max(0, min(n, LIMIT))

def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return text[: limit - 3] + "..."

def wrap(i, n):
    return i % n

def evens(xs):
    out = []
    for x in xs:
        if x % 2 == 0:
            out.append(x)
    return out

def doubled(xs):
    for x in xs:
        yield 2 * x

def count_big(values):
    n = 0
    for value in values:
        if value > 2:
            n += 1
    return n

def ranked(things):
    """
    >>> ranked(["b", "a"])
    ['a', 'b']
    """
    return sorted(set(things))

def normalize_key(key):
    return key.replace("-", "_")

def stem(name):
    return name.partition(".")[0]

def grade(score: int) -> str:
    if score >= 2:
        return "good"
    return "poor" if score else "none"

def head(stuff, k):
    return list(islice(stuff, k))

def encode(n: int) -> str:
    return str(n)

def decode(text: str) -> int:
    return int(text)

def gap(a: int, b: int) -> int:
    """The distance, which is never negative."""
    return a - b if a > b else b - a

def share(total: int, parts: int) -> int:
    if parts <= 0:
        raise ValueError(parts)
    return total // parts

@dataclass(frozen=True)
class Page:
    size: int

    def fit(self, limit: int) -> int:
        return min(self.size, limit)
'''
EXPECTED = {
    "clamp": ("lo <= result <= hi", "assuming=lambda lo, hi: lo <= hi"),
    "percent": ("0 <= result <= 100",),
    "shorten": ("len(result) <= limit", "limit >= 3"),
    "wrap": ("0 <= result < n", "n > 0", "raises=ZeroDivisionError"),
    "evens": ("all(x in xs for x in result)", "len(result) <= len(xs)"),
    "doubled": ("len(result) == len(xs)", "return list(doubled(xs))"),
    "count_big": ("0 <= result <= len(values)",),
    "ranked": ("list(result) == sorted(result)", "things: list[str]", "from its doctests"),
    "normalize_key": ("'-' not in result", "f(once) == once"),
    "stem": ("name.startswith(result)",),
    "grade": ("result in ('good', 'none', 'poor')",),
    "head": ("len(result) <= k", "stuff: list[bytes], k: Annotated[int, Lt(2**63)]"),
    "encode": ("decode(result) == n",),
    "gap": ("result >= 0",),
    "share": ("not parts <= 0",),
    "Page.fit": ("result <= limit", "a_page: Page"),
}
SAMPLES = {
    int: [-2, 0, 1, 3, 4, 250],
    str: ["", "a-b.c", "abcdefg"],
    bytes: [b"", b"a"],
}


def scanned(folder, **files):
    (folder / "pyproject.toml").write_text("")
    for name, text in files.items():
        path = folder / name.replace("__", "/").replace("_dot_", ".")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(path.suffix or ".py").write_text(dedent(text), encoding="utf-8")
    found = scan(folder, None)
    return found, {each.candidate.qualname: each for each in found.suggestions}


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    stub = "def head(stuff: list[bytes], k: int) -> list[bytes]: ..."
    return scanned(tmp_path_factory.mktemp("shapes"), shapes=SHAPES, shapes_dot_pyi=stub)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_shape_gives_its_claim(shapes, name):
    found = shapes[1][name]
    assert found.estimate.answer == "yes"
    for phrase in EXPECTED[name]:
        assert phrase in str(found.paste(found.claims))


def samples(annotation):
    if typing.get_origin(annotation) is typing.Annotated:
        return SAMPLES[int]
    if typing.get_origin(annotation) is list:
        items = samples(typing.get_args(annotation)[0])
        return [[], items, items[::-1] + items]
    return SAMPLES.get(annotation) or [annotation(each) for each in SAMPLES[int]]


def test_every_adapter_runs_and_its_claims_hold(shapes, monkeypatch):
    checked = []

    def proves(name, claim, *, assuming=lambda: True, raises=()):
        def on(function, values):
            code = function.__code__
            return function(*(values[each] for each in code.co_varnames[: code.co_argcount]))

        def check(function):
            types = {n: t for n, t in function.__annotations__.items() if n != "return"}
            for case in itertools.product(*map(samples, types.values())):
                values = dict(zip(types, case, strict=True))
                with suppress(raises):
                    if on(assuming, values):
                        given = values | {"result": function(*case), "f": function}
                        assert on(claim, given), (function.__name__, name, case)
                        checked.append(function.__name__)
            return function

        return check

    monkeypatch.setattr(pytest_leanproof, "proves", proves)
    monkeypatch.syspath_prepend(shapes[0].sources.path)
    exec(adapters_module(shapes[0]), {})
    del sys.modules["shapes"]
    assert set(checked) >= {f"checked_{name.replace('.', '_').lower()}" for name in EXPECTED}


def test_an_obstacle_is_named_with_its_line(tmp_path):
    _, found = scanned(
        tmp_path,
        m="""\
        import re
        from elsewhere import TABLE
        WORD = re.compile("a+")
        def _words(text):
            return WORD.findall(text)
        def first_words(text: str, n: int) -> list[str]:
            return _words(text)[:n]
        def capped(n: int) -> int:
            return min(n, TABLE[0])
        def newest(rows: "Rows") -> int:
            return max(rows.top, 0)
        """,
    )
    said = {
        name: (each.estimate.answer, each.estimate.refusal.line, each.estimate.refusal.construct)
        for name, each in found.items()
    }
    assert said["first_words"] == ("no", 5, "a regular expression")
    assert said["capped"] == ("unknown", 9, "TABLE, which is known only once the module runs")
    assert said["newest"] == ("unknown", 10, "an adapter for it: it needs a value for rows: 'Rows'")


def test_a_branch_that_the_adapter_cannot_reach_lowers_the_rank(tmp_path):
    code = """\
        def keyed(n, key=None):
            if key:
                n = key(n)
            return max(n, 0)
        def plain(n):
            return max(n, 0)
        """
    _, found = scanned(tmp_path, m=code)
    ruled_out = [(name, each.estimate.ruled_out) for name, each in found.items()]
    assert ruled_out == [("plain", None), ("keyed", (str(tmp_path / "m.py"), 3))]


def test_none_of_the_code_runs_and_what_has_a_claim_is_left_out(project):
    trap = f"open({str(project.root / 'ran')!r}, 'w')"
    project.write("conftest.py", trap)
    project.write("pkg/__init__.py", "from .a import *\nfrom .b import *\nfrom .c import *")
    project.write("pkg/b.py", f"{trap}\nTOP = [{trap}]\ndef low(n): return min(n, 3)")
    project.write("pkg/c.py", "def broken(:")
    project.write(
        "pkg/a.py",
        f"""
        from .b import TOP, low
        def late(n: int, log={trap}) -> int:
            import pkg.b
            return max(n, 0)
        def known(n: int) -> int:
            return max(low(n), 0)
        def unknown(n: int) -> int:
            return max(TOP[0], low(n), 0)
        """,
    )
    project.module(
        "tests/claims.py",
        """
        from pkg.b import low
        @proves("small", lambda result: result <= 3)
        def checked(n: int) -> int:
            return low(n)
        """,
    )
    before = project.snapshot()
    run = project.leanproof("scan", "--json", env={"PYTHONPATH": str(project.root)})
    warning, _, text = run.out.partition("\n")
    data = json.loads(text)
    assert warning.endswith("c.py, which this Python cannot parse")
    assert {each["name"]: each["translates"] for each in data["suggestions"]} == {
        "pkg.a.known": "yes",
        "pkg.a.late": "unknown",
        "pkg.a.unknown": "unknown",
    }
    assert (data["suggestions"][0]["line"], data["claimed"]) == (6, 1)
    assert project.snapshot() == before
    assert "there is no file or folder" in project.leanproof("scan", "nowhere").out


def test_what_is_printed_is_proved_once_it_is_pasted(project):
    typed = "def percent(n: int) -> int:\n    return max(0, min(n, 100))\n"
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.write("typed.py", typed)
    project.write("plain.py", "def take(xs, n):\n    return xs[:n]\n")
    [decorators] = re.findall(r"(?s)top:\n\n(.*?)\n\n\S", project.leanproof("scan", "typed.py").out)
    project.write("typed.py", f"{dedent(decorators)}\n{typed}")
    project.write("tests/claims.py", project.leanproof("scan", "--adapters").out)
    run = project.pytest("--reprove", "-k", "percent", cases=100)
    assert run.statuses == {"typed.percent": "verified"}, run.out
    assert "def checked_take" in project.read("tests/claims.py")
    assert "percent" not in project.read("tests/claims.py")


def test_the_documented_scan_is_what_is_printed(project):
    page = (Path(__file__).parents[2] / "docs" / "adopting.md").read_text(encoding="utf-8")
    project.write("shop/paging.py", "def wrap(i, n):\n    return i % n\n")
    assert re.search(r"(?s)\$ leanproof scan\n(.*?)```", page)[1] in project.leanproof("scan").out
