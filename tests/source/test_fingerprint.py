"""A fingerprint changes with what the function reaches, and with nothing else."""

import ast
import random
from pathlib import Path

import pytest

from pytest_leanproof.source import fingerprint as a_real_module
from pytest_leanproof.source.canonical import canonical
from pytest_leanproof.source.fingerprint import Reach
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.project import Project
from pytest_leanproof.source.text import digest

FILES = {
    "shop/__init__.py": "from .units import *\n",
    "shop/units.py": "GRAM = 1\nOUNCE = 28\n",
    "shop/late.py": "def late(): return 'late'\n",
    "shop/helpers.py": """
import functools
from math import floor as round_off

TABLE = {"a": 10}
TABLE["b"] = 20
TABLE.update(c=30)
UNUSED = 40

def logged(function):
    @functools.wraps(function)
    def wrapper(*args): return function(*args) + 50
    return wrapper

class Base:
    RATE = 60
    def __len__(self): return 70

class Tax(Base):
    def apply(self, n): return round_off(n * self.RATE) + 80
    def unrelated(self): return 90

@functools.singledispatch
def show(value): return 100

@show.register
def _(value: int): return 110

def spare(): return 120
""",
    "shop/main.py": """
from pytest_leanproof import proves
import shop
import shop.helpers as h
from .helpers import logged

DEFAULT = 130
shadowed = 140
class Quoted: size = 150

@proves("c", "words")
@logged
def f(n: "Quoted", base=DEFAULT):
    '''Docstring.'''
    from shop.late import late
    shadowed = h.TABLE["a"] + shop.GRAM  # comment
    return h.Tax().apply(n) + shadowed + h.show(late())

def neighbour(): return 160

if __name__ == "__main__":
    print(f(170))
""",
}


def fingerprint(root, old="", new=""):
    assert sum(old in text for text in FILES.values()) >= 1
    for path, text in FILES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text.replace(old, new))
    index = Index(Project(root, root / "proofs"))
    return Reach(index).add([index.module(root / "shop/main.py").units["f"]]).fingerprint()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((f" {n}", " 0") for n in (10, 20, 50, 60, 70, 80, 100, 110, 130, 150)),
        ("c=30", "c=0"),
        ("GRAM = 1", "GRAM = 1.0"),
        ("GRAM = 1", "GRAM = True"),
        ("floor as", "ceil as"),
        ("'late'", "'later'"),
        ("@logged\n", ""),
        ("class Tax(Base)", "class Tax"),
    ],
)
def test_changes_with(tmp_path, old, new):
    assert fingerprint(tmp_path, old, new) != fingerprint(tmp_path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((str(n), "0") for n in (28, 40, 90, 120, 140, 160, 170)),
        ("'''Docstring.'''", "pass"),
        ("# comment", ""),
        ('"words"', '"other words"'),
        ("\n", "\r\n"),
        ("\n\n", "\n\n\n# moved down\n"),
        ('h.TABLE["a"]', "(h . TABLE[\n  u'a'\n])"),
        ("DEFAULT = 130", "DEFAULT = 0x82"),
    ],
)
def test_stays_the_same_with(tmp_path, old, new):
    assert fingerprint(tmp_path, old, new) == fingerprint(tmp_path)


def test_the_same_on_every_python():
    """Pins are committed, so this digest must never change. CI runs it on each Python."""
    source = """
class A(B, metaclass=M):
    def f(self, a, /, b=1, *c, d: int = -2.5, **e) -> "x":
        try:
            return f"a{a!r:>{b}} {{}}" "é\\U0001f6dc" f"{b=}{c:}", {**e, 1: b"x"}, [*c][::2], ...
        except* (E, F) as g:
            with h as i, j:
                match i:
                    case [1, *rest] | {"k": None} if (n := 3): del a[0], b
        return lambda: (x async for x in a if not x is None)
"""
    assert digest(canonical([ast.parse(source)])) == "e329e8c16eb8b8fcd0920db7b25d2a5b"


@pytest.mark.parametrize("seed", range(30))
def test_any_edit_of_a_name_or_constant_shows_and_printing_anew_does_not(seed):
    tree = ast.parse(Path(a_real_module.__file__).read_text())
    before = canonical([tree])
    assert canonical([ast.parse(ast.unparse(tree))]) == before
    node = random.Random(seed).choice(
        [each for each in ast.walk(tree) if isinstance(each, ast.Name | ast.Attribute | ast.arg)]
    )
    field = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}[type(node)]
    setattr(node, field, getattr(node, field) + "_")
    assert canonical([tree]) != before


def test_a_very_long_expression_is_no_trouble():
    assert canonical([ast.parse("x" + " + 1" * 1500)]).count("Add") == 1500
