"""Claims are found by reading, wherever and however they are written."""

from textwrap import dedent

import pytest
from projects import IMPORT

from pytest_leanproof.source.discovery import discover
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.project import Project

FUNCTION = '@proves("c", "words")\ndef f(x: int) -> int: ...\n'


def found(root, files, **options):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
    index = Index(Project(root, root / "proofs", **options))
    return {each.name: each.error for each in discover(index, {})}


@pytest.mark.parametrize(
    ("path", "others", "name"),
    [
        ("m.py", [], "m.f"),
        ("shop/m.py", ["shop/__init__.py"], "shop.m.f"),
        ("shop/__init__.py", [], "shop.f"),
        ("src/shop/m.py", ["src/shop/__init__.py"], "shop.m.f"),
        ("src/space/shop/m.py", ["src/space/shop/__init__.py"], "space.shop.m.f"),
        ("space/shop/m.py", [], "space.shop.m.f"),
        ("libs/one/shop/m.py", ["libs/one/pyproject.toml"], "shop.m.f"),
        ("my service/shop/m.py", [], "shop.m.f"),
        ("tests/test_adapters.py", [], "tests.test_adapters.f"),
        ("shop/build/m.py", ["shop/__init__.py", "shop/build/__init__.py"], "shop.build.m.f"),
        ("café/crème.py", [], "café.crème.f"),
    ],
)
def test_layouts(tmp_path, path, others, name):
    assert found(tmp_path, {path: IMPORT + FUNCTION, **dict.fromkeys(others, "")}) == {name: None}


@pytest.mark.parametrize(
    ("path", "mark"),
    [
        (".venv/lib/m.py", None),
        ("myenv/lib/m.py", "myenv/pyvenv.cfg"),
        ("conda/lib/m.py", "conda/conda-meta/history"),
        ("build/lib/shop/m.py", None),
        ("dist/m.py", None),
        ("web/node_modules/x/m.py", None),
        ("any/site-packages/m.py", None),
        ("vendor/m.py", None),
    ],
)
def test_folders_that_are_not_the_projects_source(tmp_path, path, mark):
    files = {path: IMPORT + FUNCTION, mark or "README": ""}
    assert found(tmp_path, files, excluded=("vendor",)) == {}


def test_a_project_within_the_project_has_its_own_gate(tmp_path):
    files = {"demo/m.py": IMPORT + FUNCTION, "demo/pyproject.toml": "", "demo/proofs/a.lean": ""}
    assert found(tmp_path, files) == {}


@pytest.mark.parametrize(
    ("imports", "spelling"),
    [
        ("from pytest_leanproof import proves as claim", "claim"),
        ("import pytest_leanproof", "pytest_leanproof.proves"),
        ("import pytest_leanproof as lp", "lp.proves"),
        ("from pytest_leanproof import *", "proves"),
        (f"{IMPORT}claim = proves", "claim"),
        (f"try:\n    {IMPORT}except ImportError:\n    proves = None", "proves"),
        ("from compat import holds", "holds"),
        ("from . import compat", "compat.holds"),
    ],
)
def test_spellings_of_the_decorator(tmp_path, imports, spelling):
    files = {
        "m.py": f"{imports}\n{FUNCTION.replace('proves', spelling)}",
        "compat.py": "from pytest_leanproof import proves as holds",
    }
    assert found(tmp_path, files) == {"m.f": None}


def test_another_decorator_of_the_same_name_is_not_a_claim(tmp_path):
    assert found(tmp_path, {"m.py": f"from logic import proves\n{FUNCTION}"}) == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_files_as_editors_save_them(tmp_path, encoding):
    header = "# coding: latin-1\n" if encoding == "latin-1" else ""
    text = f"{header}# é\n{IMPORT}{FUNCTION}".replace("\n", "\r\n")
    assert found(tmp_path, {"m.py": text.encode(encoding)}) == {"m.f": None}


def test_a_broken_file_matters_only_if_it_holds_a_claim(tmp_path):
    files = {"old.py": "print 'this proves nothing'", "blob.py": b"\xff\0proves"}
    assert found(tmp_path, files) == {}
    [error] = found(tmp_path, {"m.py": f"{IMPORT}{FUNCTION}def ("}).values()
    assert "m.py holds a claim, but cannot be parsed" in error


@pytest.mark.parametrize(
    ("source", "phrase"),
    [
        ("@proves\ndef f(): ...", "needs a name"),
        ("from pytest_leanproof import prove", "has no `prove`"),
        ("@proves(NAME)\ndef f(): ...", "string literal"),
        ("@proves('two words')\ndef f(): ...", "cannot name a claim"),
        ("@proves('model')\ndef f(): ...", "cannot name a claim"),
        ("@proves('c', asuming=1)\ndef f(): ...", "no argument asuming"),
        ("@proves('c', 'a', 'b')\ndef f(): ...", "by keyword"),
        ("@proves('c')\n@proves('c')\ndef f(): ...", "two claims are named 'c'"),
        ("class A:\n    @proves('c')\n    class B: ...", "a class within a class"),
        ("@proves('c', view=['x'])\ndef f(): ...", "view= is for a class only"),
        ("@proves('c', factory=lambda: A())\nclass A: ...", "the name of a function"),
        ("@proves('c', methods=NAMES)\nclass A: ...", "list of string literals"),
        ("@proves('c', command=['x'])\ndef f(): ...", "both command=[...] and sources"),
        ("@proves('c', view='a')\n@proves('d', view='b')\nclass A: ...", "different values"),
        ("def g():\n    @proves('c')\n    def f(): ...", "cannot be imported"),
        ("def f(): ...\nf = proves('c')(f)", "other than as a decorator"),
        ("@proves('c')\ndef f(): ...\n@proves('c')\ndef F(): ...", "share this function's proof"),
        ("@proves('c')\ndef f(): ...\n@proves('d')\ndef f(): ...", "share this function's proof"),
    ],
)
def test_a_mistake_is_reported_and_never_passed_over(tmp_path, source, phrase):
    errors = found(tmp_path, {"m.py": IMPORT + source}).values()
    assert errors
    assert all(phrase in error for error in errors)


def test_a_package_that_imports_all_of_several_modules(tmp_path):
    stars = "".join(f"from .{name} import *\n" for name in "abc")
    files = {"pkg/__init__.py": stars, "pkg/a.py": IMPORT, "pkg/b.py": stars, "pkg/c.py": ""}
    claims = "from pkg import proves\n@proves('c')\ndef f(): return other()\n"
    assert found(tmp_path, files | {"m.py": claims}) == {"m.f": None}
