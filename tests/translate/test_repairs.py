"""What `--reprove` keeps and replaces as a function, its claims and its files change."""

import pytest
from projects import MODEL, MONEY, PROOFS

pytestmark = pytest.mark.slow

SOURCE = """
    @proves("fits", lambda limit, result: len(result) <= limit, assuming=lambda limit: limit >= 0)
    def cut(text: str, limit: int) -> str:
        return text[:limit]
"""
FOLDER = "proofs/m/cut"


def reprove(project):
    return project.pytest("--reprove", cases=300)


@pytest.fixture(scope="module")
def _pinned(new_project):
    project = new_project()
    project.module("m.py", SOURCE)
    reprove(project).expect("verified")
    return project


@pytest.fixture
def cut(_pinned, project):
    project.copy_from(_pinned.root)
    return project


def test_an_edit_is_translated_again_and_proved(cut):
    cut.edit("m.py", "text[:limit]", "text[:limit].strip()")
    reprove(cut).expect("verified")
    assert "Py.strip" in cut.read(f"{FOLDER}/Model.lean")


def test_a_proof_with_a_tactic_too_many_is_repaired(cut):
    cut.edit(f"{FOLDER}/Proofs.lean", "\n\nend m.cut", "\n  exact nonsense\n\nend m.cut")
    run = cut.pytest(cases=300).expect("unproved", "No goals")
    assert run.only["claims"][0]["outcome"] != "proved"
    reprove(cut).expect("verified")


def test_a_regression_keeps_the_proved_model_until_it_is_a_known_bug(cut):
    model = cut.read(f"{FOLDER}/Model.lean")
    cut.edit("m.py", "text[:limit]", "text[: limit + 1]")
    reprove(cut).expect("counterexample", "cut(text='a', limit=0)", "came with your edit")
    assert cut.read(f"{FOLDER}/Model.lean") == model

    cut.edit("m.py", "limit >= 0)", "limit >= 0, known_bug='one too many')")
    cut.approve_and_reprove(cases=300).expect("known_bug")
    assert "theorem fits" not in cut.read(f"{FOLDER}/Proofs.lean")


def test_a_bug_that_sampling_misses_is_not_pinned(cut):
    before = cut.snapshot()
    rare = "text[: limit + (limit > 9) * (limit**3 % 1_000_003 == 77) * (len(text) % 997 == 5)]"
    cut.edit("m.py", "text[:limit]", rare)
    reprove(cut).expect("unproved", "but not of the edited function as translated", "⊢")
    assert all(text == before[path] for path, text in cut.snapshot().items() if path.name != "m.py")


def test_a_changed_lambda_is_derived_again_and_waits_for_approval(cut):
    cut.edit("m.py", "len(result) <= limit", "len(result) <= limit + 1")
    assert "Py.len result ≤ limit + 1" in cut.leanproof("approve").out
    reprove(cut).expect("unapproved", "claim fits")
    cut.approve_and_reprove(cases=300).expect("verified")


def test_a_statement_in_the_file_is_not_trusted(cut):
    (cut.root / FOLDER / "pin.toml").unlink()
    cut.edit(f"{FOLDER}/Spec.lean", "Py.len result ≤ limit", "True")
    reprove(cut).expect("verified")
    assert "Py.len result ≤ limit" in cut.read(f"{FOLDER}/Spec.lean")


def test_a_statement_that_says_less_than_its_python_is_dropped(project):
    """A helper whose source is not what runs stands in for a fault of the translator."""
    project.module(
        "m.py",
        """
        def small(n):
            return n < 1000
        constants = tuple(5 if each == 1000 else each for each in small.__code__.co_consts)
        small.__code__ = small.__code__.replace(co_consts=constants)
        @proves("c", lambda result: small(result))
        def f(n: int) -> int:
            return min(n, 3)
        """,
    )
    run = reprove(project).expect("unapproved")
    assert "Lean and Python judge it differently" in run.out


def test_a_model_that_a_person_wrote_gets_its_missing_proof(shop):
    model = shop.read(MODEL)
    shop.edit(PROOFS, "exact ⟨_, rfl, by omega, by omega⟩", "sorry")
    reprove(shop).expect("verified")
    assert shop.read(MODEL) == model


def test_a_model_that_a_person_wrote_is_replaced_only_with_all_its_proofs(shop):
    before = shop.read(MODEL), shop.read(PROOFS)
    shop.edit(MONEY, "max(lo, min(x, hi))", "min(hi, max(x, lo)) + (x**3 - x) % 6")
    reprove(shop).expect("drift")
    assert (shop.read(MODEL), shop.read(PROOFS)) == before

    shop.edit(MONEY, " + (x**3 - x) % 6", "")
    reprove(shop).expect("verified")
    assert "min hi (max x lo)" in shop.read(MODEL)


def test_unfinished_work_stays_while_automation_does_no_better(project):
    project.module(
        "m.py",
        """
        @proves("c", "the result is a multiple of 6")
        def f(n: int) -> int:
            return n**3 - n
        """,
    )
    project.lean(
        "m.f",
        spec="""
        abbrev Sig := Int → Py.Result Int
        def Claim.c (f : Sig) : Prop := ∀ n, ∃ r, f n = .ok r ∧ r % 6 = 0
        """,
        model="def cube (n : Int) := n ^ 3\ndef model : Sig := fun n => sorry",
        proofs="theorem c : Claim.c model := by\n  intro n\n  all_goals try grind",
    )
    before = [project.read(f"proofs/m/f/{name}.lean") for name in ("Model", "Proofs")]
    reprove(project).expect("unapproved")
    assert [project.read(f"proofs/m/f/{name}.lean") for name in ("Model", "Proofs")] == before


def test_a_deleted_model_is_translated_again_and_keeps_its_proofs(shop):
    proofs = shop.read(PROOFS)
    (shop.root / MODEL).unlink()
    reprove(shop).expect("verified")
    assert "Translated by" in shop.read(MODEL)
    assert shop.read(PROOFS) == proofs
