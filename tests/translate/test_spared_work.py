"""`--reprove` and `leanproof check` do nothing twice, even across an interrupt."""

import pytest

pytestmark = pytest.mark.slow

SOURCE = """
    @proves("fits", lambda limit, result: len(result) <= limit, assuming=lambda limit: limit >= 0)
    @proves("shrinks", lambda text, result: len(result) <= len(text))
    def cut(text: str, limit: int) -> str:
        return text[:limit]
"""
MODEL, PROOFS = "proofs/m/cut/Model.lean", "proofs/m/cut/Proofs.lean"
# Shows each search for a proof or for inputs. Presses Ctrl-C at the claim that STOP_AT names.
WATCHING = """
import os, signal, time
from pytest_leanproof.differential.search import Search as ForInputs
from pytest_leanproof.reprove.automation.search import Search as ForProofs

def prove(self, *args, original=ForProofs.prove):
    print("PROVING", self.claim)
    if self.claim == os.environ.get("STOP_AT"):
        os.kill(os.getpid(), signal.SIGINT)
        while self.checker.is_running:
            time.sleep(0.01)
    return original(self, *args)

def run(self, *args, original=ForInputs.run):
    print("SEARCHING")
    return original(self, *args)

ForProofs.prove, ForInputs.run = prove, run
"""


def reprove(project, **environment):
    return project.pytest("--reprove", "-s", cases=300, env=environment)


@pytest.fixture
def cut(project):
    project.module("m.py", SOURCE)
    project.write("conftest.py", WATCHING)
    (project.root / "proofs").mkdir()  # a search is not reused once a folder that it listed changes
    return project


def test_a_proof_is_saved_before_the_next_is_sought(cut):
    assert reprove(cut, STOP_AT="shrinks").code == pytest.ExitCode.INTERRUPTED
    assert "theorem fits" in cut.read(PROOFS)

    out = reprove(cut).expect("verified").out
    assert ("PROVING fits" in out, "PROVING shrinks" in out) == (False, True)
    assert out.count("SEARCHING") == 1


def test_proofs_for_an_edit_outlast_an_interrupt_and_so_does_the_proved_model(cut):
    # One search of the code alone, and one against its new model.
    assert reprove(cut).expect("verified").out.count("SEARCHING") == 2
    before = cut.read(MODEL), cut.read(PROOFS)
    cut.edit("m.py", "return text[:limit]", "return clip(text, limit)")
    cut.write("m.py", f"{cut.read('m.py')}def clip(text, limit):\n    return text[:limit]\n")
    assert reprove(cut, STOP_AT="shrinks").code == pytest.ExitCode.INTERRUPTED
    assert (cut.read(MODEL), cut.read(PROOFS)) == before

    out = reprove(cut).expect("verified").out
    assert ("PROVING fits" in out, "PROVING shrinks" in out) == (False, True)


def test_check_searches_once_with_the_usual_seed_and_once_with_a_fresh_one(shop):
    shop.write("conftest.py", WATCHING)
    run = shop.leanproof("check", "clamp", "--cases=300")
    assert (run.code, run.out.count("SEARCHING")) == (0, 2), run.out
