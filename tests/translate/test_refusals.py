"""What has no faithful translation is declined, with its line and its name."""

import posixpath
import re
from textwrap import dedent

import pytest
from comparing import differences, signature_of

from pytest_leanproof.reprove.translate.model import translate_function
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sources import find_source

HEAD = """\
import os, random, re, time
TABLE = [1, 2]
def grow(x, into=[]):
    into.append(x)
    return len(into)
def f(xs: list[int], rows: list[list[int]], s: str) -> object:
"""
# `# <` marks the line to blame.
DECLINED = {
    "a regular expression": ["return re.sub('a', '', s)  # <"],
    "reflection: getattr()": ["return getattr(s, s)  # <"],
    "reflection: eval()": ["return eval(s)  # <"],
    "time(), a function outside the subset": ["return time.time()  # <"],
    "a global statement": ["global TABLE  # <"],
    "iteration over a set": ["return list(set(xs))  # <", "for x in set(xs): return x  # <"],
    "an iterator that may already have been read": [
        "it = iter(xs)\nreturn list(zip(it, it))  # <",
        "it = map(abs, xs)\nfor _ in xs:\n    n = sum(it)  # <",
    ],
    "one iterator in several places": ["return [iter(xs)] * 2  # <"],
    "an iterator that can raise": ["for n in map(int, s):  # <\n    break"],
    "a generator that reads n": ["n = 1\ng = (x + n for x in xs)\nn = 2\nreturn list(g)  # <"],
    "not assigned on every path": ["for row in rows: pass\nreturn len(row)  # <"],
    "may or may not have changed before the exception": [
        "n = 0\ntry:\n    for x in xs: n += 9 // x\nexcept Exception:\n    return n  # <"
    ],
    "items of different types": ["return [1, s]  # <"],
    "aliased mutation": [
        "TABLE.append(1)  # <",
        "grid = [[0]] * 2\ngrid[0][0] = 1  # <",
        "a = []\nboth = [a, a]\nboth[0].append(1)  # <",
        "a = []\nheld = [a]\na.append(1)\nreturn held  # <",
        "a = list(xs)\nb = a if s else []\nb.append(1)\nreturn a  # <",
        "a = [list(xs)]\nfor row in a:  # <\n    row.append(1)",
        "a = list(xs)\nfor x in a:  # <\n    a.append(x)",
        "a = list(xs)\nreturn a + [a.pop()]  # <",
        "a = list(xs)\na.extend(x for x in xs if x not in a)  # <",
        "d = {1: 2}\nkeys = d.keys()\nd[3] = 4\nreturn list(keys)  # <",
    ],
}


def defined(path, source, *, encoding="utf-8", newline="\n"):
    path.write_text(source, encoding=encoding, newline=newline)
    scope = {}
    exec(compile(path.read_bytes(), str(path), "exec"), scope)
    return scope


def refusal_of(function):
    with pytest.raises(Declined) as caught:
        translate_function(function, signature_of(function))
    return caught.value.refusal


@pytest.mark.parametrize(
    ("construct", "body"), [(name, body) for name, bodies in DECLINED.items() for body in bodies]
)
def test_a_refusal_names_the_construct_and_the_line(tmp_path, construct, body):
    source = HEAD.replace("object", "int") + re.sub("(?m)^", "    ", body)
    refusal = refusal_of(defined(tmp_path / "m.py", source)["f"])
    assert construct in refusal.construct
    assert refusal.file == str(tmp_path / "m.py")
    assert source.splitlines()[refusal.line - 1].strip() == refusal.source
    assert refusal.source.endswith("# <")


def test_a_refusal_in_a_helper_points_into_the_helper(tmp_path):
    source = HEAD.replace("object", "int") + "    return grow(1)"
    refusal = refusal_of(defined(tmp_path / "m.py", source)["f"])
    assert (refusal.line, refusal.source) == (4, "into.append(x)")


def test_an_argument_that_changes_under_another_name_is_not_overlooked(tmp_path):
    source = HEAD.replace("object", "int") + "    row = rows[0]\n    row.append(1)\n    return 0"
    assert "aliased mutation" in refusal_of(defined(tmp_path / "m.py", source)["f"]).construct


def test_source_is_read_through_a_byte_order_mark_and_crlf(checker, tmp_path):
    source = "def f(s: str) -> str:\n    return 'é' + '''a\nb''' + s\n"
    function = defined(tmp_path / "m.py", source, encoding="utf-8-sig", newline="\r\n")["f"]
    assert differences(checker, function, count=20) == ([], 20)


def test_each_lambda_on_a_line_is_told_from_the_others(checker, tmp_path):
    source = """
        é, up, down, make = 0, lambda n: n + 1, lambda n: n - 1, lambda n: lambda n: n * 2
        twice = make(0)
        def f(n: int) -> tuple[int, int, int]:
            return up(n), down(n), twice(n)
    """
    function = defined(tmp_path / "m.py", dedent(source))["f"]
    assert differences(checker, function, count=20) == ([], 20)


def test_a_frozen_module_has_source():
    assert find_source(posixpath.split)[1].name == "split"
