"""An agent that cannot work, or may not go on: one clear line, and nothing lost."""

import os
import signal
import subprocess
import sys

import pytest
from clamp_edit import (
    BAD,
    GOOD,
    NEW_BODY,
    NEW_MODEL,
    PROOF,
    agent_environment,
    change_clamp,
    model_file,
    proofs_file,
    reprove,
)
from projects import MODEL, MONEY
from stand_in import DONE, SILENCE, StandIn, edit, read, write

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.agent.budget import RunBudget
from pytest_leanproof.reprove.agent.policy import load_policy

pytestmark = pytest.mark.slow

# Without pytest or Lean, which the other tests here cover.
ONE_TURN = """
import pathlib, sys
from pytest_leanproof.reprove.agent.builtin import Claude
from pytest_leanproof.reprove.agent.interface import AgentUnavailable, Session

session = Session(
    pathlib.Path.cwd(), "Working directory: .", [], [], lambda *_: None, lambda: False,
    lambda *_: None, None, 1, 1, float(sys.argv[1]),
)
try:
    with Claude().start(session) as conversation:
        conversation.send("hello")
except AgentUnavailable as failure:
    print(failure)
"""


@pytest.mark.parametrize(
    ("step", "line"),
    [
        (429, "the API's rate limit is reached (429). Run again later"),
        (SILENCE, "the endpoint gave no answer in 1 s."),
        ("dead", "the API cannot be reached"),
        ("no key", "not signed in. Set ANTHROPIC_API_KEY or sign in to Claude Code"),
        ("no SDK", "Run: pip install 'pytest-leanproof[agent]'"),
    ],
    ids=["429", "silent", "dead", "no key", "no SDK"],
)
def test_each_failure_is_one_line(project, step, line):
    hidden = "import sys; sys.modules['claude_agent_sdk'] = None\n" * (step == "no SDK")
    with StandIn(step) as server:
        environment = {**project.environment, **agent_environment(project, server)}
        environment["CLAUDE_CODE_MAX_RETRIES"] = "0"
        if step == "no key":
            del environment["ANTHROPIC_API_KEY"]
        if step == "dead":
            server.shutdown()
            server.socket.close()
        command = [sys.executable, "-c", hidden + ONE_TURN, "1" if step is SILENCE else "60"]
        run = subprocess.run(
            command, cwd=project.root, env=environment, capture_output=True, text=True, check=True
        )
    [said] = (run.stdout + run.stderr).splitlines()
    assert line in said


def test_a_refused_key_is_reported_once_a_run(shop):
    change_clamp(shop)
    other = (
        f'\n@proves("low", "at most hi")\ndef cap(x: int, lo: int, hi: int) -> int:\n    {NEW_BODY}'
    )
    shop.write(MONEY, shop.read(MONEY) + other)
    shop.write("policy.toml", "run.parallel = 1\n")
    model = shop.read(MODEL)
    with StandIn(401) as server:
        run = reprove(shop, server, "--leanproof-policy=policy.toml")
    assert run.out.count("The agent is unavailable: the API refused the credentials (401)") == 1
    assert {f["agent"]["outcome"] for f in run.functions.values()} == {"no answer", "not asked"}
    assert run.code == 1
    assert shop.read(MODEL) == model


def test_a_spent_budget_and_an_interrupt_leave_the_files_and_keep_the_attempt(shop):
    change_clamp(shop)
    before = shop.snapshot()
    first = [
        write("Model.lean", model_file()),
        write("Proofs.lean", proofs_file(PROOF.format(BAD))),
    ]
    with StandIn(read("Model.lean", "Proofs.lean"), first, DONE, output_tokens=10_000) as server:
        cheap = "--leanproof-model=claude-sonnet-4-5", "--leanproof-dollars=0.4"
        run = reprove(shop, server, *cheap).expect("drift")
    assert run.only["agent"]["outcome"] == "budget spent (run.dollars = 0.4)"
    assert len(server.requests) == 3
    assert shop.snapshot() == before

    with StandIn(read("Proofs.lean"), edit("Proofs.lean", BAD, GOOD), SILENCE) as server:
        arguments = "--reprove", "--leanproof-cases=300"
        with shop.start("pytest", *arguments, env=agent_environment(shop, server)) as process:
            assert server.asked.wait(300)
            os.kill(process.pid, signal.SIGINT)
            out, _ = process.communicate(timeout=300)
    assert NEW_MODEL in server.told()[0]
    assert process.returncode == pytest.ExitCode.INTERRUPTED
    assert "  interrupted\nTranscript" in out
    assert shop.snapshot() == before

    with StandIn(DONE) as server:
        reprove(shop, server).expect("verified")
    assert not server.requests


def test_a_turn_that_never_ends_is_cut_short_and_judged(shop):
    change_clamp(shop)
    shop.write("policy.toml", "function.requests = 2\nfunction.idle_tries = 2\n")
    with StandIn(read("Model.lean")) as server:
        run = reprove(shop, server, "--leanproof-policy=policy.toml").expect("drift")
    assert run.only["agent"]["outcome"] == "gave up (2 tries in a row changed nothing)"
    assert len(server.requests) == 4


def test_the_agent_is_chosen_by_name_and_none_imports_no_sdk(shop):
    for arguments, env in ((["--leanproof-agent=bob"], {}), ([], {"LEANPROOF_AGENT": "bob"})):
        run = shop.pytest("--reprove", *arguments, env=env)
        assert run.code == pytest.ExitCode.USAGE_ERROR
        assert "there is no agent named 'bob'" in run.out

    change_clamp(shop)
    with StandIn(DONE) as server:
        watched = {**agent_environment(shop, server), "PYTHONPROFILEIMPORTTIME": "1"}
        plain = shop.pytest("-s", "-mleanproof", env=watched, cases=100).expect("drift")
        offline = reprove(shop, server, "-s", "--leanproof-agent=none", env=watched).expect("drift")
    assert "pytest_leanproof.gate.examine" in plain.out
    assert "reprove.agent" not in plain.out
    assert "claude_agent_sdk" not in offline.out
    assert not server.requests


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("jobs.prove.tools = ['Bash']", "jobs.prove.tools is .*, and must be a list with some of"),
        ("jobs.polish.writable = ['Spec.lean']", "must be a list with some of"),
        ("jobs.prove.after = []", "a job's checks cannot be changed"),
        ("function.dollars = 0", "must be a number above 0"),
        ("function.tries = true", "must be a whole number above 0"),
        ("function.tires = 3", "there is no key function.tires"),
        ("run = 3", "must be a table"),
        ("[run", "policy.toml: Expected"),
    ],
)
def test_a_policy_that_widens_or_is_mistaken_is_refused(tmp_path, text, reason):
    (tmp_path / "policy.toml").write_text(text)
    with pytest.raises(LeanProofError, match=reason):
        load_policy(tmp_path / "policy.toml")


def test_the_projects_policy_is_printed(project):
    project.write("pytest.ini", "[pytest]\nleanproof_policy = mine.toml\n")
    project.write("mine.toml", "jobs.prove.writable = ['Proofs.lean']\nfunction.dollars = 0.5\n")
    project.write("printed.toml", project.leanproof("policy").out)
    printed = load_policy(project.root / "printed.toml")
    assert (printed.jobs["prove"].writable, printed.function.dollars) == (["Proofs.lean"], 0.5)


def test_the_runs_limits_hold_across_functions(tmp_path):
    budget = RunBudget(load_policy(dollars=7))
    with budget.account() as first:
        first.dollars = first.granted
        assert first.why_no_try() == "budget spent (function.dollars = 5)"
    with budget.account() as second:
        assert (second.granted, second.why_no_try()) == (2, None)

    for limit in ("run.tries = 1", "function.minutes = 1e-12", "run.minutes = 1e-12"):
        (tmp_path / "policy.toml").write_text(limit)
        with RunBudget(load_policy(tmp_path / "policy.toml")).account() as account:
            assert (account.why_no_try() or account.why_no_try()) == f"budget spent ({limit})"
