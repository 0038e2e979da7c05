"""Many cores, machines, CI jobs and branches give what one of each gives."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from repositories import TOOLBOX, commit, git, on_a_branch

pytestmark = pytest.mark.slow

SIZES = "src/toolbox/sizes.py"
# execnet's server, on a free port of this machine alone.
SERVER = """
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("main_thread_only")
listening = socketserver.bind_and_listen(("127.0.0.1", 0), socketserver.execmodel)
print(listening.getsockname()[1], flush=True)
socketserver.startserver(listening, loop=True)
"""


@pytest.fixture
def toolbox(project):
    project.copy_from(TOOLBOX)
    return project


@pytest.fixture
def start_machine(new_project):
    """Gives the option for a socket worker with its own home and cache, and its empty folder."""
    with ExitStack() as stack:

        def start():
            machine = new_project("machine")
            (machine.root / "pytest.ini").unlink()
            server = subprocess.Popen(
                [sys.executable, "-c", SERVER],
                cwd=machine.root,
                env=machine.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
            )
            stack.enter_context(server)
            stack.callback(server.kill)
            port = int(server.stdout.readline())
            return f"--tx=socket=127.0.0.1:{port}//chdir={machine.root}", machine

        yield start


def test_two_socket_workers_give_one_summary(toolbox, start_machine):
    toolbox.edit(SIZES, "-(-items // per_page)", "items // per_page")
    (one, machine), (two, _) = start_machine(), start_machine()
    root = str(toolbox.root)
    copied = f"--rsyncdir={root}", root, "-k", "sizes"
    run = toolbox.pytest("--dist=load", one, two, *copied, cases=300)
    assert run.statuses == {
        "toolbox.sizes.backoff": "verified",
        "toolbox.sizes.page_count": "counterexample",
    }, run.out
    assert run.out.count("2 functions: 1 verified, 1 counterexample") == 1

    refused = toolbox.pytest("--dist=load", one, "--reprove")
    assert refused.code == pytest.ExitCode.USAGE_ERROR
    assert "would write to their own copies" in refused.out

    # A worker with an older checkout would find nothing wrong.
    shutil.rmtree(machine.root / toolbox.root.name)
    shutil.copytree(TOOLBOX, machine.root, dirs_exist_ok=True)
    stale = toolbox.pytest("--dist=load", one)
    assert stale.code != 0
    assert "are not those of the machine that started the run" in stale.out


def test_shards_hold_each_function_and_orphan_once(toolbox):
    toolbox.write("src/toolbox/paths.py", "")

    def collected(*arguments):
        run = toolbox.pytest("--collect-only", "-q", "-mleanproof", *arguments)
        assert run.code == 0, run.out
        return re.findall(r"^\S+::\w+$", run.out, re.M)

    everything = collected()
    assert "proofs/toolbox/paths/normalise/pin.toml::normalise" in everything
    shards = [collected(f"--leanproof-shard={number}/3") for number in (1, 2, 3)]
    assert sorted(each for shard in shards for each in shard) == sorted(everything)
    assert max(map(len, shards)) < len(everything)
    assert collected("--leanproof-shard=1/1000") == []
    assert "from 1 to N" in toolbox.pytest("--leanproof-shard=0/3").out


def test_branches_that_repin_different_functions_of_one_module_merge(toolbox):
    on_a_branch(toolbox)
    edits = {
        "work": ("page_count", "-(-items // per_page)", "0 - (-items // per_page)"),
        "main": ("backoff", "base_ms * 2**doublings", "2**doublings * base_ms"),
    }
    for branch, (name, old, new) in edits.items():
        git(toolbox, "switch", "-q", branch)
        toolbox.edit(SIZES, old, new)
        toolbox.pytest("--reprove", f"{SIZES}::{name}", cases=300).expect("verified")
        assert git(toolbox, "diff", "--name-only").split() == [
            f"proofs/toolbox/sizes/{name}/pin.toml",
            SIZES,
        ]
        commit(toolbox)
    git(toolbox, "merge", "--no-edit", "work")
    run = toolbox.pytest("--leanproof-locked", "--leanproof-base=HEAD^2", SIZES, cases=300)
    assert (run.code, list(run.statuses.values())) == (0, ["verified"] * 2), run.out
    assert "): 1 repinned" in run.out
