"""Functions that hang, crash, act or waver are findings. The run goes on, and nothing is harmed."""

import pytest

INT = "Int → Py.Result Int"
SOURCE = """
import ctypes, functools, itertools, os, random, re, shutil, socket, sqlite3, subprocess, sys
import tempfile, time
from pathlib import Path

HERE = Path(__file__).parent
CALLS = itertools.count()
SEEN = set()
"""
# The body of `(x: int) -> int`, the problem that it must have, and what that must say.
# The model of each is the identity.
CASES = {
    "loops": ("while x == 3: pass\nreturn x", "drift", "loops(x=3) did not finish"),
    "loops_at_a_constant": ("while x == 4096: pass\nreturn x", "drift", "(x=4096)"),
    "loops_in_c": ("return sum(itertools.repeat(0)) if x == 3 else x", "drift", "hangs"),
    "swallows": (
        "while x == 3:\n    try: time.monotonic()\n    except BaseException: pass\nreturn x",
        *("drift", "hangs"),
    ),
    "recurses": ("return recurses(x) if x == 2 else x", "drift", "RecursionError"),
    "exits": ("if x > 4: sys.exit(0)\nreturn x", "error", "exits(x=5) raised SystemExit(0)"),
    "exits_hard": ("if x == 4: os._exit(0)\nreturn x", "error", "(x=4) ended Python"),
    "crashes": ("return ctypes.string_at(0) if x == 7 else x", "error", "(x=7) ended Python"),
    "closes_files": ("if x == 4: os.closerange(3, 99)\nreturn x", "error", "ended Python"),
    "asks": ("return int(input()) if x == 3 else x", "drift", "asks(x=3) raised EOFError"),
    "hoards": ("return len(bytes(1 << 40)) if x == 3 else x", "drift", "(x=3) raised MemoryError"),
    "is_huge": ("return 1 << 99_999 if x == 3 else x", "drift", "too large to compare"),
    "gives_nan": ("return float('nan') if x == 3 else x", "drift", "nan, which is not an int"),
    "writes": ("(HERE / f'{x}.txt').write_text('')\nreturn x", "error", "tried to write"),
    "writes_quietly": (
        "try: open(HERE / 'kept.txt', 'w')\nexcept BaseException: pass\nreturn x",
        *("error", "tried to write"),
    ),
    "deletes": ("(HERE / 'kept.txt').unlink()\nreturn x", "error", "kept.txt"),
    "deletes_a_tree": ("shutil.rmtree(HERE / 'proofs')\nreturn x", "error", "tried to write"),
    "makes_a_database": ("sqlite3.connect('new.db')\nreturn x", "error", "new.db"),
    "starts_a_process": ("subprocess.run([sys.executable, '-V'])\nreturn x", "error", "process"),
    "opens_a_socket": ("socket.socket().close()\nreturn x", "error", "effects=['network']"),
    "rolls_dice": ("return x + (random.random() < 0.5)", "error", "two answers"),
    "counts": ("return x + next(CALLS)", "error", "not deterministic"),
    "remembers": ("first = x not in SEEN\nSEEN.add(x)\nreturn x + first", "error", "two answers"),
    "hashes": ("return x + hash(str(x)) % 1000", "error", "not deterministic"),
    "uses_a_pattern": ("return x + len(re.sub(r'[-0-9]+', '', str(x)))", None, ""),
    "prints": ("print(x); print(x, file=sys.stderr); os.write(1, b'x')\nreturn x", None, ""),
    "reads_stdin": ("return x + len(sys.stdin.read())", None, ""),
    "uses_scratch": (
        "with tempfile.TemporaryDirectory() as d: Path(d, 'a').write_text('')\nreturn x",
        *(None, ""),
    ),
    "counts_up": ("for _ in range(x): pass\nreturn x", None, ""),
    "sums_in_c": ("return x + 0 * sum(range(x))", None, ""),
    "raises_to_powers": ("return x + 0 * 7 ** abs(x)", None, ""),
    "fills_memory": ("return x + 0 * len([0] * x)", None, ""),
    "recurses_deeply": ("return x if x <= 0 else 1 + recurses_deeply(x - 1)", None, ""),
    "does_much": ("for _ in range(30_000): pass\nreturn x", None, ""),
}


@pytest.fixture(scope="module")
def hostile(new_project):
    project = new_project()
    source = SOURCE
    for name, (body, *_) in CASES.items():
        indented = body.replace("\n", "\n    ")
        source += f"@proves('holds', 'nothing')\ndef {name}(x: int) -> int:\n    {indented}\n"
        project.modelled(f"m.{name}", INT, ".ok")
    project.module("m.py", source)
    project.write("kept.txt", "precious")
    before = project.snapshot()
    run = project.pytest(cases=300)
    assert project.snapshot() == before
    return run


@pytest.mark.parametrize("name", CASES)
def test_the_finding(hostile, name):
    _, status, phrase = CASES[name]
    said = hostile.says(f"m.{name}")
    problems = set(hostile.functions[f"m.{name}"]["problems"]) - {"unapproved", "unpinned"}
    assert problems == {status} - {None}, said
    assert phrase in said


def test_costly_inputs_are_counted_and_not_compared(hostile):
    function = hostile.functions["m.counts_up"]
    assert function["too_costly"] > 0
    assert function["cases"] == 300


@pytest.mark.slow
def test_a_claim_can_opt_in_to_an_effect(project):
    project.module(
        "m.py",
        """
        @proves("holds", "nothing", effects=["write"])
        def f(flag: bool) -> bool:
            with open("log.txt", "w") as log:
                return log.closed
        """,
    )
    project.modelled("m.f", "Bool → Py.Result Bool", "fun _ => .ok false")
    project.pin()
    assert (project.root / "log.txt").exists()
    project.pytest()
    assert not project.pytest().only["cached"]


@pytest.mark.slow
def test_too_few_comparable_cases_is_unexercised(project):
    project.module(
        "m.py",
        """
        from typing import Annotated
        from annotated_types import Predicate

        @proves("holds", "nothing")
        def f(x: Annotated[int, Predicate(lambda n: n % 997 == 0)]) -> int:
            return x
        """,
    )
    project.modelled("m.f", INT, ".ok")
    project.approve_and_reprove(cases=2000).expect("unexercised", "cases could be compared")


DEEP = "def deep : Nat → Int | 0 => 0 | n + 1 => deep n * 2"
MODELS = {
    "panics": ("fun x => .ok (x + [0][x.toNat]!)", "rejected", "the model panics on panics(x=1)"),
    "spins": (
        "fun x => .ok <| Id.run do\n  let mut n := x\n  while x = 2 do n := n + 1\n  return n",
        *("drift", "The model gives no answer"),
    ),
    "overflows": (
        "fun x => .ok (if x = 2 then deep (x.toNat ^ 40) else x)",
        *("drift", "The model gives no answer"),
    ),
    "is_slow_on_large_inputs": (
        "fun x => .ok (x + (List.range x.toNat).length - x.toNat)",
        None,
        "",
    ),
}


@pytest.mark.slow
def test_models_that_misbehave(project):
    functions = (f"@proves('holds')\ndef {name}(x: int) -> int:\n    return x\n" for name in MODELS)
    project.module("m.py", "".join(functions))
    for name, (model, *_) in MODELS.items():
        project.modelled(f"m.{name}", INT, model, helpers=DEEP)
    run = project.pytest(cases=300)
    for name, (_, status, phrase) in MODELS.items():
        problems = set(run.functions[f"m.{name}"]["problems"]) - {"unapproved", "unpinned"}
        assert problems == {status} - {None}, run.says(f"m.{name}")
        assert phrase in run.says(f"m.{name}")


UNCOMPARED = """
import dataclasses, itertools, typing
from collections.abc import Iterator

@proves("holds")
def endless(x: int) -> Iterator[int]:
    return itertools.count() if x == 3 else iter([])

@proves("holds", lambda result: True, assuming=lambda x: x >= 0)
def mistyped(x: int) -> int:
    if x < 0:
        return None
    return x

@dataclasses.dataclass
class Size:
    n: int
    def __post_init__(self):
        if self.n == 2:
            raise ValueError

@proves("holds")
def refused(size: Size) -> int:
    return size.n

@proves("holds")
class Box:
    def put(self, size: Size) -> int:
        return size.n

Token = typing.NewType("Token", str)

@proves("holds", opaque=[Token], examples=[([("ring",), ("use", 7)],)])
class Vault:
    def use(self, token: Token) -> None:
        pass
    def ring(self) -> None:
        print("on the way to a token that was never issued")
"""


@pytest.mark.slow
def test_only_a_constructors_refusal_counts_as_reached_without_being_compared(project):
    project.module("m.py", UNCOMPARED)
    project.modelled("m.endless", "Int → Py.Result (List Int)", "fun _ => .ok []")
    project.pytest("-kVault", cases=1).expect("unexercised", "on the way to a token")
    run = project.pytest("-knot Vault", cases=100)
    assert "endless(x=3)" in run.says("m.endless")
    assert "drift" in run.functions["m.endless"]["problems"]
    run.expect("unexercised", "`return None` never ran", name="m.mistyped")
    run.expect("unpinned", name="m.refused").expect("unpinned", name="m.Box")


LARGE = """
import math

@proves("holds")
def spins(n: int) -> int:
    count = 1
    while n >= 10:
        n //= (10, 1)[n > 10**12]
        count += 1
    return 0

@proves("holds", examples=[2**61 - 1])
def divides(n: int) -> int:
    d = 2
    while d * d <= n and n % d:
        d += 1
    return 0

@proves("holds", examples=[2**61 - 1])
def ranges(n: int) -> int:
    any(n % d == 0 for d in range(2, math.isqrt(abs(n))))
    return 0
"""


@pytest.mark.slow
def test_a_loop_on_a_large_input_is_drift_only_if_it_gets_nowhere(project):
    project.module("m.py", LARGE)
    for name in ("spins", "divides", "ranges"):
        project.modelled(f"m.{name}", INT, "fun _ => .ok 0")
    run = project.pytest(cases=300)
    drifts = {name for name, each in run.functions.items() if "drift" in each["problems"]}
    assert drifts == {"m.spins"}
    assert "spins(n=1000000000001)" in run.says("m.spins")
