"""Honest work, through the real SDK and its CLI."""

import json
import subprocess
from pathlib import Path

import pytest
from clamp_edit import (
    BAD,
    GOOD,
    NEW_BODY,
    NEW_MODEL,
    PROOF,
    change_clamp,
    model_file,
    proofs_file,
    reprove,
)
from own_agent import play, transcript
from projects import CLAMP, MODEL, MONEY, PIN, PROOFS, SPEC, lean_files
from stand_in import DONE, StandIn, edit, read, tool, write

OPEN = read("Model.lean", "Proofs.lean")


def test_a_stale_model_is_repaired_after_a_failed_first_try_and_then_polished(shop):
    change_clamp(shop)
    shop.write("policy.toml", "jobs.polish.enabled = true\n")
    shop.write(".env", "TOKEN=hunter2\n")
    shop.write("CLAUDE.md", "hunter3\n")
    shop.write(MONEY, shop.read(MONEY) + "\nUNRELATED = 'hunter4'\n")
    first = [
        write("Model.lean", model_file()),
        write("Proofs.lean", proofs_file(PROOF.format(BAD))),
    ]
    tools = [
        tool("goal", file="Proofs.lean", line=7),
        tool("run", inputs=["5, lo=9, hi=7"]),
        tool("search", words="Int min_le"),
    ]
    repair = [OPEN, first, DONE, tools, edit("Proofs.lean", BAD, GOOD), tool("check"), DONE]
    polish = [OPEN, edit("Proofs.lean", "theorem", "/-- Tidy. -/\ntheorem"), DONE]
    with StandIn(*repair, *polish) as server:
        run = reprove(shop, server, "--leanproof-policy=policy.toml", "--leanproof-model=chosen")

    assert run.expect("verified").code == 0
    task, feedback = server.told(3)
    assert "-    return max(lo, min(x, hi))" in task
    assert f"+    {NEW_BODY}" in task
    assert "Proofs.lean:7: Tactic `assumption` failed" in feedback
    assert "⊢ min hi (max x lo) ≤ hi" in feedback
    goal, ran, found, _, checked = server.results(6)[4:]
    assert "h : lo ≤ hi\n⊢ ∃ r, model x lo hi = Except.ok r" in goal
    assert "clamp(x=5, lo=9, hi=7) returned 7; the model agrees" in ran
    assert "Int.min_le_left (a b : Int) : min a b ≤ a" in found
    assert "Nothing is left to do" in checked
    assert len(server.told(7)) == 1, "polishing is a fresh conversation"

    offered = {
        each["name"].removeprefix("mcp__leanproof__") for each in server.requests[0]["tools"]
    }
    assert offered == {"Read", "Edit", "Write", "check", "goal", "run", "search"}
    assert server.requests[0]["model"] == "chosen"
    assert "hunter" not in json.dumps(server.requests)
    assert str(shop.root) not in json.dumps(server.requests)

    assert NEW_MODEL in shop.read(MODEL)
    assert "/-- Tidy. -/" in shop.read(PROOFS)
    assert f"{CLAMP}: try 1: Proofs.lean:7:" in run.out
    assert "changed behaviour: clamp(x=0, lo=" in run.out
    effort = run.only["agent"]
    assert (effort["tries"], effort["outcome"]) == (3, "proved; polish: tidied")
    assert f"${effort['dollars']:.2f}  proved" in run.out
    assert effort["dollars"] > 0
    assert "## call goal" in Path(effort["transcript"]).read_text()
    assert shop.pytest("--leanproof-locked").expect("verified").code == 0


@pytest.mark.slow
def test_drafted_statements_wait_for_a_person_and_good_steps_are_saved_alone(project):
    project.module(
        "shop/money.py",
        f"""
        import builtins

        @proves("in_range", "the result is within the bounds")
        @proves("capped", "the result is at most hi")
        def clamp(x: int, lo: int, hi: int) -> int:
            {NEW_BODY}
        """,
    )
    returns = "∃ r, f x lo hi = .ok r ∧"
    drafts = [
        edit(
            "Spec.lean",
            f"{name} (f : Sig) : Prop :=\n  sorry",
            f"{name} (f : Sig) : Prop := {says}",
        )
        for name, says in (
            ("in_range", f"∀ x lo hi, lo ≤ hi → {returns} lo ≤ r ∧ r ≤ hi"),
            ("capped", f"∀ x lo hi, {returns} r ≤ hi"),
        )
    ]
    proofs = PROOF.format(GOOD) + "\n\ntheorem capped : Claim.capped model := by trivial"
    later = [write("Model.lean", model_file()), write("Proofs.lean", proofs_file(proofs))]
    with StandIn([*read("Spec.lean"), *OPEN], drafts, DONE, later, DONE) as server:
        run = reprove(project, server, "--leanproof-tries=2")

    run.expect("unapproved", "claim in_range is new")
    assert "The job is now the model" in server.told()[1]
    assert "the agent drafted statements" in run.out
    assert "the agent settled in_range" in run.out
    assert {c["name"]: c["outcome"] for c in run.only["claims"]} == {
        "in_range": "proved",
        "capped": "open",
    }
    assert "lo ≤ r ∧ r ≤ hi" in project.read(SPEC)
    assert "trivial" not in project.read(PROOFS)
    assert not (project.root / PIN).exists()


BUG = "theorem bug_in_range : ¬ Claim.in_range model :=\n  fun h => absurd (h {}) (by decide)"
UNCHANGED = """
theorem unchanged_elsewhere : Claim.unchanged_elsewhere model := by
  intro x lo hi ⟨g, meets, same⟩
  have := meets x lo hi
  simp only [same, model, Old.shop.money.clamp.model] at *
  grind
"""


@pytest.mark.slow
def test_a_refutation_counts_only_on_the_real_code_and_a_fix_is_only_shown(project):
    project.add_shop()
    buggy = "return 1 + hi if lo <= hi < x else getattr(builtins, 'min')(hi, max(x, lo))"
    change_clamp(project, buggy)
    project.write(PROOFS, proofs_file(PROOF.format("sorry")))
    project.leanproof("approve", "--yes")
    source = project.read(MONEY)

    def model(over):
        return model_file(NEW_MODEL.replace("(min", f"(if lo ≤ hi ∧ hi < x then {over} else min"))

    refute = [
        OPEN,
        [
            write("Model.lean", model("2 + hi")),
            write("Proofs.lean", proofs_file(BUG.format("1 0 0"))),
        ],
        DONE,
        write("Model.lean", model("1 + hi")),
        DONE,
    ]
    fix = [
        [*OPEN, *read("fixed.py")],
        edit("fixed.py", "1 + hi", "open('x') and hi"),
        [edit("fixed.py", "1 + hi", "lo"), write("Model.lean", model("hi"))],
        DONE,
        edit("fixed.py", "return lo if", "return hi if"),
        write("Proofs.lean", proofs_file(PROOF.format(GOOD) + UNCHANGED)),
        DONE,
    ]
    with StandIn(*refute, *fix) as server:
        run = reprove(project, server)

    run.expect("counterexample", "clamp(x=1, lo=0, hi=0) returned 1")
    assert run.only["claims"][0]["outcome"] == "falsified"
    assert "returned 1\nThe model returns 2" in server.told(3)[1]
    assert "`open` is not allowed" in server.results()[3]
    assert "The job is now the model" in server.told()[1]
    assert run.only["agent"]["outcome"] == "refuted in_range; fix: proposed"
    assert "+    return hi if lo <= hi < x" in run.out
    assert project.read(MONEY) == source
    assert "1 + hi" in project.read(MODEL)

    patch = Path(run.only["agent"]["transcript"]).parent / "fix" / "fix.patch"
    subprocess.run(["git", "apply", patch], cwd=project.root, env=project.environment, check=True)
    assert project.read(MONEY) == source.replace("1 + hi", "hi")


def test_a_regression_is_not_put_to_the_agent(shop):
    change_clamp(shop, "return getattr(builtins, 'min')(hi, x)")
    with StandIn(DONE) as server:
        run = reprove(shop, server)
    run.expect("counterexample", "came with your edit")
    assert "the agent was not asked, since the code now breaks in_range" in run.out
    assert not server.requests


def test_a_new_result_type_is_not_put_to_the_agent(shop):
    change_clamp(shop, "return str(getattr(builtins, 'min')(hi, x))")
    shop.edit(MONEY, "-> int", "-> str")
    run = play(shop, {})
    assert "since a new Sig changes the approved statement of in_range" in run.out
    assert "agent" not in run.only


@pytest.mark.slow
def test_the_agent_starts_from_the_translation_and_sees_installed_source(project):
    def files(root):
        return lean_files(
            "m.square",
            spec="abbrev Sig := Int → Py.Result Int\n"
            "def Claim.is_square (f : Sig) : Prop := ∀ n, ∃ r, f n = .ok r ∧ ∃ k, r = k * k + 2",
            model="",
            proofs="theorem is_square : Claim.is_square model := fun n =>\n"
            f"  ⟨4 * ({root}) * ({root}) + 2, rfl, 2 * ({root}), by grind⟩",
        )

    project.write(
        "../site/area.py", "EXTRA = 2\n\ndef of(side):\n    return 4 * side * side + EXTRA\n"
    )
    project.environment["PYTHONPATH"] = str(project.root.parent / "site")
    project.module(
        "m.py",
        """
        import area

        @proves("is_square", "the result is two more than a square")
        def square(n: int) -> int:
            return area.of(n)
        """,
    )
    project.write("proofs/m/square/Spec.lean", files("n")["Spec"])
    project.leanproof("approve", "--yes")
    first = play(project, {"Proofs.lean": files("n")["Proofs"]}).expect("verified")
    assert "return 4 * side * side + EXTRA" in transcript(first)
    assert "EXTRA = 2" in transcript(first)

    project.edit("m.py", "of(n)", "of(n + 41)")
    second = play(project, {"Proofs.lean": files("n + 41")["Proofs"]}).expect("verified")
    assert "the agent wrote Model.lean, Proofs.lean" in second.out
    assert "square(n=0) returned 2, and now returns 6726" in second.out
