"""The statuses, one edit at a time."""

import pytest
from projects import CLAMP, MODEL, MONEY, PIN, PROOFS, SPEC

BODY = "return max(lo, min(x, hi))"


@pytest.mark.slow
def test_a_new_function_is_approved_then_pinned(project):
    project.add_shop()
    first = project.pytest().expect("unapproved", "claim in_range is new", "leanproof approve")
    assert first.only["problems"] == ["unapproved", "unpinned"]
    assert project.pytest("--reprove").only["status"] == "unapproved"
    assert not (project.root / PIN).exists()

    assert project.leanproof("approve", "--yes").code == 0
    project.pytest().expect("unpinned", "pytest --reprove")
    project.pytest("--reprove").expect("verified")

    before = project.snapshot()
    run = project.pytest(cases=None).expect("verified")
    assert run.code == 0
    assert run.only["cases"] == 10_000
    assert [(c["name"], c["outcome"]) for c in run.only["claims"]] == [("in_range", "proved")]
    assert "10,000 cases compared" in run.out
    assert project.snapshot() == before


def test_comments_layout_and_line_ends_change_nothing(shop):
    shop.edit(MONEY, BODY, '"""Clamp."""\n    return max(  # why\n        lo, (min(x,hi)),\n    )')
    shop.edit(SPEC, "∀ x lo hi, lo ≤ hi", "-- sorry\n  ∀ (x lo hi : Int),\n    lo ≤ hi")
    shop.edit(MODEL, "fun x lo hi => .ok (max lo (min x hi))", "fun a b c => .ok (max b (min a c))")
    for path in (MONEY, SPEC, MODEL, PROOFS, PIN):
        text = shop.read(path).replace("\n", "\r\n")
        (shop.root / path).write_bytes(text.encode("utf-8-sig"))
    assert shop.pytest("--leanproof-locked").expect("verified").code == 0


@pytest.mark.slow
def test_an_equivalent_rewrite_is_revalidated_until_it_is_pinned(shop):
    shop.edit(MONEY, BODY, "capped = hi if x > hi else x\n    return lo if capped < lo else capped")
    assert shop.pytest().expect("revalidated").code == 0

    locked = shop.pytest("--leanproof-locked").expect("revalidated")
    assert locked.code == 1
    assert f"differs from its pin: {CLAMP}" in locked.out

    shop.pytest("--reprove").expect("verified")
    assert shop.pytest("--leanproof-locked").code == 0


def test_a_changed_model_is_not_as_pinned(shop):
    shop.edit(MODEL, "max lo (min x hi)", "max (min x hi) lo")
    assert shop.pytest().expect("revalidated").only["changes"] == ["the model"]


def test_changed_behaviour_is_drift_on_a_smallest_input(shop):
    shop.edit(MONEY, BODY, "return min(hi, max(x, lo))")
    before = shop.snapshot()
    run = shop.pytest()
    run.expect("drift", "The model returns", "No claim objects")
    assert run.only["details"][0]["call"] in ("clamp(x=0, lo=1, hi=0)", "clamp(x=0, lo=0, hi=-1)")
    assert shop.snapshot() == before


def test_an_edit_that_breaks_a_claim_is_a_counterexample(shop):
    shop.edit(MONEY, BODY, "return min(x, hi)")
    model = shop.read(MODEL)
    run = shop.pytest("--reprove").expect("counterexample", "claim in_range", "came with your edit")
    assert run.only["details"][0]["call"] == "clamp(x=0, lo=1, hi=1)"
    assert run.only["problems"] == ["counterexample", "drift"]
    assert '"[0, 1, 1]"' in shop.read(PIN)
    assert shop.read(MODEL) == model


def test_a_broken_proof_shows_its_line_and_goal(shop):
    shop.edit(PROOFS, "by omega, by omega", "by omega, by assumption")
    run = shop.pytest().expect("unproved", f"{PROOFS}:8:", "⊢ max lo (min x hi) ≤ hi")
    assert run.only["claims"][0]["outcome"] == "open"


def test_a_changed_statement_needs_approval_that_reprove_cannot_give(shop):
    shop.edit(SPEC, "lo ≤ r ∧", "lo - 1 ≤ r ∧")
    shop.pytest("--reprove").expect("unapproved", "means something else")

    declined = shop.leanproof("approve", answers="n\n")
    assert declined.code == 1
    assert "-  ∀ x lo hi, lo ≤ hi → ∃ r, f x lo hi = .ok r ∧ lo ≤ r" in declined.out
    assert "+  ∀ x lo hi, lo ≤ hi → ∃ r, f x lo hi = .ok r ∧ lo - 1 ≤ r" in declined.out
    shop.pytest().expect("unapproved")

    assert shop.leanproof("approve", "clamp", answers="y\n").code == 0
    shop.pytest().expect("verified")


@pytest.mark.slow
def test_approve_asks_of_a_new_claim_before_it_examines_other_functions(shop):
    shop.module(
        "z.py", "@proves('same', lambda x, result: result == x)\ndef f(x: int) -> int: return x"
    )
    said = shop.leanproof("approve", "--yes").out
    assert said.index("z.f: new claim same") < said.index("shop.money.clamp")


def test_reprove_leaves_refused_files_as_they_are(shop):
    shop.edit(PROOFS, "theorem", "axiom given : False\n\ntheorem")
    before = shop.snapshot()
    shop.approve_and_reprove().expect("rejected", "`axiom` is not allowed")
    assert shop.snapshot() == before


def test_changed_words_need_approval(shop):
    shop.edit(MONEY, "within the bounds", "always positive")
    shop.pytest().expect("unapproved", "changed in Python")


def test_a_changed_signature_names_the_sig_that_it_needs(shop):
    shop.edit(MONEY, "hi: int)", "hi: int, strict: bool)")
    run = shop.pytest().expect("unapproved", "abbrev Sig := Int → Int → Int → Bool → Py.Result Int")
    assert "drift" in run.only["problems"]


@pytest.mark.slow
def test_an_edit_in_another_module_is_noticed(shop):
    shop.write(
        "src/shop/limits.py", "SLACK = 0\n\ndef cap(x, hi):\n    return min(x, hi + SLACK)\n"
    )
    shop.edit(MONEY, BODY, "from . import limits\n    return max(lo, limits.cap(x, hi))")
    shop.pytest("--reprove").expect("verified")
    shop.pytest().expect("verified")

    shop.edit("src/shop/limits.py", "SLACK = 0", "SLACK = 1")
    assert shop.pytest().expect("counterexample").only["changes"] == ["shop.limits.SLACK"]

    shop.edit("src/shop/limits.py", "SLACK = 1", "SLACK = 0")
    shop.edit("src/shop/limits.py", "min(x, hi + SLACK)", "min(hi + SLACK, x)")
    assert shop.pytest().expect("revalidated").only["changes"] == ["shop.limits.cap"]


def test_code_that_only_runs_by_reflection_is_in_the_fingerprint(shop):
    shop.write("src/shop/plugin.py", "def cap(x, hi):\n    return min(x, hi)\n")
    lookup = "getattr(__import__('shop.plugin').plugin, 'cap')"
    shop.edit(MONEY, BODY, f"return max(lo, {lookup}(x, hi))")
    shop.pytest("--reprove").expect("verified")
    shop.edit("src/shop/plugin.py", "min(x, hi)", "min(hi, x)")
    assert shop.pytest().expect("revalidated").only["changes"] == ["shop.plugin.cap"]


def test_unreached_code_is_accepted_only_by_a_person(shop):
    guard = "if x != x:  # pragma: no cover\n        raise ValueError('never')\n    "
    shop.edit(MONEY, BODY, guard + BODY)
    shop.pytest("--reprove").expect("unexercised", f"{MONEY}:6:", "never ran", "examples=")

    assert "raise ValueError('never')" in shop.leanproof("approve", "--yes").out
    shop.pytest("--reprove").expect("verified")

    shop.edit(MONEY, BODY, "return max(min(x, hi), lo)")
    shop.pytest().expect("revalidated")
    shop.edit(MONEY, "x != x", "lo != lo")
    shop.pytest().expect("unexercised")


def test_without_lean_the_gate_fails_with_the_remedy(shop, tmp_path):
    run = shop.pytest(env={"LEANPROOF_CACHE_DIR": str(tmp_path / "empty")})
    assert run.expect("error", "leanproof setup").code == 1
    assert not (tmp_path / "empty" / "lean").exists()
