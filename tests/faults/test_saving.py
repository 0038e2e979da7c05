"""A save is all or nothing, wherever it is cut off."""

import functools
import itertools
import os
import resource
import sys
import threading

import filelock  # noqa: F401 - imported once, not in each child
import pytest
from projects import MODEL, MONEY, PIN, PROOFS

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.moving import move
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.store.folder import Folder, Texts
from pytest_leanproof.store.journal import finish_interrupted

# The children only write files, whatever threads other tests have left here.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")

OLD = Texts("spec", "old model", "old proofs", "old pin")
NEW = Texts("spec", "new model\r\n", "new proofs" * 500, "new pin")
SAVED = Texts("spec", "new model\n", NEW.proofs, NEW.pin)
KILLED = 9


def in_child(prepare, action):
    """0 if the action is done, and 1 if it is refused."""
    if (pid := os.fork()) == 0:
        status = 2
        try:
            prepare()
            action()
            status = 0
        except LeanProofError:
            status = 1
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def dying_at(number):
    steps = itertools.count()

    def die(event, _):
        if event in ("open", "os.rename", "os.remove", "os.mkdir") and next(steps) == number:
            os._exit(KILLED)

    return lambda: sys.addaudithook(die)


def visible(root):
    """The files that git would see."""
    found = {path.relative_to(root) for path in root.rglob("*") if path.is_file()}
    ignored = [
        p.parent for p in found if p.name == ".gitignore" and (root / p).read_text() == "*\n"
    ]
    return {p.as_posix() for p in found if not any(map(p.is_relative_to, ignored))}


def folder_with(root, texts):
    folder = Folder(root, root / "proofs", "m.f")
    folder.save(Texts(), texts)
    return folder


@pytest.mark.parametrize("old", [OLD, Texts()], ids=["replacing", "first"])
def test_a_kill_at_any_step(tmp_path, old):
    whole = visible(folder_with(tmp_path / "whole", NEW).project)
    torn = 0
    for step in itertools.count():
        folder = folder_with(tmp_path / str(step), old)
        status = in_child(dying_at(step), lambda: folder.save(old, NEW))  # noqa: B023
        assert visible(folder.project) <= whole
        torn += folder.read() not in (old, SAVED)
        finish_interrupted(folder.proofs)
        assert not (folder.proofs / ".saving").exists()
        assert folder.read() == old or (folder.read(), visible(folder.project)) == (SAVED, whole)
        if status != KILLED:
            break
    assert (status, folder.read()) == (0, SAVED)
    assert torn >= 2


def test_a_kill_at_any_step_of_a_move(tmp_path):
    def prepared(root):
        old = folder_with(root, Texts("namespace m.f", "import m.f.Helper", "proofs", "pin"))
        (old.path / "Helper.lean").write_text("import m.f.Spec")
        (old.proofs / "Contract.lean").write_text("import m.f.Model")
        return old, Folder(root, old.proofs, "n.g"), Declaration("n.g", root / "n.py", "g")

    def contents(root):
        return {name: (root / name).read_text() for name in visible(root)}

    whole = prepared(tmp_path / "whole")
    before = contents(tmp_path / "whole")
    move(*whole)
    after = contents(tmp_path / "whole")
    assert after["proofs/n/g/Helper.lean"] == "import n.g.Spec"
    assert after["proofs/Contract.lean"] == "import n.g.Model"
    for step in itertools.count():
        root = tmp_path / str(step)
        status = in_child(dying_at(step), functools.partial(move, *prepared(root)))
        finish_interrupted(root / "proofs")
        assert contents(root) == (before if (root / "proofs" / "m").exists() else after)
        if status != KILLED:
            break
    assert (status, contents(root)) == (0, after)


def tear(folder, old, new):
    """Dies after the first file of a save."""
    renames = itertools.count()

    def die(event, _):
        if event == "os.rename" and next(renames):
            os._exit(KILLED)

    assert in_child(lambda: sys.addaudithook(die), lambda: folder.save(old, new)) == KILLED


@pytest.mark.parametrize("name", ["Model.lean", "Proofs.lean", "../../.saving/1"])
def test_an_edit_after_the_kill_is_never_written_over(tmp_path, name):
    folder = folder_with(tmp_path, OLD)
    tear(folder, OLD, NEW)
    (folder.path / name).write_text("mine")
    edited = folder.read()
    finish_interrupted(folder.proofs)
    assert folder.read() == edited


def test_the_gate_judges_a_torn_save_as_it_is_and_reprove_finishes_it(shop):
    folder = Folder(shop.root, shop.root / "proofs", "shop.money.clamp")
    good = folder.read()
    shop.edit(MODEL, "model : Sig :=", "other : Sig := fun _ _ _ => .ok 0\ndef model : Sig :=")
    shop.edit(PROOFS, "  intro x", "  have := other\n  intro x")
    shop.edit(PIN, "format = 1", "format = 1 ")
    tear(folder, folder.read(), good)
    torn = shop.snapshot()
    shop.pytest(MONEY, cases=100).expect("unproved", "other")
    assert shop.snapshot() == torn
    shop.pytest("--reprove", cases=100).expect("verified")
    assert folder.read() == good


def test_a_full_disk_changes_nothing(tmp_path):
    folder = folder_with(tmp_path, OLD)
    before = set(tmp_path.rglob("*"))

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert in_child(fill, lambda: folder.save(OLD, NEW)) == 1
    assert (folder.read(), set(tmp_path.rglob("*"))) == (OLD, before)


def test_of_several_writers_one_wins_whole(tmp_path):
    folder, refused = folder_with(tmp_path, OLD), []
    rivals = [Texts(*[str(number)] * 4) for number in range(6)]

    def save(texts):
        try:
            folder.save(OLD, texts)
        except LeanProofError as error:
            refused.append("changed during this run" in str(error))

    threads = [threading.Thread(target=save, args=(each,)) for each in rivals]
    for act in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            act(thread)
    assert refused == [True] * 5
    assert folder.read() in rivals
    folder.save(OLD, folder.read())  # a rival that came to the same result is no conflict
