"""The commands of docs/ci.md, the action's script and the pre-commit hook do what they say."""

import os
import re
import subprocess
import sys
import sysconfig
import textwrap

import pytest
from projects import CLAMP, MONEY, PIN
from repositories import ROOT, commit, git, on_a_branch

pytestmark = pytest.mark.slow

GUIDE = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")


@pytest.fixture
def checkout(shop):
    shop.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])
    shop.edit("pytest.ini", "testpaths", "leanproof_cases = 200\ntestpaths")
    git(on_a_branch(shop), "update-ref", "refs/remotes/origin/main", "main")
    return shop


def run(project, *command, **variables):
    environment = project.environment | variables
    return subprocess.run(
        command, cwd=project.root, env=environment, capture_output=True, encoding="utf-8"
    )


def test_the_commands(checkout):
    done = run(checkout, "bash", "-ec", "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.S)))
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("1 function: 1 verified") == 3  # one of the two shards is empty
    assert "): no change" in done.stdout


def test_the_offered_patch_satisfies_the_hook(checkout):
    [hook] = re.findall(r"entry: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    [recipe] = re.findall(r"run: \|\n((?: {10}.*\n)+)", GUIDE)
    checkout.edit(MONEY, "max(lo, min(x, hi))", "max(min(x, hi), lo)")
    commit(checkout)
    assert "this differs from its pin" in run(checkout, "bash", "-c", hook).stdout
    assert run(checkout, "bash", "-ec", textwrap.dedent(recipe)).returncode == 0
    git(checkout, "reset", "--hard")
    git(checkout, "apply", "leanproof.patch")
    assert run(checkout, "bash", "-c", hook).returncode == 0


def test_the_action(checkout):
    home, script = checkout.root.parent, ROOT / "scripts" / "action.py"
    files = {f"GITHUB_{name}": str(home / name) for name in ("ENV", "OUTPUT", "STEP_SUMMARY")}

    def prepare(event, ref):
        checkout.write("../OUTPUT", "")
        given = {"GITHUB_EVENT_NAME": event, "GITHUB_REF": ref, "RUNNER_TEMP": str(home)}
        done = run(
            checkout,
            sys.executable,
            script,
            "prepare",
            DEFAULT_BRANCH="main",
            PART=". ",
            **given,
            **files,
        )
        return dict(re.findall(r"(\S+)<<END\n(.*?)\nEND\n", checkout.read("../OUTPUT"), re.S)), done

    outputs, _ = prepare("push", "refs/heads/main")
    assert outputs["trusted"] == "true"
    used = re.findall(r"steps\.cache\.outputs\.([\w-]+)", (ROOT / "action.yml").read_text())
    assert set(used) == outputs.keys()
    assert prepare("pull_request", "refs/pull/1/merge")[0]["trusted"] == "false"
    assert "Use pull_request" in prepare("pull_request_target", "refs/heads/main")[1].stderr

    checkout.write(MONEY, "")
    (checkout.root / PIN).unlink()
    inputs = {"ARGS": "-k 'sum or clamp'", "BASE": "origin/main", "SHARD": "1/1", **files}
    for accepted, code, standing in (("false", 1, "not accepted"), ("true", 0, "accepted")):
        done = run(checkout, sys.executable, script, "gate", ACCEPTED=accepted, **inputs)
        assert done.returncode == code
        assert f"**dropped, {standing}** `{CLAMP}::in_range`" in checkout.read("../STEP_SUMMARY")
