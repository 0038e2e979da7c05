"""A project on disk, and the results of running pytest and `leanproof` in it."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from textwrap import dedent

from pytest_leanproof.checker.names import dotted

IMPORT = "from pytest_leanproof import proves\n"
CLAMP = "shop.money.clamp"
MONEY = "src/shop/money.py"
SPEC, MODEL, PROOFS, PIN = (
    f"proofs/shop/money/clamp/{name}"
    for name in ("Spec.lean", "Model.lean", "Proofs.lean", "pin.toml")
)


@dataclass
class Run:
    code: int
    out: str
    functions: dict = field(default_factory=dict)

    @property
    def only(self):
        assert len(self.functions) == 1, self.out
        return next(iter(self.functions.values()))

    @property
    def statuses(self):
        return {name: function["status"] for name, function in self.functions.items()}

    def says(self, name=None):
        """All the messages and remedies about one function."""
        function = self.functions[name] if name else self.only
        return "\n".join(f"{each['message']}\n{each['remedy']}" for each in function["details"])

    def expect(self, status, *phrases, name=None):
        function = self.functions.get(name) if name else self.only
        assert function, self.out
        assert function["status"] == status, self.says(name) or self.out
        for phrase in phrases:
            assert phrase in self.says(name), self.says(name)
        return self


def lean_files(name, *, spec, model, proofs):
    """The three files of a function, from the declarations in each."""
    space = dotted(name.split("."))
    imports = {"Spec": "LeanProof", "Model": f"{space}.Spec", "Proofs": f"{space}.Model"}
    return {
        file: f"import {imports[file]}\n\nnamespace {space}\n\n{dedent(body)}\n\nend {space}\n"
        for file, body in (("Spec", spec), ("Model", model), ("Proofs", proofs))
    }


class Project:
    def __init__(self, root, environment):
        self.root, self.environment = root, environment
        self.write("pytest.ini", "[pytest]\n")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(dedent(text), encoding="utf-8")

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text, f"{old!r} is not in {path}"
        (self.root / path).write_text(text.replace(old, new), encoding="utf-8")

    def copy_from(self, folder):
        (self.root / "pytest.ini").unlink()
        ignored = shutil.ignore_patterns("__pycache__", ".pytest_cache", ".venv")
        shutil.copytree(folder, self.root, dirs_exist_ok=True, ignore=ignored)

    def snapshot(self):
        """Every file that a user would commit."""
        files = (path for path in self.root.rglob("*") if path.is_file())
        untracked = {"__pycache__", ".pytest_cache"}
        return {path: path.read_bytes() for path in files if untracked.isdisjoint(path.parts)}

    def module(self, path, source):
        self.write(path, IMPORT + dedent(source))

    def lean(self, name, *, spec, model, proofs):
        for file, text in lean_files(name, spec=spec, model=model, proofs=proofs).items():
            self.write(f"proofs/{name.replace('.', '/')}/{file}.lean", text)

    def modelled(self, name, sig, model, *, types="", helpers=""):
        """Lean files whose one claim, `holds`, says nothing: for tests of the other links."""
        self.lean(
            name,
            spec=f"{dedent(types)}\nabbrev Sig := {sig}\ndef Claim.holds (f : Sig) : Prop := True",
            model=f"{dedent(helpers)}\ndef model : Sig := {model}",
            proofs="theorem holds : Claim.holds model := trivial",
        )

    def add_shop(self):
        self.write("pytest.ini", "[pytest]\ntestpaths = tests\npythonpath = src\n")
        self.write("src/shop/__init__.py", "")
        self.module(
            MONEY,
            """
            @proves("in_range", "the result is within the bounds")
            def clamp(x: int, lo: int, hi: int) -> int:
                return max(lo, min(x, hi))
            """,
        )
        self.write("tests/test_shop.py", "def test_sum():\n    assert 1 + 1 == 2\n")
        self.lean(
            CLAMP,
            spec="""
            abbrev Sig := Int → Int → Int → Py.Result Int

            def Claim.in_range (f : Sig) : Prop :=
              ∀ x lo hi, lo ≤ hi → ∃ r, f x lo hi = .ok r ∧ lo ≤ r ∧ r ≤ hi
            """,
            model="def model : Sig := fun x lo hi => .ok (max lo (min x hi))",
            proofs="""
            theorem in_range : Claim.in_range model := by
              intro x lo hi h
              exact ⟨_, rfl, by omega, by omega⟩
            """,
        )

    def start(self, module, *arguments, cwd=".", env=None):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            cwd=self.root / cwd,
            env={**self.environment, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self, module, *arguments, answers="", **where):
        with self.start(module, *arguments, **where) as process:
            try:
                out, _ = process.communicate(answers, timeout=600)
            finally:
                process.kill()
        return Run(process.returncode, out)

    def pytest(self, *arguments, cases=1000, **where):
        """`cases=None` leaves the default."""
        report = self.root.parent / "report.json"
        report.unlink(missing_ok=True)
        count = [f"--leanproof-cases={cases}"] if cases else []
        run = self.run("pytest", f"--leanproof-json={report}", *count, *arguments, **where)
        if report.exists():
            run.functions = {f["name"]: f for f in json.loads(report.read_text())["functions"]}
        return run

    def leanproof(self, *arguments, **options):
        return self.run("pytest_leanproof.cli", *arguments, **options)

    def approve_and_reprove(self, cases=1000, **options):
        count = f" --leanproof-cases={cases}" if cases else ""
        flags = self.environment.get("PYTEST_ADDOPTS", "") + count
        self.leanproof("approve", "--yes", env={"PYTEST_ADDOPTS": flags})
        return self.pytest("--reprove", cases=cases, **options)

    def pin(self, **options):
        run = self.approve_and_reprove(**options)
        assert set(run.statuses.values()) == {"verified"}, run.out
        return run
