"""A pin covers what a statement means, and nothing else."""

import pytest
from lean_text import SIG, load, notes

BASE = """
structure Range where
  lo : Int
  hi : Int
def size : List Int → Nat | [] => 0 | _ :: rest => size rest + 1
def halve (n : Nat) : Nat := if h : n < 2 then n else halve (n / 2)
termination_by n
decreasing_by omega
def Within (r : Range) (x : Int) : Prop := r.lo ≤ x ∧ x ≤ r.hi
def Claim.c (f : Sig) : Prop :=
  ∀ x, ∃ r, f x = .ok r ∧ Within ⟨0, halve (size [x])⟩ r
"""
OTHER_MATCH = "def other : List Int → Nat | [] => 7 | _ :: _ => 8\n"


def meaning(checker, tmp_path, old="", new="", **options):
    assert old in BASE
    loaded = load(checker, tmp_path, spec=SIG + BASE.replace(old, new), proofs="", **options)
    assert notes(loaded) == ""
    return loaded.statements["c"].meaning


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def Claim.c", "/-- Words. -/ -- and more\ndef Claim.c"),
        ("∀ x, ∃ r, f x = .ok r ∧", "∀ (x : Int),\n    ∃ r, (f x) = Except.ok r /\\"),
        ("(x : Int) : Prop := r.lo ≤ x ∧ x ≤", "(y : Int) : Prop := r.lo ≤ y ∧ y ≤"),
        ("Within", "Inside"),
        ("def size", f"{OTHER_MATCH}def size"),
        ("def Claim.c", "def Claim.b (f : Sig) : Prop := f 0 = .ok 0\ndef Claim.c"),
        ("decreasing_by omega", "decreasing_by exact Nat.div_lt_self (by omega) (by omega)"),
        ("def Within", "private def Within"),
    ],
)
def test_the_same_meaning(checker, tmp_path, old, new):
    assert meaning(checker, tmp_path, old, new) == meaning(checker, tmp_path)


def test_a_renamed_function_means_the_same(checker, tmp_path):
    assert meaning(checker, tmp_path, name="a.end.g") == meaning(checker, tmp_path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("⟨0,", "⟨1,"),
        ("r.lo ≤ x", "r.lo < x"),
        ("size rest + 1", "size rest + 2"),
        ("then n else", "then 0 else"),
        ("  lo : Int\n  hi : Int", "  hi : Int\n  lo : Int"),
        ("def Within", "local instance : LE Int := ⟨fun _ _ => True⟩\ndef Within"),
        ("def Claim.c", "instance : OfNat Int 0 := ⟨-5⟩\ndef Claim.c"),
        ("def Claim.c", "instance : NatCast Int := ⟨fun _ => 99⟩\ndef Claim.c"),
    ],
)
def test_another_meaning(checker, tmp_path, old, new):
    assert meaning(checker, tmp_path, old, new) != meaning(checker, tmp_path)


def test_the_text_for_review_has_what_the_claim_uses_and_no_more(checker, tmp_path):
    spec = f"{SIG}open List\ndef unused := 1\n{BASE}"
    text = load(checker, tmp_path, spec=spec).statements["c"].text
    for used in ("open List", "structure Range", "def halve", "def Within", "def Claim.c"):
        assert used in text
    assert "unused" not in text
