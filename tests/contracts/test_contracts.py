"""One claim about the models of several functions."""

import pytest

WIRE = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Span:
    start: int
    end: int

@proves("ordered", lambda result: result.start <= result.end, assuming=lambda length: length >= 0)
def decode(start: int, length: int) -> Span:
    return Span(start, start + length)
"""
CLIENT = """
from server.wire import Span, decode

@proves("round_trip", lambda span, result: decode(result[0], result[1]) == span, using=[decode])
def encode(span: Span) -> tuple[int, int]:
    return span.start, span.end - span.start
"""
ENCODE, DECODE = "client.wire.encode", "server.wire.decode"
THEIR_MODEL = "proofs/server/wire/decode/Model.lean"


@pytest.fixture(scope="module")
def pinned(new_project):
    project = new_project()
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.module("server/wire.py", WIRE)
    project.module("client/wire.py", CLIENT)
    # Each function goes to a worker of its own, and the contract's wants both.
    run = project.pytest("--reprove", "-n2", cases=300)
    assert list(run.statuses.values()) == ["verified"] * 2, run.out
    return project


@pytest.fixture
def packages(pinned, project):
    project.copy_from(pinned.root)
    return project


def contract(project, *options):
    return project.pytest("client/wire.py", *options, cases=300)


def test_a_change_to_the_other_side_checks_it_again_with_no_approval(packages):
    assert f"{DECODE}.model" in packages.read("proofs/client/wire/encode/Spec.lean")
    contract(packages).expect("verified")
    packages.edit("server/wire.py", "start + length", "length + start")
    assert contract(packages).expect("revalidated").only["changes"] == [DECODE]
    contract(packages, "--reprove").expect("verified")
    assert "length + start" in packages.read(THEIR_MODEL)
    packages.edit("server/wire.py", "length + start", "start + abs(length)")
    contract(packages).expect("counterexample", "claim round_trip")


def test_the_other_model_must_be_the_pinned_one(packages):
    packages.edit(THEIR_MODEL, "start + length", "start + length + 0")
    run = contract(packages).expect("unproved", f"is about {DECODE} too, but not about its pinned")
    assert run.only["claims"][0]["outcome"] == "open"


def test_the_other_side_needs_a_claim(packages):
    packages.edit("server/wire.py", "@proves", "# proves")
    contract(packages).expect("error", "`decode`, which is not another function", name=ENCODE)


@pytest.mark.slow
def test_a_model_calls_the_model_of_what_cannot_be_translated(project):
    project.module(
        "words.py",
        """
        import re

        @proves("holds", "it returns")
        def is_empty(text: str) -> bool:
            return re.match(r"(?s).", text) is None
        """,
    )
    project.modelled("words.is_empty", "String → Py.Result Bool", 'fun text => .ok (text = "")')
    project.pin(cases=300)
    caller = """
@proves("named", lambda result: result != "")
def title(text: str) -> str:
    return "Untitled" if is_empty(text) else text
"""
    project.write("words.py", project.read("words.py") + caller)
    project.pytest("--reprove", "words.py::title", cases=300).expect("verified")
    assert "import words.is_empty.Model" in project.read("proofs/words/title/Model.lean")


@pytest.mark.slow
def test_two_contracts_that_name_each_other_are_refused(project):
    project.module(
        "m.py",
        """
        def down(n: int) -> int: ...

        @proves("back", lambda n, result: down(result) == n, using=[down])
        def up(n: int) -> int:
            return n + 1

        @proves("back", lambda n, result: up(result) == n, using=[up])
        def down(n: int) -> int:
            return n - 1
        """,
    )
    run = project.pytest("--reprove", cases=100)
    assert set(run.statuses.values()) == {"unapproved"}, run.out
    assert "a function in using= that has no pinned model" in run.out
