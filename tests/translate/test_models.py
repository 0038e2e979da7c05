"""Translated models agree with CPython."""

import itertools
import sys
import unicodedata

import pytest
from comparing import differences, functions_of
from programs import constructs, operations
from random_programs import random_program


def by_name(function):
    return function.__name__


@pytest.mark.parametrize("function", functions_of(operations), ids=by_name)
def test_an_operation_agrees_with_python(checker, function):
    found, returned = differences(checker, function, count=600)
    assert not found, "\n".join(found)
    assert returned > 5


@pytest.mark.parametrize("function", functions_of(constructs), ids=by_name)
@pytest.mark.slow
def test_a_construct_agrees_with_python(checker, function):
    found, returned = differences(checker, function, count=400)
    assert not found, "\n".join(found)
    assert returned > 0


@pytest.mark.slow
def test_every_character_has_the_classes_and_cases_of_python(checker):
    """Each character at which something changes, its neighbours, and a sigma beside them."""

    def traits(point):
        char = chr(point)
        distances = (ord(case(char)[0]) - point for case in (str.lower, str.upper, str.casefold))
        kinds = (
            char.isdigit(),
            char.isnumeric(),
            char.islower(),
            char.isupper(),
            char.isidentifier(),
        )
        return unicodedata.category(char), *kinds, *distances

    points = [*range(0xD800), *range(0xE000, 0x32400), *range(0xE0000, 0xE0200), sys.maxunicode]
    edges = [
        chr(point)
        for before, after in itertools.pairwise(points)
        if traits(before) != traits(after)
        for point in (before, after)
    ]
    edges = list(dict.fromkeys(edges))
    runs = ["".join(edges[at : at + 40]) for at in range(0, len(edges), 40)]
    assert not differences(checker, operations.classes, cases=[[run] for run in runs])[0]
    beside = [[f"a{char}Σ {char}Σ{char} {char}"] for char in edges]
    assert not differences(checker, operations.cases, cases=beside)[0]
    digits = [[chr(point), 0] for point in points if chr(point).isdigit()]
    assert not differences(checker, operations.parsing, cases=digits)[0]


def test_long_strings_take_no_deep_recursion(checker, monkeypatch):
    monkeypatch.setattr("pytest_leanproof.checker.client.CASE_SECONDS", 30)  # on any machine
    text = "aB c,\n" * 11_000 + "é"
    for function, case in (
        (operations.cases, [text]),
        (operations.splitting, [text, ",", 0]),
        (operations.by_space, [text, 0]),
        (operations.finding, [text, "zz", 0, -1]),
        (operations.decoding, [list(text.encode()), 0]),
    ):
        assert differences(checker, function, cases=[case]) == ([], 1)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_a_random_program_agrees_with_python(checker, tmp_path, seed):
    function, source = random_program(seed, tmp_path)
    found, _ = differences(checker, function, count=150, largest=12)
    assert not found, "\n".join([source, *found])
