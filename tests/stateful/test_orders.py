"""Python and Lean must mean the same order by a schedule."""

import itertools
import random

from projects import lean_files

from pytest_leanproof.differential.stateful.sequences import interleave
from pytest_leanproof.store.folder import Folder, Texts


def test_interleave_is_the_librarys(checker, tmp_path):
    files = lean_files(
        "orders",
        spec="abbrev Sig := List Nat → List (List Int) → Py.Result (List Int)",
        model="def model : Sig := fun schedule threads => .ok (Py.interleave schedule threads)",
        proofs="",
    )
    assert checker.load(Folder(tmp_path, tmp_path, "orders"), Texts(*files.values()), []).runs
    draw, numbers = random.Random(7).randrange, itertools.count()
    cases = [
        [
            [draw(12) for _ in range(draw(9))],
            [[next(numbers) for _ in range(draw(4))] for _ in range(draw(4))],
        ]
        for _ in range(500)
    ]
    assert checker.run(cases) == [[1, interleave(*case)] for case in cases]
