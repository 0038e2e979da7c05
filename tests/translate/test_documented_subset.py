"""docs/translation.md lists exactly what the translator knows, and its examples are real."""

import ast
import re
import sys
import threading
from pathlib import Path

from comparing import load_model
from test_refusals import DECLINED, defined

from pytest_leanproof.reprove.translate.context import FUNCTIONS, METHODS, MUTATORS, STATEMENTS

PAGE = (Path(__file__).parents[2] / "docs" / "translation.md").read_text(encoding="utf-8")
PROGRAMS = "".join(path.read_text() for path in (Path(__file__).parent / "programs").glob("*.py"))
LOCKS = {threading.Lock: ("threading", "Lock"), threading.RLock: ("threading", "RLock")}
STATEMENT_WORDS = {
    ast.Assign: "=",
    ast.AnnAssign: "=",
    ast.AugAssign: "+=",
    ast.Delete: "del",
    ast.Expr: "yield",
    ast.FunctionDef: "def",
    ast.AsyncWith: "with",
    ast.ImportFrom: "import",
}


def table(heading):
    """The words in backticks of each row's second cell, by the first cell."""
    section = PAGE.split(f"### {heading}\n")[1].split("\n#")[0]
    rows = [line.split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]
    return {row[0].strip("| `"): set(re.findall("`([^`]+)`", row[1])) for row in rows}


def test_the_functions_are_those_listed():
    def place(function):
        owner = getattr(function, "__self__", None)
        name = function.__name__
        if function in LOCKS:
            return LOCKS[function]
        if isinstance(owner, type) or function is str.maketrans:
            module = owner.__module__ if owner else "builtins"
            return module, function.__qualname__
        return function.__module__.lstrip("_").replace("posix", "os").partition(".")[0], name

    listed = {(module, name) for module, names in table("Functions").items() for name in names}
    newer = {("builtins", "frozendict")} if sys.version_info < (3, 15) else set()
    assert listed - newer == set(map(place, FUNCTIONS))


def test_the_methods_are_those_listed():
    listed = {(kind, name) for kind, names in table("Methods").items() for name in names}
    known = {*METHODS, *MUTATORS, ("dict", "setdefault")}
    assert listed == {(kind, name) for kind, name in known if kind != "keywords"}


def test_the_statements_are_those_listed():
    listed = set().union(*table("Statements").values())
    assert listed == {STATEMENT_WORDS.get(node, node.__name__.lower()) for node in STATEMENTS}


def test_each_listed_method_is_compared_with_python():
    names = set().union(*table("Methods").values())
    assert {name for name in names if f".{name}(" not in PROGRAMS} == set()


def test_the_refusals_are_those_that_are_tested():
    section = PAGE.split("## What is declined\n")[1].split("\n## ")[0]
    quoted = re.findall(r"(?m)^\| (.+?) \|", section)[1:]
    assert quoted
    assert all(any(each in name for name in DECLINED) for each in quoted)


def test_the_example_is_what_the_translator_writes(checker, tmp_path):
    source = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    shown = re.search(r"```lean\n(def model.*?)```", PAGE, re.DOTALL)[1]
    assert shown in load_model(checker, defined(tmp_path / "m.py", source)["count_above"])[1]
