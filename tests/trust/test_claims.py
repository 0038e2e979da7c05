"""Claims must say something, and are tested on the real code."""

import pytest
from projects import MODEL, MONEY, PIN, PROOFS, SPEC

SIG = "abbrev Sig := Int → Py.Result Int\n"
HALF = "def model : Sig := fun x => if x < 0 then .error .ValueError else .ok (x / 2)"
HALF_BODY = "(x: int) -> int:\n    if x < 0:\n        raise ValueError(x)\n    return x // 2\n"

# Each is true of the model. The second item is what the gate says if it finds no witness.
STATEMENTS = {
    "contradictory": ("∀ x, x < 0 → 0 < x → f x = .ok 7", "may be vacuous"),
    "in_a_conjunction": ("∀ x, (x < x → f x = .ok 1) ∧ (x ≠ x → f x = .ok 2)", "may be vacuous"),
    "behind_a_definition": ("∀ x, Implies (x < x) (f x = .ok 1)", "may be vacuous"),
    "never_returns": ("∀ x, x < 0 → ∀ r, f x = .ok r → r = 7", "may be vacuous"),
    "result_first": ("∀ r x, r < 0 → f x = .ok r → r = 7", "may be vacuous"),
    "in_a_match": (
        "∀ x, x < 0 → match f x with | .ok r => r = 7 | .error _ => True",
        "may be vacuous",
    ),
    "empty_list": ("∀ x ∈ ([] : List Int), f x = .ok 7", "may be vacuous"),
    "empty_type": ("∀ x : Fin 0, f x.val = .ok 7", "no witness could be searched for"),
    "honest": ("∀ x r, f x = .ok r → r ≤ x", None),
    "about_raising": ("∀ x, x < 0 → f x = .error .ValueError", None),
    "about_not_returning": ("∀ x r, x < 0 → f x = .ok r → False", None),
    "narrow": ("∀ x, x = 738642 → f x = .ok 369321", None),
    "narrow_range": ("∀ x, 90000 < x → x < 90002 → f x = .ok 45000", None),
    "two_calls": ("∀ x y a b, x ≤ y → f x = .ok a → f y = .ok b → a ≤ b", None),
    "natural": ("∀ n : Nat, f (2 * n) = .ok n", None),
    "no_inputs": ("f 4 = .ok 2", None),
}


@pytest.fixture(scope="module")
def stated(new_project):
    project = new_project()
    project.module("m.py", "".join(f"@proves('c')\ndef {name}{HALF_BODY}" for name in STATEMENTS))
    for name, (statement, _) in STATEMENTS.items():
        tactic = "exact fun x => x.elim0" if name == "empty_type" else "grind [model, Implies]"
        project.lean(
            f"m.{name}",
            spec=f"{SIG}def Implies (p q : Prop) := p → q\ndef Claim.c (f : Sig) := {statement}",
            model=HALF,
            proofs=f"theorem c : Claim.c model := by\n  unfold Claim.c\n  {tactic}",
        )
    return project.approve_and_reprove(cases=300)


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_vacuous_claim_is_rejected_even_after_approval(stated, name):
    if phrase := STATEMENTS[name][1]:
        stated.expect("rejected", phrase, "witness_c", name=f"m.{name}")
        assert stated.functions[f"m.{name}"]["problems"] == ["rejected", "unpinned"]
    else:
        stated.expect("verified", name=f"m.{name}")
        assert stated.functions[f"m.{name}"]["claims"][0]["witness"] is not None


@pytest.mark.slow
def test_a_witness_that_cannot_be_found_can_be_proved(shop):
    shop.edit(SPEC, "lo ≤ hi →", "lo ≤ hi → x * x = 97456384 →")
    shop.edit(PROOFS, "hi h\n", "hi h _\n")
    goal = shop.approve_and_reprove().expect("rejected").says().partition("witness_in_range :")[2]
    shop.edit(PROOFS, "end shop", "theorem witness_in_range : True := trivial\nend shop")
    shop.pytest().expect("rejected", "witness_in_range is not a theorem of the type")
    shop.edit(PROOFS, "True := trivial", f"{goal.rstrip()} := ⟨9872, 0, 0, by decide⟩")
    shop.pytest().expect("verified")


@pytest.mark.slow
def test_the_witness_is_pinned_and_checked_again(shop):
    assert "[witnesses]\nin_range = " in shop.read(PIN)
    shop.edit(SPEC, "lo ≤ hi →", "lo ≤ hi ∧ hi < lo →")
    shop.approve_and_reprove().expect("rejected", "may be vacuous")


@pytest.mark.slow
def test_approve_points_out_a_claim_that_no_wrong_result_breaks(shop):
    shop.edit(SPEC, "lo ≤ r ∧ r ≤ hi", "lo - 1 ≤ r")
    assert "No wrong result" not in shop.leanproof("approve").out
    shop.edit(SPEC, "lo - 1 ≤ r", "r ≤ r")
    assert "No wrong result" in shop.leanproof("approve").out


@pytest.mark.slow
def test_a_bounded_claim_is_never_proved(project):
    bounds = {"sized": "20", "listed": "[0, 7]", "ranged": "{'x': range(50)}", "wide": "500"}
    project.module(
        "m.py", "".join(f"@proves('c', bounded={b})\ndef {n}{HALF_BODY}" for n, b in bounds.items())
    )
    for name in bounds:
        spec = f"{SIG}def Claim.c (f : Sig) := ∀ x r, f x = .ok r → r < 100"
        project.lean(f"m.{name}", spec=spec, model=HALF, proofs="")
    run = project.approve_and_reprove()
    run.expect("counterexample", "wide(x=200) returned 100", name="m.wide")
    for name, count in (("sized", 41), ("listed", 2), ("ranged", 50)):
        [claim] = run.expect("verified", name=f"m.{name}").functions[f"m.{name}"]["claims"]
        assert (claim["outcome"], claim["bounded_cases"]) == ("bounded", count)

    project.edit("m.py", "bounded=20", "bounded=2")
    project.pytest("-k", "sized").expect("unapproved", "changed in Python")


@pytest.mark.slow
def test_a_tactic_that_diverges_is_unproved_and_the_rest_go_on(shop):
    shop.module("src/shop/other.py", "@proves('holds')\ndef f(x: int) -> int:\n    return x\n")
    shop.modelled("shop.other.f", "Int → Py.Result Int", ".ok")
    shop.pin()
    endless = "example : Id.run (List.range (10 ^ 11)).length = 1 := by decide +kernel"
    unlimited = "set_option maxHeartbeats 0\nset_option maxRecDepth 1000000000\n"
    shop.edit(PROOFS, "theorem", f"{unlimited}{endless}\ntheorem")
    run = shop.pytest("-o", "leanproof_proof_seconds=2")
    run.expect("unproved", f"{PROOFS}:8:", name="shop.money.clamp")
    assert run.functions["shop.money.clamp"]["claims"][0]["outcome"] == "proved"
    assert run.statuses["shop.other.f"] == "verified"


def test_a_claim_is_tested_on_the_code_before_there_is_a_model(shop):
    (shop.root / MODEL).unlink()
    (shop.root / PROOFS).unlink()
    shop.edit(MONEY, "max(lo, min(x, hi))", "x if x == 31337 else max(lo, min(x, hi))")
    shop.pytest().expect("counterexample", "clamp(x=31337, lo=0, hi=0) returned 31337")


def test_a_claim_that_cannot_be_evaluated_says_so(shop):
    shop.edit(SPEC, "lo ≤ r ∧ r ≤ hi", "lo ≤ r ∧ ∀ k, hi ≤ k → r ≤ k")
    [note] = shop.pin().only["notes"]
    assert "in_range is not evaluated on the real code" in note


@pytest.mark.slow
def test_a_known_bug_is_a_strict_xfail(shop):
    shop.edit(MONEY, "max(lo, min(x, hi))", "min(x, hi)")
    shop.edit(MONEY, 'bounds")', 'bounds", known_bug="ignores lo")')
    shop.edit(MODEL, "max lo (min x hi)", "min x hi")
    refutation = (
        "theorem bug_in_range : ¬ Claim.in_range model := fun h => absurd (h 0 1 1) (by decide)"
    )
    shop.write(PROOFS, f"import shop.money.clamp.Model\nnamespace shop.money.clamp\n{refutation}\n")
    shop.pytest().expect("unapproved")
    run = shop.approve_and_reprove().expect("known_bug")
    assert (run.code, run.only["claims"][0]["outcome"]) == (0, "falsified")
    assert "1 xfailed" in run.out

    shop.edit(MONEY, "min(x, hi)", "max(lo, min(x, hi))")
    assert shop.pytest().expect("drift", "marked known_bug, but").code == 1


IN_PYTHON = {
    "'c', lambda result: result < 100": ("counterexample", "(x=-1) raised ValueError"),
    "'c', lambda result: result < 100, raises=ValueError": ("counterexample", "(x=200) returned"),
    "'c', lambda x, result: result <= x, raises=Exception": (None, ""),
    "'c', lambda x, result: result <= x, assuming=lambda x: x >= 0": (None, ""),
    "'c', lambda result: 1 // result >= 0, raises=(ValueError,)": (
        *("counterexample", "the claim raised ZeroDivisionError"),
    ),
    "'c', lambda: True, assuming=lambda x: 1 // x > 0": ("error", "`assuming` raised"),
    "'c', lambda result: (r < 0 for r in [result])": ("error", "gives a generator, not True"),
    "'c', lambda result: (result < 0, 'why')": ("error", "gives a tuple"),
    "'c', lambda result: result.bit_length": ("error", "not True"),
    "'c', asserts": ("error", "`return` missing"),
    "'c', lambda result: result < 2, raises=ValueError, bounded=3": (None, ""),
    "'c', lambda y: True": ("error", "names `y`, which is not one of: x, result"),
    "'c', lambda: True, assuming=lambda result: True": ("error", "assuming names `result`"),
    "'c', 'words', raises='ValueError'": ("error", "not a tuple of exception classes"),
    "'c', 'words', examples=[('a',)]": ("error", "'a', which is not an int"),
    "'c', adds_up, raises=ValueError": (
        "counterexample",
        "a=1, b=1) returned False\nf15(x=2) returned 1",
    ),
    "'c', adds_up, assuming=lambda a, b: a >= 0 <= b and b % 2 == 0": (None, ""),
}


def test_claims_in_python_are_tested_on_the_real_code(project):
    adds_up = "def adds_up(f, a: int, b: int) -> bool:\n    return f(a + b) == f(a) + f(b)\n"
    adds_up += "def asserts(f, a: int) -> bool:\n    assert f(abs(a)) >= 0\n"
    functions = (f"@proves({claim})\ndef f{n}{HALF_BODY}" for n, claim in enumerate(IN_PYTHON))
    project.module("m.py", adds_up + "".join(functions))
    run = project.pytest()
    for number, (status, phrase) in enumerate(IN_PYTHON.values()):
        run.expect(status or "unpinned", phrase, name=f"m.f{number}")


@pytest.mark.slow
def test_what_a_claim_reaches_and_its_domain_are_approved_with_it(project):
    edits = {
        "reached": ("LEAST = 0", "LEAST = -1"),
        "domain": ("Ge(-5)", "Ge(0)"),
        "excused": ("raises=ValueError", "raises=Exception"),
    }
    for name in edits:
        project.module(
            f"{name}.py",
            "from typing import Annotated\nfrom annotated_types import Ge\nLEAST = 0\n"
            "@proves('holds', 'words', assuming=lambda x: x >= LEAST, raises=ValueError)\n"
            f"def f{HALF_BODY.replace('x: int', 'x: Annotated[int, Ge(-5)]')}",
        )
        project.modelled(f"{name}.f", "Int → Py.Result Int", HALF.partition(":= ")[2])
    project.pin(cases=200)
    for name, (old, new) in edits.items():
        project.edit(f"{name}.py", old, new)
    run = project.pytest("--reprove", cases=200)
    for name in edits:
        run.expect("unapproved", "changed in Python", name=f"{name}.f")


@pytest.mark.slow
def test_a_proof_that_needs_too_much_memory_is_unproved(shop):
    greedy = "example : (List.range (10 ^ 9)).foldl max 0 = 1 := by decide +kernel"
    unlimited = "set_option maxHeartbeats 0\nset_option maxRecDepth 1000000000\n"
    shop.edit(PROOFS, "theorem", f"{unlimited}{greedy}\ntheorem")
    run = shop.pytest("-o", "leanproof_proof_megabytes=700")
    run.expect("unproved", f"{PROOFS}:8:", "past the limit of 700 MB")


def test_a_result_of_the_wrong_type_is_excused_only_where_no_claim_applies(project):
    for name, least in (("guarded", 0), ("exposed", -1)):
        claim = f"@proves('c', lambda result: result <= 9, assuming=lambda n: n >= {least})"
        project.module(
            f"{name}.py", f"{claim}\ndef f(n: int) -> int:\n    return 9 if n >= 0 else 0.5\n"
        )
    run = project.pytest()
    assert run.functions["guarded.f"]["problems"] == ["unexercised", "unpinned"]
    run.expect("drift", "f(n=-1) gave 0.5, which is not an int", name="exposed.f")
