"""Seeded fuzzing of what Python and Lean say to each other, in both directions."""

import contextlib
import dataclasses
import json
import random
import subprocess
from pathlib import Path

import pytest
from projects import lean_files

from pytest_leanproof.checker import process
from pytest_leanproof.checker.client import Checker, NoAnswer
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.checker.toolchain import Toolchain
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.folder import Folder, Texts

FOLDER = Folder(Path("project"), Path("project/proofs"), "m.f")
TEXTS = Texts(
    *lean_files(
        "m.f",
        spec="""
        inductive Tree where | leaf | node (children : List Tree)
        abbrev Sig := Int → Option String → Tree → Py.Result Int
        def Claim.c (f : Sig) := ∀ x, f x none .leaf = .ok x
        """,
        model="def model : Sig := fun x _ _ => .ok x",
        proofs="theorem c : Claim.c model := fun _ => rfl",
    ).values()
)
GOOD = [7, ["é"], [1, [[0]]]]
ODD = [
    None,
    True,
    -1,
    2**64,
    10**4000,
    1.5,
    "",
    "\0\n",
    [],
    [[]],
    {},
    {"op": "run"},
    [9],
    [1, 1, 1],
]


def mutated(value, rng):
    """One part replaced, dropped or repeated."""
    if isinstance(value, list | dict) and value and rng.random() < 0.85:
        value, roll = value.copy(), rng.random()
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if roll < 0.1:
            del value[key]
        elif roll < 0.2 and isinstance(value, list):
            value.append(value[key])
        else:
            value[key] = mutated(value[key], rng)
        return value
    return rng.choice(ODD)


def test_the_checker_answers_every_request_once_and_is_none_the_worse(toolchain):
    rng, sent = random.Random(0), []
    checker = Checker(toolchain, Limits(60, 4096))
    with contextlib.closing(checker):
        lean = checker.start()
        send = lean.send
        lean.send = lambda request: sent.append(request) or send(request)
        checker.load(FOLDER, TEXTS, ["c"])
    load = json.loads(json.dumps(sent[-1]))
    requests = [
        {"op": "run", "cases": [GOOD]},
        {"op": "evaluate", "claim": "c", "cases": [[[3], [[[3, None, [0]], [1, 3]]]]]},
        {"op": "confirm", "claim": None, "cases": [[GOOD, [1, 7]]]},
        {"op": "imports", "text": "import A.B"},
    ]
    lines = [json.dumps(mutated(rng.choice(requests), rng)).encode() for _ in range(1500)]
    lines += [json.dumps(rng.choice(requests)).encode()[: rng.randrange(20)] for _ in range(30)]
    lines += [rng.randbytes(rng.randrange(80)).replace(b"\n", b"") for _ in range(200)]
    lines += [b"[" * 3000, b'{"op":"run","cases":[[%s,null,[0]]]}' % (b"9" * 20_000)]
    lines += [json.dumps(mutated(load, rng)).encode() for _ in range(12)]
    ask = subprocess.PIPE
    with subprocess.Popen(toolchain.command(), stdin=ask, stdout=ask) as lean:

        def reply_to(line):
            lean.stdin.write(line + b"\n")
            lean.stdin.flush()
            replies = []
            for each in lean.stdout:
                replies.append((each[:1], json.loads(each[1:])))
                if each[:1] in b".!":
                    return replies
                assert each[:1] in b"=@", line
            raise AssertionError(f"the checker died of {line[:200]!r}")

        reply_to(json.dumps(load).encode())
        ends = [reply_to(line)[-1][0] for line in lines]
        reply_to(json.dumps(load).encode())
        assert reply_to(json.dumps(requests[0]).encode()) == [(b"=", [1, 7]), (b".", None)]
    assert ends.count(b"!") > 1000
    assert ends.count(b".") > 100


def test_what_cannot_cross_is_refused_at_once(checker):
    checker.load(FOLDER, TEXTS, ["c"])
    for case in ([10**5000, None, [0]], [0, ["\ud800"], [0]]):
        with pytest.raises(LeanProofError, match="Lean cannot be given"):
            checker.run([case])
    refused, skipped = checker.run([[0, None, [5]], GOOD])
    assert (refused.kind, skipped.kind) == ("crashed", "skipped")
    assert "no constructor 5" in refused.reason
    assert checker.run([GOOD]) == [[1, 7]]


@dataclasses.dataclass(frozen=True)
class Parrot(Toolchain):
    """Answers the first request with the bytes of a file. With `then`, it stays."""

    then: str = ""

    def command(self):
        return ["sh", "-c", f'read -r _; cat "$0"; {self.then}', self.checker]


@contextlib.contextmanager
def hearing(tmp_path, reply, then=""):
    (tmp_path / "reply").write_bytes(reply)
    checker = Checker(Parrot("", "", str(tmp_path / "reply"), "", then), Limits(60, 4096))
    with contextlib.closing(checker):
        yield checker


ANSWERS = [[1, 10], [0, "ValueError"], [1, [[1, 2], "x"]]]
LINES = [b"=%s\n" % json.dumps(each).encode() for each in ANSWERS] + [b".null\n"]


@pytest.mark.parametrize(
    "lines",
    [
        LINES[1:],
        LINES[-1:],
        LINES[:1] + LINES,
        [*LINES, b"=[1,0]\n"],
        [b"=null\n", *LINES[1:]],
        [b"=[1,10],[1,11]\n", *LINES[2:]],
        [b"={}\n", *LINES[1:]],
        [b"=\xff\n", *LINES[1:]],
        [b"warning\n", *LINES],
        [b"=[1," + b"9" * 5000 + b"]\n", *LINES[1:]],
        [b"=" + b"[" * 1_000_000 + b"\n", *LINES[1:]],
    ],
    ids=lambda lines: repr(b"".join(lines)[:24]),
)
def test_a_garbled_reply_is_an_error(tmp_path, lines):
    with hearing(tmp_path, b"".join(lines)) as checker:
        with pytest.raises(LeanProofError, match="reply makes no sense"):
            checker.run([[0]] * 3)
        assert not checker.is_running


def test_a_reply_that_is_cut_short_gives_no_answer_to_the_wrong_case(tmp_path):
    whole = b"".join(LINES)
    for length in range(len(whole)):
        with hearing(tmp_path, whole[:length]) as checker:
            answers, count = checker.run([[0]] * 3), whole[:length].count(b"\n")
        assert answers[:count] == ANSWERS[:count]
        assert [each.kind for each in answers[count:]] == ["crashed", "skipped", "skipped"][
            : 3 - count
        ]


def test_silence_is_not_waited_out(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "_MOST_IDLE_POLLS", 4)
    with hearing(tmp_path, b"", then="read -r _") as checker:
        assert checker.run([[0]]) == [NoAnswer("crashed", "it did nothing for 0.2 s")]


def test_a_garbled_description_never_gains_a_proof(checker, tmp_path, monkeypatch):
    unproved = dataclasses.replace(TEXTS, proofs=TEXTS.proofs.replace("rfl", "sorry"))
    assert checker.load(FOLDER, unproved, ["c"]).statements["c"].proof == "unfinished"
    description, rng, refused = checker._held[2], random.Random(0), 0
    monkeypatch.setattr(Checker, "_add_imports", lambda *_: None)
    for reply in [None, *(mutated(description, rng) for _ in range(100))]:
        with hearing(tmp_path, b".%s\n" % json.dumps(reply).encode()) as parroted:
            try:
                statements = parroted.load(FOLDER, unproved, ["c"]).statements
            except LeanProofError:
                refused += 1
            else:
                assert all(each.proof != "proved" for each in statements.values())
    assert refused > 20
    unfinished = pytest.raises(LeanProofError, match="could not finish checking")
    with hearing(tmp_path, b"@[0,1]\n") as parroted, unfinished:  # even when told to skip it
        parroted.load(FOLDER, unproved, ["c"])
