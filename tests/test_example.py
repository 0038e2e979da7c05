"""The example project is green as it is committed."""

from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "examples" / "toolbox"


def test_the_example_is_verified_from_an_empty_cache(project):
    project.copy_from(EXAMPLE)
    before = project.snapshot()
    run = project.pytest("--leanproof-locked", cases=None)
    assert run.code == 0, run.out
    assert list(run.statuses.values()) == ["verified"] * 6
    assert {c["outcome"] for each in run.functions.values() for c in each["claims"]} == {"proved"}
    assert project.snapshot() == before
