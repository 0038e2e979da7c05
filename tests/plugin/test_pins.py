"""Pins outlive renames, and are given up only on purpose."""

import pytest
from projects import CLAMP, MONEY, PIN, PROOFS, SPEC

CLAIM = '@proves("in_range", "the result is within the bounds")\n'


def test_a_removed_decorator_is_orphaned_until_it_is_given_up(shop):
    shop.edit(MONEY, CLAIM, "")
    assert shop.approve_and_reprove().expect("orphaned", f"leanproof remove {CLAMP}").code == 1
    shop.pytest(f"{PIN}::clamp").expect("orphaned")

    assert shop.leanproof("remove", CLAMP).code == 1
    assert (shop.root / PROOFS).exists()
    assert shop.leanproof("remove", CLAMP, "--yes").code == 0
    assert not list((shop.root / "proofs").iterdir())
    assert shop.pytest().code == 0


@pytest.mark.slow
def test_a_dropped_claim_is_orphaned_and_a_new_one_gets_a_stub(shop):
    assert "still makes every pinned claim" in shop.leanproof("remove", "clamp", "--yes").out
    shop.edit(MONEY, CLAIM, '@proves("returns", "it never raises")\n')
    shop.pytest("--reprove").expect("orphaned", "claim in_range is pinned")
    shop.edit(SPEC, "sorry", "∀ x lo hi, ∃ r, f x lo hi = .ok r")
    shop.edit(PROOFS, "sorry", "exact fun _ _ _ => ⟨_, rfl⟩")
    shop.leanproof("remove", "clamp", "--yes")
    shop.pin()


def test_a_renamed_and_moved_function_keeps_its_proofs_and_approvals(shop):
    shop.write("src/shop/numbers.py", shop.read(MONEY).replace("def clamp", "def bound"))
    shop.write(MONEY, "")
    (shop.root / "proofs/shop/numbers/bound").mkdir(parents=True)  # as a killed move leaves it
    assert shop.pytest().statuses == {CLAMP: "orphaned", "shop.numbers.bound": "unpinned"}
    assert shop.pytest("--reprove").statuses == {"shop.numbers.bound": "verified"}
    assert "namespace shop.numbers.bound" in shop.read("proofs/shop/numbers/bound/Proofs.lean")
    assert not (shop.root / "proofs/shop/money").exists()


def test_an_ambiguous_move_is_left_to_a_person(shop):
    source = shop.read(MONEY)
    shop.write(MONEY, source.replace("clamp", "first") + source.replace("clamp", "second"))
    assert "orphaned" in shop.pytest("--reprove", "-k", "clamp").statuses.values()
    assert shop.leanproof("move", CLAMP, "second").code == 0
    shop.pytest("--reprove", "-k", "second").expect("verified")


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("format = 1", "format = 99", "has format 99"),
        (
            "format = 1",
            "<<<<<<< HEAD\nformat = 1\n=======\n>>>>>>> other",
            "merge-conflict markers",
        ),
        ("meaning = ", "meaning = 3 # ", "is damaged"),
        ("format = 1", 'format = 1\ninputs = ["[oops"]', "is damaged"),
    ],
)
def test_a_pin_that_cannot_be_read_is_named_and_left_alone(shop, old, new, phrase):
    shop.edit(PIN, old, new)
    before = shop.snapshot()
    shop.approve_and_reprove().expect("error", PIN, phrase)
    assert shop.snapshot() == before


def test_an_unknown_name_suggests_the_nearest(shop):
    run = shop.leanproof("approve", "shop.money.clmp")
    assert run.code == 1
    assert f"Nearest: {CLAMP}" in run.out
