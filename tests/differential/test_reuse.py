"""Work is spared only while all that it rests on is the same."""

import dataclasses
import os
import time
from contextlib import closing

import pytest
from projects import lean_files

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.process import CheckerProcess, Limits
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.gate.reuse import LastSearch
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.store.cache import ResultCache
from pytest_leanproof.store.folder import Folder, Texts


def texts(model=".ok", proof="fun _ => rfl"):
    files = lean_files(
        "m.f",
        spec="abbrev Sig := Int → Py.Result Int\ndef Claim.c (f : Sig) := ∀ x, f x = .ok x",
        model=f"def model : Sig := {model}",
        proofs=f"theorem c : Claim.c model := {proof}",
    )
    return Texts(*files.values())


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path, tmp_path / "proofs", "m.f")


def test_accepted_proofs_are_checked_again_only_after_a_change(
    toolchain, folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("LEANPROOF_CACHE_DIR", str(tmp_path / "cache"))
    sent, send = [], CheckerProcess.send
    monkeypatch.setattr(CheckerProcess, "send", lambda *a: sent.append(a[1]) or send(*a))
    folder.proofs.mkdir()
    shared = folder.proofs / "Shared.lean"
    shared.write_text("theorem same {α : Type} (x : α) : x = x := rfl", encoding="utf-8")
    good = texts(proof="fun _ => same _")
    good = dataclasses.replace(good, proofs=f"import Shared\n{good.proofs}")

    with closing(Checker(toolchain, Limits(60, 4096), ResultCache(tmp_path, {}))) as checker:

        def load(files):
            """The claim's standing, and whether Lean was given the proofs."""
            checker.load(folder, Texts(spec=files.spec), [])
            sent.clear()
            standing = checker.load(folder, files, ["c"]).statements["c"].proof
            return standing, "theorem c" in repr([r for r in sent if r["op"] == "load"])

        assert load(good) == ("proved", True)
        assert load(good) == ("proved", False)
        assert checker.run([[7]]) == [[1, 7]]
        for _ in range(2):
            assert load(texts(proof="sorry")) == ("unfinished", True)
        other = texts(model="fun _ => .ok 0").model
        assert load(dataclasses.replace(good, model=other)) == ("unfinished", True)
        assert load(good) == ("proved", False)
        shared.write_text("theorem same {α : Type} (x : α) : x = x := sorry", encoding="utf-8")
        assert load(good) == ("unfinished", True)


def test_a_search_is_kept_only_for_proofs_that_lose_nothing(checker, folder, tmp_path):
    last, declaration, data = LastSearch(), object(), tmp_path / "data"

    def searches(files, **settings):
        now = Evidence(declaration, folder, Settings(**settings), files)
        now.loaded, ran = checker.load(folder, files, ["c"]), []

        def search():
            ran.append(True)
            now.cases, now.dependencies = 9, {("content", str(data))}

        last.complete(now, search)
        assert (now.cases, now.texts) == (9, files)
        return bool(ran)

    data.touch()
    assert searches(texts(proof="sorry"))
    assert not searches(texts())
    assert not searches(texts(proof="by sorry"))
    assert searches(texts(), seed=1)
    assert searches(texts())
    assert searches(texts(proof="sorry"))
    assert searches(texts(model="fun x => .ok x"))
    os.utime(data, ns=(time.time_ns(),) * 2)
    assert searches(texts(model="fun x => .ok x"))
