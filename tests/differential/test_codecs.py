"""Seeded properties of every type's description, on randomly nested types."""

import json
import random
from typing import Literal

import pytest
from lean_text import load, notes

from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.outcomes import LISTED_EXCEPTIONS
from pytest_leanproof.differential.shapes import conforms
from pytest_leanproof.differential.shrink import shrink
from pytest_leanproof.differential.types import OutsideDomain
from pytest_leanproof.differential.types.annotations import TypeReader

KEYS = [int, str, bool, bytes, Literal["a", 1], tuple[int, str]]


def random_annotation(rng, depth=3):
    if depth == 0:
        return rng.choice([*KEYS, float, None])
    a, b, key = random_annotation(rng, depth - 1), random_annotation(rng, 0), rng.choice(KEYS)
    options = [list[a], tuple[a, b], tuple[b, a, b], tuple[a, ...], dict[key, a], set[key]]
    return rng.choice([*options, list[a] | None, list[a] | str | int])


def described(seed):
    reader = TypeReader(lambda annotation, reader: reader.builtin(annotation))
    kind = reader.read(random_annotation(random.Random(seed), 1 + seed % 3))
    draw, wires = Draw(str(seed), Constants()), []
    for _ in range(40):
        draw.begin_case()
        wire = kind.generate(draw)
        wires += [wire, kind.tweak(wire, draw)]
    return kind, wires


@pytest.mark.parametrize("seed", range(40))
def test_values_survive_python_json_and_their_own_source(seed):
    kind, wires = described(seed)
    for wire in wires:
        assert conforms(kind, json.loads(json.dumps(wire)))
        try:
            value = kind.decode(wire)
        except OutsideDomain:  # a set of both 1 and True, say
            continue
        assert kind.encode(value) == kind.canonical(wire)
        assert kind.encode(eval(kind.show(wire))) == kind.canonical(wire)


@pytest.mark.parametrize("seed", range(40))
def test_shrinking_ends_at_the_simplest_value(seed):
    kind, wires = described(seed)
    assert shrink(kind, wires[0], lambda cases: [True] * len(cases)) == kind.simplest()


@pytest.mark.parametrize("seed", range(20))
def test_values_survive_compiled_lean_its_kernel_and_its_parser(checker, tmp_path, seed):
    kind, wires = described(seed)
    literal = min(wires[:6], key=lambda wire: abs(len(repr(wire)) - 60))
    loaded = load(
        checker,
        tmp_path,
        spec=f"abbrev Sig := {kind.lean()} → Bool → Py.Result {kind.lean()}",
        model=f"def model : Sig := fun x b => .ok (if b then x else {kind.lean_value(literal)})",
        proofs="",
    )
    assert notes(loaded) == ""
    assert checker.run([[wire, True] for wire in wires]) == [[1, wire] for wire in wires]
    assert checker.run([[wires[0], False]]) == [[1, literal]]
    small = [wire for wire in wires if len(repr(wire)) < 50][:4]
    # Told to expect an exception, the kernel has to read the real value back.
    values = checker.confirm(None, [[[wire, True], [0, "KeyError"]] for wire in small])
    assert values == [[1, wire] for wire in small]


def test_python_and_lean_list_the_same_exceptions(checker, tmp_path):
    listed = ", ".join(f".{name}" for name in LISTED_EXCEPTIONS)
    model = f'def model : Sig := fun x => .error ([{listed}].getD x.toNat (.custom "A b"))'
    load(checker, tmp_path, model=model, proofs="")
    answers = checker.run([[number] for number in range(len(LISTED_EXCEPTIONS) + 1)])
    assert [name for _, name in answers] == [*LISTED_EXCEPTIONS, "custom A b"]


@pytest.mark.parametrize("wire", ["x", 1.5, [1], {"a": 1}, None, True, [[]]])
def test_a_saved_input_of_another_type_does_not_conform(wire):
    reader = TypeReader(lambda annotation, reader: reader.builtin(annotation))
    for annotation in (int, tuple[int, int], list[str], dict[int, int]):
        assert not conforms(reader.read(annotation), wire)
