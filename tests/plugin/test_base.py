"""`--leanproof-base`: one commit can edit a claim and its pin, and the base still shows it."""

import dataclasses
import json
import shutil
from xml.etree import ElementTree

import pytest
from projects import CLAMP, MONEY, SPEC
from repositories import TOOLBOX, commit, git, on_a_branch

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.promises import changed_promises
from pytest_leanproof.source.discovery import discover
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.project import Project
from pytest_leanproof.store.baseline import Baseline
from pytest_leanproof.store.folder import find_pins
from pytest_leanproof.store.history import Repository
from pytest_leanproof.store.pin import parse_pin

SIZES, FOLDER = "src/toolbox/sizes.py", "proofs/toolbox/sizes/backoff"
BACKOFF = "toolbox.sizes.backoff"
CAPPED = '@proves("capped", "the delay is never negative and never above the cap")\n'
BOTH_DROPPED = {f"dropped {BACKOFF}::capped": True, f"dropped {BACKOFF}::never_shrinks": True}


@pytest.fixture
def toolbox(project):
    project.copy_from(TOOLBOX)
    return on_a_branch(project)


def changes(project, ref="main", proofs="proofs", excluded=()):
    root = project.root
    index = Index(Project(root, root / proofs, (root / "src",), excluded))
    declarations = discover(index, find_pins(root / proofs))
    at = Repository(root, project.environment).branch_point(ref)
    base = Baseline(at, index.project, [each.name for each in declarations], None)
    return changed_promises(base, index, declarations, {})


def failing(project, **options):
    return {f"{each.kind} {each.name}": each.fails for each in changes(project, **options)}


def edit_pin(project, change, folder=FOLDER):
    pin = parse_pin(project.read(f"{folder}/pin.toml"), folder)
    change(pin)
    project.write(f"{folder}/pin.toml", pin.dumps())


def edit_approval(project, folder=FOLDER, **fields):
    def change(pin):
        pin.approvals["capped"] = dataclasses.replace(pin.approvals["capped"], **fields)

    edit_pin(project, change, folder)


def undecorate(project):
    project.edit(SIZES, CAPPED, "")
    project.edit(SIZES, '@proves("never_shrinks", "a later attempt waits at least as long")\n', "")


def test_what_the_base_gained_later_is_not_held_against_the_branch(toolbox):
    git(toolbox, "switch", "-q", "main")
    edit_approval(toolbox, meaning="another")
    commit(toolbox)
    git(toolbox, "switch", "-q", "work")
    commit(toolbox)
    assert changes(toolbox) == []
    git(toolbox, "merge", "--no-commit", "--no-ff", "main")
    assert changes(toolbox) == []


def test_a_claim_and_its_pin_deleted_together(toolbox):
    toolbox.edit(SIZES, CAPPED, "")
    assert failing(toolbox) == {f"dropped {BACKOFF}::capped": True}
    edit_pin(toolbox, lambda pin: pin.approvals.pop("capped"))
    commit(toolbox)
    assert failing(toolbox) == {f"dropped {BACKOFF}::capped": True}


def test_an_exclusion_drops_what_it_hides(toolbox):
    shutil.rmtree(toolbox.root / "proofs/toolbox/sizes")
    assert failing(toolbox, excluded=(SIZES,)).items() > BOTH_DROPPED.items()


@pytest.mark.parametrize(
    "setting", ["", 'leanproof_dir = "old one"  # why', 'addopts = "-o leanproof_dir=old"']
)
def test_another_folder_leaves_no_promise_behind(project, setting):
    project.copy_from(TOOLBOX)
    old = "old one" if "old one" in setting else "old" if setting else "proofs"
    (project.root / "proofs").rename(project.root / old)
    project.edit("pyproject.toml", "testpaths", f"{setting}\ntestpaths")
    on_a_branch(project)
    shutil.copytree(project.root / old, project.root / "formal")
    assert changes(project, proofs="formal") == []
    undecorate(project)
    shutil.rmtree(project.root / FOLDER.replace("proofs", "formal"))
    assert failing(project, proofs="formal") == BOTH_DROPPED


def test_a_project_in_a_subfolder_beside_another_and_then_moved(new_project):
    project = new_project("repository é/back end")
    project.copy_from(TOOLBOX)
    shutil.copytree(project.root, project.root.parent / "other")
    on_a_branch(project, top="..")
    shutil.rmtree(project.root.parent / "other" / FOLDER)
    assert changes(project) == []
    git(project, "checkout", ":/")
    project.root = project.root.rename(project.root.parent / "server")
    assert changes(project) == []
    undecorate(project)
    shutil.rmtree(project.root / FOLDER)
    assert failing(project) == BOTH_DROPPED


def test_a_move_keeps_its_promises_unless_the_function_stays_behind(toolbox):
    toolbox.edit(SIZES, "def backoff", "def delay")
    moved = FOLDER.replace("backoff", "delay")
    (toolbox.root / FOLDER).rename(toolbox.root / moved)
    assert failing(toolbox) == {"moved toolbox.sizes.delay": False}
    edit_approval(toolbox, moved, python="another")
    assert failing(toolbox)["changed toolbox.sizes.delay::capped"]
    toolbox.write(SIZES, toolbox.read(SIZES) + "\ndef backoff(attempt): return -1\n")
    assert failing(toolbox).items() > BOTH_DROPPED.items()


def test_new_and_renamed_claims_pass(toolbox):
    toolbox.edit(SIZES, '@proves("capped"', '@proves("new", "more")\n@proves("bounded"')
    edit_pin(toolbox, lambda pin: pin.approvals.update(bounded=pin.approvals.pop("capped")))
    assert failing(toolbox) == {f"added {BACKOFF}::new": False, f"moved {BACKOFF}::bounded": False}


def test_forged_texts_hide_nothing(toolbox):
    toolbox.edit(f"{FOLDER}/Spec.lean", "r ≤ cap", "r ≤ cap + 1")
    toolbox.edit(f"{FOLDER}/Spec.lean", "import LeanProof", "import LeanProof\nimport Shared")
    toolbox.write("proofs/Shared.lean", "def slack := 1\n")
    toolbox.edit(SIZES, 'the cap")', 'the cap", known_bug="later", bounded=3)')
    edit_approval(toolbox, meaning="another", python="another")
    [change] = changes(toolbox)
    assert change.fails
    assert change.text.startswith("it is now a known bug; it is now only bounded")
    added = [line for line in change.diff.splitlines() if line.startswith("+")]
    for text in ("known_bug='later'", "r ≤ cap + 1", "def slack"):
        assert any(text in line for line in added)


@pytest.mark.parametrize("text", ["claim", "statement"])
def test_a_text_forged_for_a_later_branch(toolbox, text):
    edit_approval(toolbox, **{text: "anything goes"})
    [change] = changes(toolbox)
    assert change.fails
    assert "was edited" in change.text


def test_newly_accepted_unreached_code(toolbox):
    edit_pin(toolbox, lambda pin: pin.unreached.update(key="`return 0` was not run"))
    assert failing(toolbox) == {f"unreached {BACKOFF}": True}


def test_a_pin_that_cannot_be_read_is_no_pass(toolbox):
    good = toolbox.read(f"{FOLDER}/pin.toml")
    toolbox.write(f"{FOLDER}/pin.toml", "<<<<<<< ours\n")
    assert failing(toolbox) == {f"changed {BACKOFF}": True}
    commit(toolbox)
    toolbox.write(f"{FOLDER}/pin.toml", good)
    assert failing(toolbox, ref="work") == {f"changed {BACKOFF}": True}
    (toolbox.root / FOLDER / "pin.toml").write_bytes(
        b"\xef\xbb\xbf" + good.replace("\n", "\r\n").encode()
    )
    commit(toolbox)
    assert changes(toolbox) == changes(toolbox, ref="work") == []


def test_a_base_that_cannot_be_found(toolbox, new_project):
    for ref in ("", "--all", "origin/main"):
        with pytest.raises(LeanProofError, match="knows no commit"):
            changes(toolbox, ref)
    with pytest.raises(LeanProofError, match="outside the git repository"):
        changes(toolbox, proofs="../elsewhere")
    commit(toolbox)
    clone = new_project()
    (clone.root / "pytest.ini").unlink()
    git(clone, "clone", "-q", "--depth=1", "--no-single-branch", toolbox.root.as_uri(), ".")
    run = clone.pytest("--leanproof-base=origin/main")
    assert run.code == pytest.ExitCode.USAGE_ERROR
    assert "This clone is shallow: run git fetch --unshallow" in run.out


def test_a_weakened_claim_from_approval_to_acceptance(shop):
    on_a_branch(shop)
    shop.edit(SPEC, "lo ≤ hi →", "lo < hi →")
    shop.edit(MONEY, 'bounds")', 'bounds", unchecked="callers sort the bounds")')
    shop.pin(cases=200)
    commit(shop)
    assert shop.pytest("--leanproof-locked", cases=200).code == 0

    reports = ["--junitxml=../junit.xml", "--leanproof-markdown=../summary.md"]
    run = shop.pytest("--leanproof-base=main", "--leanproof-annotations", *reports, cases=200)
    assert (run.code, run.only["cached"]) == (1, True)
    assert "1 failed, 2 passed" in run.out
    assert f"--leanproof-accept={CLAMP}::in_range" in run.out
    assert f"::error file={MONEY},line=3,title={CLAMP}%3A%3Ain_range%3A changed::" in run.out
    junit = ElementTree.parse(shop.root.parent / "junit.xml")
    markdown, data = shop.read("../summary.md"), shop.read("../report.json")
    for report in (run.out, junit.findtext(".//testcase[@name='promises']/failure"), markdown):
        assert "+  ∀ x lo hi, lo < hi →" in report
    assert json.loads(data)["base"]["changes"][0]["kind"] == "changed"
    assert f"unchecked assumption: callers sort the bounds ({CLAMP}::in_range)" in run.out
    assert run.only["claims"][0]["unchecked"] == ["callers sort the bounds"]
    assert "assumes `callers sort the bounds`" in markdown
    assert "assumes: callers sort" in junit.findtext(".//testcase[@name='clamp']/system-out")

    narrow = "--leanproof-base=main", "-k", "sum"
    assert shop.pytest(*narrow, "-n1", f"--leanproof-accept={CLAMP}::other").code == 1
    accepted = shop.pytest(*narrow, f"--leanproof-accept={CLAMP}::in_range")
    assert accepted.code == 0
    assert f"changed (accepted) {CLAMP}::in_range" in accepted.out

    shutil.rmtree(shop.root / "proofs")
    shop.write(MONEY, "")
    emptied = shop.pytest("--leanproof-base=main")
    assert emptied.code == 1
    assert f"dropped {CLAMP}::in_range: the result is within the bounds" in emptied.out
