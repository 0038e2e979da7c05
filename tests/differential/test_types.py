"""Every supported type crosses to Lean and back, with the skeleton that `--reprove` writes."""

import re

import pytest

PRELUDE = """
import enum
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, NewType, NotRequired, Optional, TypedDict

from annotated_types import Ge, Len, Predicate

UserId = NewType("UserId", int)

class Colour(enum.Enum):
    RED = 1
    end = 2
    GRÜN = 3

@dataclass(frozen=True)
class Point:
    x: int
    where: "Colour"

class Pair(NamedTuple):
    left: str
    right: list[Point]

class Options(TypedDict):
    name: str
    limit: NotRequired[int | None]

@dataclass
class Tree:
    label: int
    children: list["Tree"]
    named: dict[str, "Tree"]

@dataclass
class List:
    weight: float

@dataclass
class Checked:
    low: int
    text: str
    length: int = field(init=False)

    def __post_init__(self):
        if self.low < 0:
            raise ValueError(self.low)
        self.text = self.text.strip()
        self.length = len(self.text)
"""
ANNOTATIONS = [
    *("int", "bool", "str", "bytes", "float", "None", "UserId", "Colour", "Point", "Pair"),
    *("Options", "Tree", "List", "Checked", "int | None", "Optional[list[bool]]", "int | bool"),
    *("int | str | None | float", "list[int] | list[str]", "tuple[()]", "tuple[int]"),
    *("tuple[int, str, tuple[bool, bytes]]", "tuple[float, ...]", "dict[str, list[int]]"),
    *("dict[tuple[int, bool], set[str]]", "frozenset[frozenset[int]]", "set[Point]"),
    *("Literal['r', 'w', 3, None]", "Sequence[Mapping[int, Colour]]", "Iterable[int]"),
    *("deque[int]", "OrderedDict[int, int]", "Annotated[int, Ge(5)]"),
    "Annotated[list[int], Len(2, 4), Predicate(any)]",
]


@pytest.fixture(scope="module")
def identities(new_project):
    project = new_project()
    functions = (
        f"@proves('holds', 'nothing')\ndef f{number}(x: {annotation}) -> {annotation}:\n"
        "    return x\n"
        for number, annotation in enumerate(ANNOTATIONS)
    )
    project.module("m.py", PRELUDE + "\n".join(functions))
    assert set(project.pytest("--reprove", cases=20).statuses.values()) <= {"unapproved"}
    for number in range(len(ANNOTATIONS)):
        for file, filling in (("Spec", "True"), ("Model", ".ok x"), ("Proofs", "trivial")):
            path = f"proofs/m/f{number}/{file}.lean"
            project.write(path, re.sub(r"\bsorry\b", filling, project.read(path)))
    return project.pytest(cases=300)


@pytest.mark.parametrize("number", range(len(ANNOTATIONS)), ids=ANNOTATIONS)
@pytest.mark.slow
def test_the_identity_agrees_with_its_model(identities, number):
    function = identities.functions[f"m.f{number}"]
    assert function["problems"] == ["unapproved", "unpinned"], identities.says(f"m.f{number}")
    assert function["cases"] >= 1


INT = "Int → Py.Result Int"
INTS = "List Int → Py.Result (List Int)"
OUTCOME = "structure Outcome where\n  result : Unit\n  xs : List Int"
# The function, its Sig, its model, and what the gate must say: None if they agree.
CASES = {
    "true_is_not_one": ("(x: int) -> int", "return x == x", INT, "fun _ => .ok 1", "not an int"),
    "one_is_not_true": (
        *("(x: int) -> bool", "return 1", "Int → Py.Result Bool", "fun _ => .ok true"),
        "gave 1, which is not a bool",
    ),
    "zeros_differ": (
        *("(x: float) -> float", "return x + 0.0", "Float → Py.Result Float", ".ok"),
        "zeros_differ(x=-0.0) returned 0.0",
    ),
    "nans_are_equal": (
        *("(x: float) -> float", "return -x", "Float → Py.Result Float", "fun x => .ok (-x)"),
        None,
    ),
    "big_ints": ("(x: int) -> int", "return x**9 - 1", INT, "fun x => .ok (x ^ 9 - 1)", None),
    "dicts_are_ordered": (
        "(d: dict[int, int]) -> dict[int, int]",
        "return dict(sorted(d.items()))",
        "Py.Dict Int Int → Py.Result (Py.Dict Int Int)",
        ".ok",
        "returned {0: 0, 1: 0}",
    ),
    "sets_are_not": (
        *("(s: set[int]) -> set[int]", "return set(s)", INTS, "fun s => .ok s.reverse", None),
    ),
    "sets_have_no_repeats": (
        *("(xs: list[int]) -> set[int]", "return set(xs)", INTS, ".ok", "(xs=[0, 0])"),
    ),
    "lone_surrogate": (
        *("(x: int) -> str", "return chr(0xD800)", "Int → Py.Result String", 'fun _ => .ok "�"'),
        "lone surrogate",
    ),
    "exception": (
        *("(x: int) -> int", "return 0 // x", INT),
        *("fun x => if x = 0 then .error .ZeroDivisionError else .ok 0", None),
    ),
    "exception_by_exact_class": (
        *("(x: int) -> int", "return {}[x]", INT, "fun _ => .error .LookupError"),
        "raised KeyError\nThe model raises LookupError",
    ),
    "own_exception": (
        *("(x: int) -> int", "raise Refused(x)", INT, 'fun _ => .error (.custom "Refused")', None),
    ),
    "exception_has_one_spelling": (
        *("(x: int) -> int", "raise KeyError", INT, 'fun _ => .error (.custom "KeyError")'),
        "not Python's own",
    ),
    "generator": ("(xs: list[int]) -> Iterator[int]", "yield from xs", INTS, ".ok", None),
    "generator_that_raises": (
        *("(xs: list[int]) -> Iterator[int]", "yield 1; raise TypeError", INTS),
        *("fun _ => .error .TypeError", None),
    ),
    "keywords_and_defaults": (
        "(a: int, /, b: int = 3, *rest: int, c: int, d: int = None) -> int",
        "return a - b + sum(rest) - 2 * c + (d is None)",
        "Int → Int → List Int → Int → Option Int → Py.Result Int",
        "fun a b rest c d => .ok (a - b + rest.sum - 2 * c + d.isNone.toNat)",
        None,
    ),
    "no_parameters": ("() -> int", "return 7", "Py.Result Int", ".ok 7", None),
    "hidden_change": (
        *("(xs: list[int]) -> list[int]", "xs.reverse(); return xs", INTS),
        *("fun xs => .ok xs.reverse", "changed xs to [0, 1]"),
    ),
    "modelled_change": (
        *("(xs: list[int]) -> None", "xs.append(1)", "List Int → Py.Result Outcome"),
        *("fun xs => .ok ⟨(), xs ++ [1]⟩", None),
    ),
    "wrongly_modelled_change": (
        *("(xs: list[int]) -> None", "xs.append(1)", "List Int → Py.Result Outcome"),
        *("fun xs => .ok ⟨(), 1 :: xs⟩", "xs=[0, 1]"),
    ),
    "change_before_raising": (
        *("(xs: list[int]) -> None", "xs.append(1); raise KeyError"),
        *("List Int → Py.Result Outcome", "fun _ => .error .KeyError", "and changed xs"),
    ),
    "own_type": ("(x: Fraction) -> int", "return x.numerator", INT, ".ok", None),
    "strategy": (
        *("(x: Annotated[int, st.integers(10, 5000)]) -> int", "return abs(x)", INT, ".ok", None),
    ),
}


@pytest.fixture(scope="module")
def compared(new_project):
    project = new_project()
    project.write(
        "conftest.py",
        """
        from fractions import Fraction

        def pytest_leanproof_type(annotation, reader):
            if annotation is Fraction:
                return reader.convert(Fraction, int, to_base=int, from_base=Fraction)
        """,
    )
    source = PRELUDE + "from fractions import Fraction\nfrom hypothesis import strategies as st\n"
    source += "class Refused(ValueError): ...\n"
    for name, (signature, body, sig, model, _) in CASES.items():
        source += f"@proves('holds', 'nothing')\ndef {name}{signature}:\n    {body}\n"
        project.modelled(f"m.{name}", sig, model, types=OUTCOME)
    project.module("m.py", source)
    return project.pytest()


@pytest.mark.parametrize("name", CASES)
def test_code_and_model_are_compared_exactly(compared, name):
    phrase, said = CASES[name][-1], compared.says(f"m.{name}")
    drift = ["drift"] if phrase else []
    assert compared.functions[f"m.{name}"]["problems"] == ["unapproved", *drift, "unpinned"], said
    assert (phrase or "") in said


def test_fields_must_have_pythons_names_and_order(project):
    project.module("m.py", PRELUDE + "@proves('holds')\ndef f(p: Point) -> int:\n    return p.x\n")
    types = """
        inductive Colour | «end» | RED | GRÜN
        structure Point where
          x : Int
          «where» : Colour
    """
    project.modelled("m.f", "Point → Py.Result Int", "(.ok ·.x)", types=types)
    assert "Colour: RED, end, GRÜN" in project.pytest().says()


@pytest.mark.slow
def test_the_skeleton_declares_an_argument_that_is_changed(project):
    project.module("m.py", "@proves('ok')\ndef f(xs: list[int], n: int) -> None:\n    xs.sort()\n")
    project.pytest("--reprove")
    assert "Outcome where\n  result : Unit\n  xs : (List Int)" in project.read(
        "proofs/m/f/Spec.lean"
    )


UNSUPPORTED = {
    "(x, y: int) -> int": "parameter x has no type annotation",
    "(x: int)": "the result has no type annotation",
    "(x: int, when: list[complex]) -> int": "parameter when has an unsupported type: complex",
    "(x: list) -> int": "parameter x has an unsupported type: list",
    "(x: Iterator[int]) -> int": "parameter x has an unsupported type: an iterator",
    "(x: int) -> object": "the result has an unsupported type: object",
    "(**options: int) -> int": "parameter **options is unsupported",
    "(x: 'Missing') -> int": "name 'Missing' is not defined",
}


def test_an_unsupported_type_names_the_parameter_and_the_way_out(project):
    functions = (f"@proves('ok')\ndef f{n}{each}: ...\n" for n, each in enumerate(UNSUPPORTED))
    project.module("m.py", PRELUDE + "".join(functions))
    run = project.pytest()
    for number, phrase in enumerate(UNSUPPORTED.values()):
        run.expect("error", phrase, "adapter", name=f"m.f{number}")
