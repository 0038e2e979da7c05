"""The commands that get killed, each on a project with one passing and one failing function."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))

from projects import Project
from small_build import with_small_build

from pytest_leanproof.checker.toolchain import require_toolchain
from pytest_leanproof.store.files import cache_root
from pytest_leanproof.store.pin import parse_pin

SOURCE = """
@proves("at_least", lambda x, result: result >= x)
def good(x: int) -> int:
    return x + 1

@proves("at_most", lambda x, result: result <= x)
def bad(x: int) -> int:
    return x - 1
"""
PYTEST, LEANPROOF = "pytest", "pytest_leanproof.cli"
IGNORED = {".lake", ".saving", "__pycache__"}
MIXED = {"m.bad": "counterexample", "m.good": "verified"}


class Scene:
    """A command, the files that it starts from, and what it makes of them when left alone."""

    def __init__(self, project, command, statuses):
        self.project, self.command = project, command
        self.home = project.root.parent
        self.pristine = self.home / "pristine"
        shutil.copytree(project.root, self.pristine)
        self.before = self.files()
        started = time.monotonic()
        self.expected = self.run()
        self.seconds, self.after = time.monotonic() - started, self.files()
        if self.expected[1] != statuses:
            raise SystemExit(f"{command} is wrong even when left alone:\n{self.said}")

    def reset(self):
        shutil.rmtree(self.project.root)
        shutil.copytree(self.pristine, self.project.root)
        for part in ("cache/results", "cache/stamps", "tmp"):
            shutil.rmtree(self.home / part, ignore_errors=True)
        (self.home / "tmp").mkdir()

    def files(self):
        """Those that git would see."""
        root, found = self.project.root, self.project.snapshot().items()
        return {str(p.relative_to(root)): data for p, data in found if IGNORED.isdisjoint(p.parts)}

    def start(self):
        (self.home / "report.json").unlink(missing_ok=True)
        return self.project.start(*self.command)

    def finish(self, process):
        """The exit status and the verdicts."""
        self.said = process.communicate(timeout=900)[0]
        report = self.home / "report.json"
        functions = json.loads(report.read_bytes())["functions"] if report.exists() else []
        return process.returncode, {each["name"]: each["status"] for each in functions}

    def run(self):
        return self.finish(self.start())

    def damage(self):
        """What is wrong with the files, if the command may have got any part of the way."""
        now = self.files()
        yield from (f"lost {name}" for name in self.before.keys() - now.keys())
        for name, data in now.items():
            if name.endswith("pin.toml"):  # it is saved at each step
                parse_pin(data.decode(), name)
            elif data not in (self.before.get(name), self.after.get(name)):
                yield f"left {name} neither old nor new"
        yield from (f"left the temporary {each.name}" for each in (self.home / "tmp").iterdir())

    def faults_of_next_run(self):
        if (outcome := self.run()) != self.expected:
            yield f"the next run gave {outcome}"
        if self.files() != self.after or (self.project.root / "proofs/.saving").exists():
            yield "the next run left other files than a run that was left alone"


class SetupScene(Scene):
    """After it, the gate must work."""

    def reset(self):
        shutil.rmtree(self.project.environment["LEANPROOF_CACHE_DIR"], ignore_errors=True)

    def faults_of_next_run(self):
        yield from super().faults_of_next_run()
        if (statuses := self.project.pytest(cases=None).statuses) != MIXED:
            yield f"the gate then gave {statuses}"


class Stage:
    def __init__(self, folder, cores):
        self.cores = cores
        self.folder, self.toolchain, self.count = folder, require_toolchain(), 0
        self.pinned = self._project()
        self.pinned.module("m.py", SOURCE)
        if self.pinned.run(PYTEST, "--reprove").code:
            raise SystemExit("cannot pin the project")

    def _project(self):
        self.count += 1
        home = self.folder / str(self.count)
        for part in ("cache", "tmp"):
            (home / part).mkdir(parents=True)
        (home / "cache" / "builds").symlink_to(cache_root() / "builds")
        flags = "-p leanproof -p no:cacheprovider -p no:unraisableexception --leanproof-cases=50"
        environment = {
            "PATH": os.defpath,
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "LANG": "C.UTF-8",
            "LEANPROOF_CACHE_DIR": str(home / "cache"),
            "LEANPROOF_AGENT": "none",
            "PYTHON_CPU_COUNT": str(self.cores),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": f"{flags} --leanproof-json=../report.json",
        }
        return Project(home / "project", environment)

    def _broken(self):
        project = self._project()
        project.copy_from(self.pinned.root)
        project.edit("m.py", "x - 1", "x + 1")
        return project

    def gate(self):
        yield Scene(self._broken(), (PYTEST,), MIXED)
        beside = self._broken()
        beside.write("test_it.py", "import time\ndef test(): time.sleep(0.5)\n")
        yield Scene(beside, (PYTEST,), MIXED)

    def reprove(self):
        edited = self._broken()
        edited.edit("m.py", "return x + 1\n\n", "return x + 2 if x > 0 else x\n\n")
        yield Scene(edited, (PYTEST, "--reprove"), MIXED)
        first = self._broken()
        shutil.rmtree(first.root / "proofs")
        yield Scene(first, (PYTEST, "--reprove"), MIXED)

    def approve(self):
        project = self._broken()
        project.edit("m.py", "result >= x", "result > x")
        yield Scene(project, (LEANPROOF, "approve", "--yes"), {})

    def setup(self):
        project = self._broken()
        project.environment |= with_small_build(project, self.toolchain, project.root.parent)
        yield SetupScene(project, (LEANPROOF, "setup"), {})
