"""The product and the baseline, each at work on the same copy of a project."""

import functools
import json
import pickle
import shutil
import sys
import tempfile
from pathlib import Path

import tomli_w
from driver import axioms, driver, module_of
from processes import LEANPROOF, PYTEST, timed

from pytest_leanproof.checker.install import lake_environment
from pytest_leanproof.checker.names import dotted
from pytest_leanproof.checker.toolchain import require_toolchain
from pytest_leanproof.store.files import cache_root
from pytest_leanproof.store.package import lean_package

HERE = Path(__file__).parent
IGNORED = shutil.ignore_patterns("__pycache__", ".*")


class Product:
    def __init__(self, project, scratch, cases):
        self.scratch, self.cases = Path(tempfile.mkdtemp(dir=scratch)), cases
        self.root = shutil.copytree(project, self.scratch / "project", ignore=IGNORED)
        self.forget()

    def forget(self):
        """Starts on a cache that holds Lean and no result."""
        cache = Path(tempfile.mkdtemp(dir=self.scratch))
        (cache / "builds").symlink_to(cache_root() / "builds")
        self.environment = {
            "LEANPROOF_CACHE_DIR": str(cache),
            "LEANPROOF_AGENT": "none",
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def run(self, *command, **options):
        return timed(command, self.root, self.environment, **options)

    def gate(self, *arguments, cases=None, **options):
        """Leaves the verdicts in `report`."""
        report = self.scratch / "report.json"
        flags = "-m", "leanproof", f"--leanproof-cases={cases or self.cases}"
        spent = self.run(*PYTEST, *flags, f"--leanproof-json={report}", *arguments, **options)
        self.report = json.loads(report.read_text())["functions"]
        return spent

    def command(self, *arguments):
        return self.run(*LEANPROOF, *arguments)

    def inside(self, job, *arguments):
        return self.run(sys.executable, HERE / "inside.py", job, str(self.cases), *arguments)

    @functools.cached_property
    def functions(self):
        self.inside("survey", self.scratch / "functions")
        return pickle.loads((self.scratch / "functions").read_bytes())


class Baseline:
    """A Lake package of the project's Lean files. LeanProof itself is built beforehand."""

    def __init__(self, product):
        self.product, self.functions = product, product.functions
        self.root = product.scratch / "baseline"
        self.prefix = Path(require_toolchain().prefix)
        proofs = self.functions[0].project.proofs
        shutil.copytree(HERE / "baseline", self.root, ignore=IGNORED)
        self.proofs = shutil.copytree(proofs, self.root / "proofs", ignore=IGNORED)
        modules = [p.relative_to(proofs).with_suffix("").parts for p in proofs.rglob("*.lean")]
        modules = [each for each in modules if each != ("lakefile",)]
        self.packages = sorted({dotted(parts[:1]) for parts in modules})
        # Kept between runs, since it takes a minute to build.
        library = cache_root() / "benchmark"
        shutil.copytree(lean_package(), library, ignore=IGNORED, dirs_exist_ok=True)
        lakefile = {
            "name": "baseline",
            "defaultTargets": ["Proofs", "models"],
            "leanOptions": {"autoImplicit": False},
            "require": [{"name": "leanproof", "path": str(library)}],
            "lean_lib": [
                {"name": "Proofs", "srcDir": "proofs", "roots": sorted(map(dotted, modules))},
                {"name": "Wire", "leanOptions": {"autoImplicit": True}},
            ],
            "lean_exe": [{"name": "models", "root": "Driver"}],
        }
        for name, text in (
            ("lakefile.toml", tomli_w.dumps(lakefile)),
            ("Driver.lean", driver(self.functions)),
            ("Axioms.lean", axioms(self.functions)),
        ):
            (self.root / name).write_text(text, encoding="utf-8")
        self.lake("build", "LeanProof:static", "Wire:static")

    def lake(self, *arguments):
        command = self.prefix / "bin" / "lake", "--keep-toolchain", *arguments
        return timed(command, self.root, lake_environment(self.prefix))

    @functools.cached_property
    def built(self):
        return self.lake("build")

    def audited(self):
        printed = self.lake("env", "lean", "Axioms.lean")
        assert "sorryAx" not in printed.said
        return printed, self.lake("env", "leanchecker", *self.packages)

    def tests(self, function=None, cases=None):
        """Leaves the numbers of cases in `drawn` and `compared`."""
        assert self.built
        counts = self.root / "counts"
        counts.unlink(missing_ok=True)
        plan = {
            "functions": str(self.product.scratch / "functions"),
            "executable": str(self.root / ".lake/build/bin/models"),
            "cases": cases or self.product.cases,
            "counts": str(counts),
        }
        root = self.product.root
        test = f"{self.root}/test_models.py::test_model" + (
            f"[{function.name}]" if function else ""
        )
        settings = next(root.glob("pytest.ini"), root / "pyproject.toml")
        environment = {**self.product.environment, "BASELINE": json.dumps(plan)}
        spent = timed((*PYTEST, "-pno:leanproof", "-c", settings, test), root, environment)
        rows = [map(int, line.split()) for line in counts.read_text().splitlines()]
        self.drawn, self.compared = map(sum, zip(*rows, strict=True))
        return spent

    def rebuilt(self, function, proofs):
        self.proofs.joinpath(*function.name.split("."), "Proofs.lean").write_text(proofs, "utf-8")
        return self.lake("build", f"+{module_of(function, 'Proofs')}")
