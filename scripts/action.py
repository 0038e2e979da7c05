"""The steps of action.yml, which sets the variables that are read here: action.py prepare|gate"""

import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

from pytest_leanproof.checker.toolchain import build_folder
from pytest_leanproof.source.text import digest

# These run with the default branch's rights, also to its caches, but are started by strangers.
PRIVILEGED = ("pull_request_target", "workflow_run", "issue_comment")


def hand_on(file, values):
    with open(os.environ[file], "a", encoding="utf-8") as opened:
        opened.writelines(f"{name}<<END\n{value}\nEND\n" for name, value in values.items())


def prepare():
    event = os.environ["GITHUB_EVENT_NAME"]
    if event in PRIVILEGED:
        sys.exit(f"The gate runs the code that it checks. Use pull_request, not {event}.")
    cache = Path(os.environ["RUNNER_TEMP"], "leanproof")
    machine = f"{sys.platform}-{platform.machine()}-{os.environ.get('ImageOS', '')}"  # noqa: SIM112 - GitHub's name
    on_default = os.environ["GITHUB_REF"] == f"refs/heads/{os.environ['DEFAULT_BRANCH']}"
    part = digest(f"{sys.version} {os.environ['PART']}")
    hand_on("GITHUB_ENV", {"LEANPROOF_CACHE_DIR": cache})
    outputs = {
        "trusted": str(event == "push" and on_default).lower(),
        "lean-key": f"leanproof-lean-{machine}-{build_folder().name}",
        "lean-paths": f"{cache / 'lean'}\n{cache / 'builds'}",
        "results-key": f"leanproof-results-{machine}-{part}",
        "results-path": cache / "results",
    }
    hand_on("GITHUB_OUTPUT", outputs)


def gate():
    summary = os.environ["GITHUB_STEP_SUMMARY"]
    options = ["--leanproof-locked", "--leanproof-annotations", f"--leanproof-markdown={summary}"]
    if base := os.environ["BASE"]:
        options.append(f"--leanproof-base={base}")
        options += ["--leanproof-accept=all"] * (os.environ["ACCEPTED"] == "true")
    if shard := os.environ["SHARD"]:
        options.append(f"--leanproof-shard={shard}")
    pytest = [sys.executable, "-P", "-m", "pytest"]
    sys.exit(subprocess.call([*pytest, *options, *shlex.split(os.environ["ARGS"])]))


if __name__ == "__main__":
    {"prepare": prepare, "gate": gate}[sys.argv[1]]()
