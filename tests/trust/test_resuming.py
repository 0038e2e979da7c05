"""The checker resumes at the first command that differs, and says what it would say afresh."""

import json
import random

import pytest
from lean_text import MODEL, load, notes

from pytest_leanproof.checker.process import CheckerProcess

COMMANDS = (
    "theorem step (x : Int) : 0 ≤ max x 0 := by omega",
    "theorem step (x : Int) : 0 ≤ max x 0 := sorry",
    "theorem step (x : Int) : 1 ≤ max x 0 := by omega",
    "theorem step (x : Int) : 0 ≤ max x 0 := unsafeCast ()",
    "theorem c : Claim.c model := fun x => ⟨_, rfl, step x⟩",
    "theorem c : Claim.c model := fun x => ⟨_, rfl, step x⟩ 1",
    "theorem c : Claim.c model := by",
    "  intro x; exact ⟨_, rfl, by omega⟩",
    "theorem unfinished : (",
    "axiom step (x : Int) : 0 ≤ max x 0",
    "open Nat",
    "-- a comment",
)


def test_any_series_of_edits_gives_what_a_fresh_check_gives(checker, tmp_path):
    rng, lines, series = random.Random(0), [COMMANDS[0], COMMANDS[4]], []
    for _ in range(40):
        at = rng.randrange(len(lines) + 1)
        edited = [*lines[:at], rng.choice(COMMANDS), *lines[at + rng.randrange(2) :]]
        series += ["\n".join(edited), "\n".join(lines)]
    resumed = [load(checker, tmp_path, proofs=each) for each in series]
    fresh = {}
    for number, proofs in enumerate(set(series)):
        fresh[proofs] = load(checker, tmp_path, proofs=proofs, model=f"{MODEL} -- {number}")
    assert resumed == [fresh[each] for each in series]
    standings = {each.statements["c"].proof for each in resumed}
    assert standings == {"proved", "unfinished", "missing"}


def test_only_the_changed_command_and_those_after_it_are_elaborated(checker, tmp_path, monkeypatch):
    lemmas = [f"theorem lemma_{n} : {n} < 9 := by omega" for n in range(4)]
    load(checker, tmp_path, proofs="\n".join(lemmas))
    replies, lines = CheckerProcess.replies, []
    monkeypatch.setattr(
        CheckerProcess, "replies", lambda *a: (lines.append(each) or each for each in replies(*a))
    )
    lemmas[2] = lemmas[2].replace("< 9", "< 1")
    loaded = load(checker, tmp_path, proofs="\n".join(lemmas))
    [note] = loaded.notes
    places = [json.loads(line[1:]) for line in lines if line.startswith(b"@[")]
    assert places[:2] == [[2, note.line], [2, note.line + 1]]


@pytest.mark.parametrize(
    "proofs",
    [
        "theorem c : Claim.c model := unsafeCast ()",
        "theorem no : False := unsafeCast ()\ntheorem c : Claim.c model := no.elim",
    ],
)
def test_a_proof_that_only_the_kernel_objects_to_proves_nothing(checker, tmp_path, proofs):
    loaded = load(checker, tmp_path, proofs=proofs)
    assert loaded.statements["c"].proof == "unfinished"
    assert "(kernel) invalid declaration, it uses unsafe declaration" in notes(loaded, "unproved")
    assert not notes(loaded, "rejected")
