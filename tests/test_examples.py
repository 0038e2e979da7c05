"""The example projects are green as they are committed."""

import shutil
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def outcomes(run):
    return [claim["outcome"] for each in run.functions.values() for claim in each["claims"]]


def test_the_gallery_is_verified_from_an_empty_cache(project):
    project.copy_from(EXAMPLES / "gallery")
    before = project.snapshot()
    run = project.pytest("--leanproof-locked", cases=50)
    assert run.code == 0, run.out
    assert set(run.statuses.values()) == {"verified"}
    assert len(run.statuses) >= 26
    assert set(outcomes(run)) == {"proved"}
    assert len(outcomes(run)) >= 70
    assert project.snapshot() == before


def test_each_planted_bug_is_refuted_and_reproduced(project):
    project.copy_from(EXAMPLES / "planted")
    shutil.copytree(EXAMPLES / "gallery" / "src", project.root.parent / "gallery" / "src")
    run = project.pytest("--leanproof-locked", cases=200)
    assert "5 passed, 5 xfailed" in run.out, run.out
    assert outcomes(run) == ["falsified"] * 5
