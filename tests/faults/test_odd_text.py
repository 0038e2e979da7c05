"""Odd names, odd claims, odd paths, and files as other editors save them."""

import codecs
import html

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import read_text

HTML = '<script>alert("x")</script>'
TEXT = f"-/ #eval 1 /- \\ ''' «a» {HTML}"
SOURCE = f"""
@proves("theorem", lambda fun, été, result: result == fun + été or {TEXT!r} == "")
def end(fun: int, été: int) -> int:
    return fun + été

@proves("größe", lambda x, X, result: result >= x and result >= X)
@proves("Größe", lambda x, X, result: result == x or result == X)
def 最大(x: int, X: int) -> int:
    return max(x, X)

@proves("f", lambda f, Sig, result: result == (f, Sig))
def model(f: bool, Sig: bool) -> tuple[bool, bool]:
    return f, Sig
"""
CLASS = """
@proves("open", lambda self: self.end >= 0 and self.End >= 0 and self.größe >= 0)
class Type:
    def __init__(self, at: bool) -> None:
        self.end: int = int(at)
        self.End = 0
        self.größe = 0

    @proves("then", lambda fun, after: after.größe == abs(fun))
    def do(self, fun: int) -> None:
        self.größe = abs(fun)

    def Do(self, é: bool, É: bool) -> bool:
        self.End += 1
        return é and É

    def öffnen(self) -> int:
        return self.end
"""
CLASS_LEAN = {
    "spec": """
    inductive Call where
      | Do («é» : Bool) («É» : Bool)
      | «do» («fun» : Int)
      | «öffnen»
    inductive Reply where
      | Do (result : Bool)
      | «do»
      | «öffnen» (result : Int)
    structure View where
      End : Int
      «end» : Int
      «größe» : Int
    abbrev Sig := Bool → List Call → Py.Result (Py.Trace Reply View)
    def Claim.«open» (f : Sig) : Prop := True
    def Claim.«then» (f : Sig) : Prop := True
    """,
    "model": """
    def step (s : View) : Call → Py.Result Reply × View
      | .Do a b => (.ok (.Do (a && b)), { s with End := s.End + 1 })
      | .«do» n => (.ok .«do», { s with «größe» := n.natAbs })
      | .«öffnen» => (.ok (.«öffnen» s.«end»), s)
    def model : Sig := fun a => Py.run (.ok ⟨0, a.toNat, 0⟩) step id
    """,
    "proofs": """
    theorem «open» : Claim.«open» model := trivial
    theorem «then» : Claim.«then» model := trivial
    """,
}


@pytest.fixture(scope="module")
def odd(new_project):
    project = new_project("mön dossier (1)?")
    project.environment["PYTHON_CPU_COUNT"] = "1"  # one Lean is cheaper than several
    project.write("instance/__init__.py", "")
    project.module("instance/données.py", SOURCE)
    run = project.pytest("--reprove", cases=100)
    assert list(run.statuses.values()) == ["verified"] * 3, run.out
    return project


def test_line_ends_and_bytes_that_are_not_utf8(tmp_path):
    path = tmp_path / "Spec.lean"
    path.write_bytes(codecs.BOM_UTF8 + b"a\r\nb\rc\n")
    assert read_text(path) == "a\nb\nc\n"
    path.write_bytes(b"caf\xe9\n")
    with pytest.raises(LeanProofError, match=r"Spec\.lean is not UTF-8 \(byte 3\)"):
        read_text(path)


def test_files_as_other_editors_save_them_are_still_as_pinned(odd):
    source = odd.root / "instance/données.py"
    source.write_bytes(b"# coding: gb18030\n" + odd.read(source).encode("gb18030"))
    for path in (source, odd.root / "pytest.ini", *odd.root.glob("proofs/instance/*/*/*")):
        mark = codecs.BOM_UTF8 * (path.suffix in (".lean", ".toml"))
        path.write_bytes(mark + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    before = odd.snapshot()
    run = odd.pytest("--reprove", "--leanproof-locked", cases=100)
    assert list(run.statuses.values()) == ["verified"] * 3, run.out
    assert odd.snapshot() == before

    assert odd.leanproof("report", "--cases=100", "-o", "../page.html").code == 0
    page = odd.read("../page.html")
    assert HTML not in page
    assert HTML in html.unescape(page)


@pytest.mark.slow
def test_classes_stubs_and_clashes(project):
    project.module("by.py", CLASS)
    project.lean("by.Type", **CLASS_LEAN)
    project.module("stub.py", CLASS)
    twins = (f"@proves('c', {TEXT!r})\ndef {name}() -> None: pass\n" for name in ("é", "É", "let"))
    project.module("twins.py", "".join(twins) + "@proves('c', '\\ud800')\ndef lone() -> None: pass")
    run = project.pytest("--reprove", cases=100)
    assert run.functions["by.Type"]["cases"] == 100, run.says("by.Type")
    run.expect("verified", name="by.Type")
    for name in ("twins.é", "twins.É"):
        run.expect("error", "would share this function's proof folder", name=name)
    for name in ("stub.Type", "twins.let", "twins.lone"):
        assert not {"error", "rejected"} & set(run.functions[name]["problems"]), run.says(name)
        lean = [d for d in run.functions[name]["details"] if d["status"] == "unproved"]
        assert all("sorry" in each["message"] for each in lean), run.says(name)
