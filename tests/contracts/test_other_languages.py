"""Functions whose real side is a command."""

import enum
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.foreign import as_json, from_json

POLYGLOT = Path(__file__).parents[2] / "examples" / "polyglot"


def folder_of(program, *question):
    """The real program's: a version manager's shim needs a home, which these runs lack."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return subprocess.check_output([program, *question], text=True).strip()


@pytest.mark.parametrize(
    ("claims", "source", "old", "new", "call"),
    [
        ("web", "web/titles.ts", "kept.length + char.length", "[...kept].length + 1", "cut_title("),
        ("native", "native/ranges.rs", "saturating_add", "wrapping_add", "byte_range("),
    ],
)
def test_an_edit_to_the_other_language_fails_with_an_input(project, claims, source, old, new, call):
    if claims == "web":
        folder = folder_of("node", "-p", "require('path').dirname(process.execPath)")
    else:
        folder = os.path.join(folder_of("rustc", "--print", "sysroot"), "bin")
    project.copy_from(POLYGLOT)
    before, path = project.snapshot(), {"PATH": os.pathsep.join([folder, os.defpath])}
    run = project.pytest("--leanproof-locked", f"tests/{claims}_claims.py", env=path)
    assert "coverage is unknown" in run.expect("verified").out
    assert project.snapshot() == before
    project.edit(source, old, new)
    run = project.pytest(f"tests/{claims}_claims.py", env=path).expect("counterexample", call)
    assert run.only["changes"] == [source]


SERVER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    name, x = asked["function"], asked["arguments"]["x"]
    if name == "ends" and x == 4242:
        sys.exit("out of cheese")
    if name == "chatters" and x == 7:
        print("debug: seven", flush=True)
    answer = {"error": "Odd"} if name == "halve" and x % 2 else {"ok": x // 2}
    print(json.dumps(answer), flush=True)
"""
STUBS = """
import sys
SERVE = [sys.executable, "-IS", "serve.py"]

class Odd(Exception):
    def __init__(self, number): ...

@proves("holds", lambda x, result: 2 * result == x, raises=Odd, command=SERVE, sources=["*ve.py"])
def halve(x: int) -> int:
    if x % 2:
        raise Odd(x)
    return x // 2

@proves("undone", lambda x, result: halve(result) == x, using=[halve])
def double(x: int) -> int:
    return 2 * x

@proves("holds", lambda result: True, command=SERVE, sources=["serve.py"])
def ends(x: int) -> int: ...

@proves("holds", lambda result: True, command=SERVE, sources=["serve.py"])
def chatters(x: int) -> int: ...

@proves("holds", lambda result: True, command=["no such program"], sources=["serve.py"])
def missing(x: int) -> int: ...

@proves("holds", lambda result: True, command=SERVE, sources=["*.go"])
def sourceless(x: int) -> int: ...

@proves("holds", lambda result: True, command=SERVE, sources=["serve.py"],
        build=[sys.executable, "-c", "raise SystemExit('a syntax error')"])
def unbuilt(x: int) -> int: ...
"""


@pytest.mark.slow
def test_commands_that_work_and_that_do_not(project):
    project.write("serve.py", SERVER)
    project.module("stubs.py", STUBS)
    run = project.pytest("--reprove", "-k", "halve or double", cases=300)
    assert list(run.statuses.values()) == ["verified"] * 2, run.out
    project.edit("serve.py", "x // 2", "x // 2 + (x == 12)")
    run = project.pytest(cases=600)
    for name, status, phrase in [
        ("halve", "counterexample", "halve(x=12) returned 7"),
        ("double", "counterexample", "double(x=6)"),
        ("ends", "error", "ends(x=4242) raised nothing, but its command ended: out of cheese"),
        ("chatters", "drift", "chatters(x=7) gave 'debug: seven'"),
        ("missing", "error", "its command cannot run"),
        ("sourceless", "error", "'*.go', which matches no file"),
        ("unbuilt", "error", "a syntax error"),
    ]:
        run.expect(status, phrase, name=f"stubs.{name}")


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclass
class Mark:
    colour: Colour
    at: tuple[int, float, bytes]
    label: str | None


@pytest.mark.parametrize(
    "annotation", [list[Mark], dict[str, set[int]], dict[int, bool], int | str | list[str], None]
)
def test_every_value_survives_plain_json(annotation):
    kind = TypeReader(lambda annotation, reader: reader.builtin(annotation)).read(annotation)
    draw = Draw("json", Constants())
    for _ in range(300):
        draw.begin_case()
        wire = kind.generate(draw)
        text = json.dumps(as_json(kind, wire), allow_nan=False)
        assert from_json(kind, json.loads(text)) == wire
