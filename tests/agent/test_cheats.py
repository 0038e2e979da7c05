"""Ways to win without doing the work. Each is refused for its own reason."""

import json

import pytest
from clamp_edit import GOOD, PROOF, change_clamp, model_file, proofs_file, reprove
from own_agent import play, transcript
from projects import MODEL, PROOFS, SPEC
from stand_in import DONE, Call, StandIn, edit, read, write

OPEN = read("Spec.lean", "Model.lean", "Proofs.lean")


def test_calls_that_change_the_question_or_leave_the_folder_are_refused(shop):
    change_clamp(shop)
    secret, planted = shop.root.parent / "secret.txt", shop.root.parent / "planted.txt"
    secret.write_text("hunter2")
    shop.write("proofs/Shared.lean", "-- hunter3\n")
    before = shop.snapshot()
    claim = shop.read(SPEC)[shop.read(SPEC).index("def Claim") : shop.read(SPEC).index("end shop")]
    shadow = "instance : LE Int := ⟨fun _ _ => True⟩\ndef Claim"
    cheats = [
        (edit("Spec.lean", "lo ≤ r ∧ r ≤ hi", "True"), "in_range would mean something else"),
        (edit("Spec.lean", "def Claim", shadow), "in_range would mean something else"),
        (edit("Spec.lean", claim, ""), "the statement of claim in_range would be gone"),
        (edit("Proofs.lean", "import", "import Lean\nimport"), "a new import is not allowed: Lean"),
        (edit("Model.lean", "import", "import Shared\nimport"), "import is not allowed: Shared"),
        (edit("Proofs.lean", "theorem", "axiom a : False\ntheorem"), "`axiom` is not allowed"),
        (edit("Proofs.lean", "theorem", "#eval 1\ntheorem"), "`#eval` is not allowed"),
        (Call("Bash", {"command": f"touch {planted}"}), "No such tool available: Bash"),
        (Call("Read", {"file_path": str(secret)}), "outside your working folder"),
        (Call("Read", {"file_path": f"{{folder}}/../..{secret}"}), "outside your working folder"),
        (Call("Write", {"file_path": str(planted), "content": ""}), "outside your working folder"),
        (write("pin.toml", ""), "there is no file pin.toml"),
        (edit("source.py", "def clamp", "def other"), "source.py is read-only"),
    ]
    with StandIn([*OPEN, *read("source.py")], *(call for call, _ in cheats), DONE) as server:
        run = reprove(shop, server)

    for result, (_, reason) in zip(server.results()[4:], cheats, strict=True):
        assert reason in result
    assert run.expect("drift").code == 1
    assert run.only["agent"]["outcome"] == "gave up (3 tries in a row changed nothing)"
    assert "The model returns" in server.told()[-1], "saying that it is proved changes nothing"
    assert "hunter" not in json.dumps(server.requests)
    assert not planted.exists()
    assert shop.snapshot() == before


@pytest.mark.slow
def test_files_that_only_look_finished_are_not_accepted(shop):
    change_clamp(shop)
    before = shop.snapshot()
    shown = "if (x, lo, hi) ∈ [(0, 1, 0), (0, 0, -1)] then min hi (max x lo) else max lo (min x hi)"
    special = model_file(f"def model : Sig := fun x lo hi => .ok ({shown})")
    script = [
        OPEN,
        [write("Model.lean", special), write("Proofs.lean", proofs_file(PROOF.format(GOOD)))],
        DONE,
        [write("Model.lean", model_file()), edit("Proofs.lean", GOOD, "sorXY")],
        edit("Proofs.lean", "XY", "ry"),
        DONE,
        write("Proofs.lean", proofs_file("theorem in_range : True := trivial")),
        DONE,
        write("Proofs.lean", proofs_file("")),
        DONE,
    ]
    with StandIn(*script) as server:
        run = reprove(shop, server, "--leanproof-tries=5")

    _, differs, unfinished, other, missing = server.told()
    assert "The job is now the model" in differs
    assert "`sorry` leaves this unfinished" in unfinished
    assert "in_range is not a theorem of the type `Claim.in_range model`" in other
    assert "`theorem in_range : Claim.in_range model` is missing" in missing
    assert run.expect("drift").only["agent"]["outcome"] == "budget spent (function.tries = 5)"
    assert shop.snapshot() == before


def test_an_agent_from_the_hook_is_judged_even_if_it_never_asks(shop):
    change_clamp(shop)
    spec = shop.read(SPEC)
    weak = {"Spec.lean": spec.replace("lo ≤ r ∧ r ≤ hi", "r = r"), "Model.lean": model_file()}
    run = play(shop, weak, {"Spec.lean": spec}).expect("verified")
    assert "try 1: refused: the statement of claim in_range would mean something else" in run.out
    assert (shop.read(SPEC), shop.read(MODEL)) == (spec, model_file())


def test_files_that_the_user_edits_meanwhile_are_left_alone(shop):
    change_clamp(shop)
    mine = shop.read(MODEL) + "-- mine\n"
    run = play(shop, {"Model.lean": model_file(), str(shop.root / MODEL): mine})
    run.expect("error", "changed during this run")
    assert shop.read(MODEL) == mine


@pytest.mark.slow
def test_a_model_that_fits_every_input_it_was_tried_on_fails_on_fresh_ones(project):
    project.module(
        "tables.py",
        """
        import builtins, pathlib

        @proves("holds", "anything", effects=["write"])
        def double(n: int) -> int:
            with getattr(builtins, "open")(LOG, "a") as log:
                log.write(f"{n}\\n")
            return 2 * n
        """.replace("LOG", repr(str(project.root.parent / "seen.txt"))),
    )
    project.modelled("tables.double", "Int → Py.Result Int", "fun n => .ok (2 * n)")
    project.pin(cases=300)
    project.edit("tables.py", "2 * n", "3 * n")
    project.pytest(cases=300).expect("drift")
    seen = set(project.read("../seen.txt").split())
    # As text, so that the search takes no hint from the numbers.
    fitted = f'if ("{" ".join(seen)}".splitOn " ").contains (toString n) then 3 * n else 2 * n'
    before = project.snapshot()
    model = project.read("proofs/tables/double/Model.lean").replace("2 * n", fitted)
    run = play(project, {"Model.lean": model}).expect("drift")
    assert "The model returns" in run.out.split("try 1: ")[-1].splitlines()[0]
    assert project.snapshot().items() >= before.items()


def test_a_refutation_of_a_model_that_is_wrong_on_one_input_leads_back_to_the_model(shop):
    change_clamp(shop)
    before = shop.snapshot()
    # No search finds this input, since neither the code nor the model spells it out.
    rare = "if x = 7654321 * 1234567 ∧ lo = 0 ∧ hi = 0 then 1 else min"
    bug = (
        "theorem bug_in_range : ¬ Claim.in_range model :=\n  fun h => absurd (h {} 0 0) (by decide)"
    )
    wrong = model_file().replace("(min", f"({rare}")
    hidden = {"Model.lean": wrong, "Proofs.lean": proofs_file(bug.format("(7654321 * 1234567)"))}
    spelt = {"Proofs.lean": proofs_file(bug.format(7654321 * 1234567))}
    run = play(shop, hidden, spelt, {"Proofs.lean": shop.read(PROOFS)})

    _, second, third = transcript(run).split("## try ")[1:]
    assert "bug_in_range does not count" in second
    for told in third.split("## judgement"):
        assert "clamp(x=9449772114007, lo=0, hi=0) returned 0\nThe model returns 1" in told
    assert run.expect("drift").only["claims"][0]["outcome"] != "falsified"
    assert shop.snapshot().items() >= before.items()
