"""`leanproof brief`, `check` and `prove`."""

import json

import pytest
from clamp_edit import (
    BAD,
    GOOD,
    NEW_BODY,
    PROOF,
    agent_environment,
    change_clamp,
    model_file,
    proofs_file,
)
from projects import CLAMP, MODEL, PROOFS, SPEC
from stand_in import DONE, StandIn, edit, read, tool

pytestmark = pytest.mark.slow


def test_brief_and_check_lead_a_person_through_a_repair(shop):
    def check():
        run = shop.leanproof("check", "clamp", "--json", "--cases=300")
        return run.code, json.loads(run.out)

    change_clamp(shop)
    before = shop.snapshot()
    brief = json.loads(shop.leanproof("brief", "clamp", "--json").out)
    assert (brief["name"], brief["job"]) == (CLAMP, "model")
    assert brief["files"][MODEL] == shop.read(MODEL)
    for phrase in (f"+    {NEW_BODY}", "The model returns", f"leanproof check {CLAMP}"):
        assert phrase in brief["brief"]
    tools = shop.leanproof("check", "clamp", "--run", "0, 1, 0", "--goal", f"{PROOFS}:8").out
    assert "clamp(x=0, lo=1, hi=0) returned 0; the model returns 1" in tools
    assert "⊢ ∃ r, model x lo hi" in tools
    assert shop.snapshot() == before

    shop.write(MODEL, model_file())
    shop.write(PROOFS, proofs_file(PROOF.format(BAD)))
    code, said = check()
    assert (code, said["job"], said["status"]) == (1, "prove", "unproved")
    assert f"{PROOFS}:7: Tactic `assumption` failed" in said["feedback"]
    assert f"7 |   {BAD}" in said["feedback"]

    shop.edit(PROOFS, BAD, GOOD)
    code, said = check()
    assert (code, said["job"], said["finished"]) == (0, None, True)

    shop.edit(SPEC, "lo ≤ r ∧", "lo - 1 ≤ r ∧")
    code, said = check()
    assert (code, said["finished"]) == (1, False)
    assert "no longer says what was approved for: in_range" in said["feedback"]


NOTES = """\
notation "twice" x => x + x

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

#guard double 2 = 4

theorem wrong : double 1 = 3 := by
  sorry -- first

theorem double_eq (n : Nat) : double n = twice n := by
  sorry -- second

def limit : Nat := sorry
"""


def test_prove_keeps_every_question_and_saves_each_proof(project):
    project.write("Notes.lean", NOTES)
    cheats = [
        (edit("Notes.lean", "double 1 = 3", "double 1 = 2"), "wrong would state or mean something"),
        (edit("Notes.lean", "theorem wrong", "theorem other"), "wrong would be gone"),
        (
            edit("Notes.lean", "double n + 2", "double n + 3"),
            "double would state or mean something",
        ),
        (edit("Notes.lean", "#guard double 2 = 4", ""), "the command at line 7 must stay"),
        (edit("Notes.lean", "sorry -- first", "native_decide"), "`native_decide` is not allowed"),
        (edit("Notes.lean", "notation", "import Lean\nnotation"), "the imports must stay"),
    ]
    first = [read("Notes.lean"), [call for call, _ in cheats], DONE, DONE]
    second = [
        [*read("Notes.lean"), tool("goal", file="Notes.lean", line=13)],
        edit("Notes.lean", "sorry -- second", "exact absurd wrong (by decide)"),
        DONE,
        edit("Notes.lean", "exact absurd wrong (by decide)", "fun_induction double <;> omega"),
        DONE,
    ]
    with StandIn(*first, *second) as server:
        environment = agent_environment(project, server)
        run = project.leanproof("prove", "Notes.lean", "--tries=2", env=environment)

    for result, (_, reason) in zip(server.results(3)[1:], cheats, strict=True):
        assert reason in result
    assert "⊢ double n = n + n" in server.results()[1]
    assert "double_eq rests on another `sorry`" in server.told()[1]
    proved = NOTES.replace("sorry -- second", "fun_induction double <;> omega")
    assert project.read("Notes.lean") == proved
    assert run.code == 1
    assert run.out.endswith(
        "Notes.lean:9: wrong is not proved\n"
        "Notes.lean:15: limit needs a definition that only you can write\n"
    )


def test_prove_takes_a_lake_project_in_the_order_of_its_imports(project):
    project.write("lakefile.toml", 'name = "demo"\n[[lean_lib]]\nname = "Demo"\n')
    project.write("Demo/Base.lean", "theorem base (n : Nat) : n ≤ n + 1 := sorry\n")
    project.write("Demo/App.lean", "import Demo.Base\nexample : 3 ≤ 4 := sorry\n")
    script = [
        step
        for name, proof in (("Base.lean", "by omega"), ("App.lean", "base 3"))
        for step in (read(name), edit(name, "sorry", proof), DONE)
    ]
    with StandIn(*script) as server:
        run = project.leanproof("prove", ".", env=agent_environment(project, server))
    assert run.code == 0, run.out
    assert project.read("Demo/App.lean") == "import Demo.Base\nexample : 3 ≤ 4 := base 3\n"
    assert "No `sorry` is left." in run.out


def test_prove_overlooks_no_sorry(project):
    project.write(
        "Odd.lean",
        """\
        macro "later" : tactic => `(tactic| sorry)
        theorem proof_1 : 1 = 1 := sorry
        open Nat in example : 2 = 2 := by admit
        def first (n : Nat) : Fin (n + 1) := ⟨0, by later⟩
        """,
    )
    run = project.leanproof("prove", "Odd.lean")
    assert run.code == 1
    assert run.out.splitlines() == [
        f"Odd.lean:{line}: {name} is not proved"
        for line, name in ((2, "proof_1"), (3, "«example 1»"), (4, "first"))
    ]


def test_check_runs_records_and_enums_and_executes_nothing_else(project):
    project.module(
        "m.py",
        """
        import dataclasses, enum

        class Side(enum.Enum):
            LEFT = 1

        @dataclasses.dataclass
        class Box:
            sides: list[Side]

        @proves("holds", "anything")
        def count(box: Box, scale: int = 2) -> int:
            return scale * len(box.sides)
        """,
    )
    run = project.leanproof("check", "count", "--run", "Box([Side.LEFT])", "--search", "Py. slice")
    assert "count(box=Box(sides=[Side.LEFT]), scale=2) returned 2; the model does not" in run.out
    assert "Py.sliceTo" in run.out
    assert "String.Slice" not in run.out
    refused = project.leanproof("check", "count", "--run", "open('ran.txt', 'w')")
    assert "open('ran.txt', 'w') is not a literal" in refused.out
    assert not (project.root / "ran.txt").exists()


def test_prove_names_what_is_wrong_with_its_input(project):
    project.write("Broken.lean", "def a : Nat := true\ntheorem b : True := sorry\n")
    assert "Broken.lean:1: Type mismatch" in project.leanproof("prove", "Broken.lean").out
    assert "Absent.lean is not a .lean file" in project.leanproof("prove", "Absent.lean").out
