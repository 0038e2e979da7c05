"""Classes go from Python to Lean, and their claims to proofs, with no agent."""

import json
import re
from pathlib import Path
from textwrap import dedent, indent
from types import SimpleNamespace

import pytest
from machines import classes_in

from pytest_leanproof.checker.loaded import Loaded
from pytest_leanproof.reprove.agent.brief import _about_its_kind
from pytest_leanproof.reprove.automation.blocks import block_named
from pytest_leanproof.reprove.automation.proving import is_placeholder
from pytest_leanproof.reprove.automation.scripts import LEFT_OPEN, Plan
from pytest_leanproof.reprove.skeleton import theorem_block
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.source.discovery import discover
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.project import Project
from pytest_leanproof.store.folder import Folder

HERE = Path(__file__).parent
EVERYDAY, AWKWARD = classes_in(HERE / "everyday.py"), classes_in(HERE / "awkward.py")
PAGE = (HERE.parents[1] / "docs" / "translation.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", AWKWARD)
def test_the_model_does_what_the_object_does(checker, name):
    sample = AWKWARD[name].read()
    sample.load(checker)
    found, calls = sample.differences(checker, 120)
    assert not found, "\n".join([*found, sample.texts.model])
    assert calls > 100


def test_every_everyday_class_has_a_model_and_statements():
    for sample in EVERYDAY.values():
        assert "def step" in sample.read().model()
        assert sample.spec().count("def Claim.") == len(sample.claims)


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("Queue", "bounded"),
        ("Queue", "first_in_first_out"),
        ("Ids", "is_positive"),
        ("Tags", "any_order"),
        ("Index", "none_lost"),
        ("Inventory", "never_negative"),
    ],
)
@pytest.mark.slow
def test_a_claim_says_what_its_python_says_and_is_proved(checker, name, claim):
    sample = EVERYDAY[name].read()
    sample.load(checker)
    assert sample.fault_in(checker, claim) is None
    search = sample.search(checker, claim)
    proof = search.prove(lambda: sample.invariants(claim))
    assert proof
    attempt = theorem_block(claim, search.goal.direct().script(LEFT_OPEN))
    assert is_placeholder(block_named(attempt, claim))
    assert not is_placeholder(block_named(proof, claim))


@pytest.mark.slow
def test_an_attempt_is_left_only_if_lean_gets_through_it(checker, monkeypatch):
    sample = EVERYDAY["Semaphore"].read()
    sample.load(checker)
    search = sample.search(checker, "bounded")
    assert search.left_open().endswith(LEFT_OPEN)
    endless = Plan(("intro permits", "repeat skip"))
    monkeypatch.setattr(type(search.goal), "direct", lambda goal: endless)
    assert search.left_open() == theorem_block("bounded")


def test_a_statement_that_says_less_than_its_python_is_noticed(checker):
    sample = EVERYDAY["Stack"].read()
    spec = sample.spec()
    assert spec.count("| _ => False") == 2
    sample.load(checker, spec.replace("| _ => False", "| _ => True"))
    assert "judge it differently" in sample.fault_in(checker, "gives_the_top")


HEAD = """\
import asyncio, sqlite3, threading
from pytest_leanproof import proves
@proves("any")
class Thing:
"""
# `# <` marks the line to blame.
DECLINED = {
    "a function outside the subset": """
        def __init__(self) -> None:
            self._db = sqlite3.connect(":memory:")  # <
        def go(self) -> None: ...
    """,
    "aliased mutation": """
        def __init__(self) -> None:
            self._a: list[int] = []
            self._b: list[int] = []
        def share(self) -> None:
            self._a = self._b
        def go(self) -> None:
            self._a.append(1)  # <
    """,
    "which is not set when the object is made": """
        def go(self) -> None:
            self._late = 1  # <
    """,
    "taking a lock that the call already holds": """
        def __init__(self) -> None:
            self._lock = threading.Lock()
        def go(self) -> None:
            with self._lock:
                with self._lock:  # <
                    pass
    """,
    "asyncio.sleep() of anything but 0": """
        async def go(self) -> None:
            await asyncio.sleep(1)  # <
    """,
    "itself as a value": """
        def go(self) -> int:
            return len([self])  # <
    """,
}


@pytest.mark.parametrize("construct", DECLINED)
def test_what_cannot_be_faithful_is_declined(tmp_path, construct):
    (tmp_path / "m.py").write_text(HEAD + indent(dedent(DECLINED[construct]), "    "))
    with pytest.raises(Declined) as declined:
        classes_in(tmp_path / "m.py")["Thing"].read().model()
    assert construct in declined.value.refusal.construct
    assert declined.value.refusal.source.endswith("# <")


def test_the_page_lists_those_refusals_and_shows_a_real_model(tmp_path):
    section = PAGE.split("\n## Classes\n")[1].split("\n## ")[0]
    table = section.split("| The message says |")[1].split("\n\n")[0]
    assert re.findall(r"(?m)^\| (.+?) \|", table) == list(DECLINED)
    source, shown = (
        re.search(f"```{each}\n(.*?)```", section, re.S)[1] for each in ("python", "lean")
    )
    (tmp_path / "m.py").write_text(f"from pytest_leanproof import proves\n{source}")
    assert shown in classes_in(tmp_path / "m.py")["Stack"].read().model()


THINGS = """
import asyncio
import sqlite3

@proves("only_rises", lambda before, after: before.level <= after.level)
class Gauge:
    def __init__(self) -> None:
        self.level = 0

    @proves("follows", lambda to, after: after.level == to, known_bug="it cannot fall")
    async def move(self, to: int) -> None:
        self.level = max(self.level, await same(to))

@proves("same", lambda x, result: result == x)
async def same(x: int) -> int:
    await asyncio.sleep(0)
    return x

@proves("counts", lambda self: self.rows >= 0)
@proves("in_words", "rows is the number of calls of add")
class Table:
    def __init__(self) -> None:
        self.rows = 0
        sqlite3.connect(":memory:").close()

    def add(self, row: int) -> None:
        self.rows += 1
"""


@pytest.mark.slow
def test_reprove_takes_a_class_to_a_verdict_or_to_stubs(project):
    project.module("things.py", THINGS)
    run = project.pytest("--reprove", cases=150)
    assert run.statuses == {
        "things.Gauge": "known_bug",
        "things.same": "verified",
        "things.Table": "unapproved",
    }
    said = run.out
    for step in ("proved only_rises", "refuted follows as bug_follows"):
        assert step in said
    assert "cannot translate connect(), a function outside the subset" in said
    assert "∀ self ∈ Py.views trace, self.rows ≥ 0" in project.read("proofs/things/Table/Spec.lean")
    assert "  | .add row => sorry" in project.read("proofs/things/Table/Model.lean")
    brief = json.loads(project.leanproof("brief", "things.Table", "--json").out)["brief"]
    assert "Py.run_history" in brief
    assert "-- ∀ calls trace, f calls = .ok trace →" in brief

    project.edit("things.py", 'sqlite3.connect(":memory:").close()', "")
    said = project.pytest("--reprove", "-k", "Table", cases=150).out
    assert "translated it into" in said
    assert "proved counts" in said


FOREIGN = """
@proves("same", lambda x, result: result == x, command=["./serve"], sources=["*.c"])
def echo(x: int) -> int: ...

@proves("undoes", lambda x, result: echo(result) == x, using=[echo])
def keep(x: int) -> int:
    return x
"""


def test_the_brief_shows_a_commands_source_and_a_contracts_other_model(project):
    project.module("things.py", FOREIGN)
    project.write("serve.c", "int echo(int x) { return x; }")
    index = Index(Project(project.root, project.root / "proofs"))
    found = {each.name: each for each in discover(index, {})}
    folder = Folder(project.root, project.root / "proofs", "things.keep")
    loaded = Loaded(imported={folder.proofs / "things/echo/Model.lean": "def model := 1"})

    def said(name):
        evidence = SimpleNamespace(declaration=found[name], folder=folder, loaded=loaded)
        return "\n".join(_about_its_kind(evidence))

    assert "## serve.c\n\n```c\nint echo(int x)" in said("things.echo")
    assert "contract" not in said("things.echo")
    assert "is a contract" in said("things.keep")
    assert "imported/things/echo/Model.lean\n\n```lean\ndef model := 1" in said("things.keep")
