"""Each situation of the table. A row yields its lines, and notes whatever else it has measured."""

import functools
import json
import re
import shutil
from typing import NamedTuple

from inside import attempts
from processes import PYTEST, Spent, medians
from sides import IGNORED, Baseline, Product

_FEW_CASES = 20
_COPIES = 10
_FILES, _TEST_FILES = 2000, 50
_SHORT_RUNS = 7


class Line(NamedTuple):
    situation: str
    product: str
    against: str
    ratio: str = ""
    target: str = ""
    is_met: bool | None = None


def _seconds(seconds):
    return f"{seconds:.{1 if seconds >= 10 else 2}f} s"


def _faster(situation, ours, theirs, target):
    ratio = theirs / ours
    times = _seconds(ours), _seconds(theirs)
    return Line(situation, *times, f"{ratio:.1f}x faster", f"{target}x", ratio >= target)


def _slower(situation, ours, theirs, target):
    ratio = ours / theirs
    times = _seconds(ours), _seconds(theirs)
    return Line(situation, *times, f"{ratio:.2f}x the time", f"at most {target}x", ratio <= target)


class Rows:
    NAMES = ("cold", "cases", "edit", "unchanged", "no_claims", "feedback", "scale", "commands")

    def __init__(self, options, scratch):
        self.options, self.scratch, self.notes = options, scratch, []
        self.product = Product(options.project, scratch, options.cases)

    @functools.cached_property
    def baseline(self):
        return Baseline(self.product)

    @functools.cached_property
    def _cold_gate(self):
        """It also fills the cache."""
        self.product.run(*PYTEST, "--collect-only")  # Python's bytecode is no part of the measure
        spent = self.product.gate(watch=True)
        return spent, sum(each["cases"] for each in self.product.report)

    @functools.cached_property
    def _all_tests(self):
        return self.baseline.tests(), self.baseline.drawn, self.baseline.compared

    @functools.cached_property
    def _sample(self):
        """Plain functions with proofs, evenly spread over the project."""
        plain = [each for each in self.product.functions if each.last_statement and each.theorems]
        count = min(self.options.sample, len(plain))
        return [plain[(2 * at + 1) * len(plain) // (2 * count)] for at in range(count)]

    def cold(self):
        ours, cases = self._cold_gate
        tests, drawn, compared = self._all_tests
        steps = self.baseline.built, *self.baseline.audited(), tests
        theirs = sum(steps, Spent())
        proofs = sum(each.proof_seconds for each in self.product.functions)
        names = "`lake build`", "`#print axioms`", "`leanchecker`", "Hypothesis"
        parts = (f"{name} {_seconds(s.seconds)}" for name, s in zip(names, steps, strict=True))
        self.notes += [
            f"The baseline's cold time: {', '.join(parts)}.",
            f"The product compared {cases:,} cases. The baseline drew {drawn:,}, "
            f"and compared {compared:,}.",
            f"Cold CPU time: {_seconds(ours.cpu)} against {_seconds(theirs.cpu)}. "
            f"Checking the proofs once takes {_seconds(proofs)}: {proofs / ours.cpu:.0%} "
            f"of the product's, and {proofs / theirs.cpu:.0%} of the baseline's.",
        ]
        count = len(self.product.functions)
        yield _faster(f"Cold gate on {count} functions", ours.seconds, theirs.seconds, 8)

    def cases(self):
        """What the further cases add to a run with next to none."""
        whole, cases = self._cold_gate
        least = self.product.gate("--leanproof-no-cache", cases=_FEW_CASES, check=False)
        more = cases - sum(each["cases"] for each in self.product.report)
        ours = more / (whole.seconds - least.seconds)
        whole, drawn, _ = self._all_tests
        least = self.baseline.tests(cases=_FEW_CASES)
        theirs = (drawn - self.baseline.drawn) / (whole.seconds - least.seconds)
        if min(ours, theirs) <= 0:
            raise SystemExit("The cases took too little time to measure. Give more with --cases.")
        rates = f"{ours:,.0f}", f"{theirs:,.0f}"
        ratio = ours / theirs
        yield Line("Differential cases a second", *rates, f"{ratio:.1f}x", "20x", ratio >= 20)

    def _edited(self, function, action):
        """With a statement that changes the fingerprint and nothing else."""
        path = function.request.path
        before = path.read_text(encoding="utf-8")
        lines = before.splitlines(keepends=True)
        lines.insert(function.last_statement - 1, "    _ = 0\n")
        path.write_text("".join(lines), encoding="utf-8")
        try:
            return action()
        finally:
            path.write_text(before, encoding="utf-8")

    def edit(self):
        assert self._cold_gate
        ours = theirs = 0
        for function in self._sample:
            ours += self._edited(function, lambda f=function: self.product.gate(f.node_id)).seconds
            [verdict] = self.product.report
            assert verdict["changes"], verdict
            theirs += self.baseline.tests(function).seconds
        count = len(self._sample)
        yield _faster("One function edited, to its verdict", ours / count, theirs / count, 4)

    def unchanged(self):
        assert self._cold_gate
        self.product.gate()
        empty = Product(self.options.project, self.scratch, 1)
        tests = (f"def test_{number}():\n    pass\n" for number in range(len(self.product.report)))
        (empty.root / "test_empty.py").write_text("".join(tests))
        ours, theirs = medians(
            self.product.gate,
            lambda: empty.run(*PYTEST, "-pno:leanproof", "test_empty.py"),
            times=_SHORT_RUNS,
        )
        yield _slower("Nothing changed, against empty tests", ours.seconds, theirs.seconds, 1.25)
        examined = sum(not each["cached"] for each in self.product.report)
        yield Line("Functions that then need Lean", str(examined), "", "", "0", not examined)

    def no_claims(self):
        root = self.scratch / "plain"
        body = "".join(f"def step_{n}(x):\n    return [x + {n}] * 2\n\n\n" for n in range(40))
        for number in range(_FILES):
            is_test = number < _TEST_FILES
            path = f"tests/test_{number}.py" if is_test else f"src/p{number % 100}/m{number}.py"
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text("def test_it():\n    pass\n" if is_test else body)
        (root / "pytest.ini").write_text("[pytest]\ntestpaths = tests\n")
        plain = Product(root, self.scratch, 1)
        ours, theirs = medians(
            lambda: plain.run(*PYTEST),
            lambda: plain.run(*PYTEST, "-pno:leanproof"),
            times=_SHORT_RUNS,
        )
        situation = f"{_FILES:,} files with no claims, against no plugin"
        yield _slower(situation, ours.seconds, theirs.seconds, 1.15)

    def feedback(self):
        said = self.product.inside("feedback", *(each.name for each in self._sample)).said
        ours, theirs = json.loads(said.splitlines()[-1]), []
        assert self.baseline.built
        for function in self._sample:
            path = function.project.proofs.joinpath(*function.name.split("."), "Proofs.lean")
            texts = attempts(path.read_text(encoding="utf-8"))
            theirs += (self.baseline.rebuilt(function, text).seconds for text in texts)
        situation = "Feedback on a proof attempt, against `lake build`"
        yield _faster(situation, sum(ours) / len(ours), sum(theirs) / len(theirs), 3)

    def scale(self):
        """The copies have other names, so their pins need not pass. Every check is still made."""
        cases = self.options.scale_cases
        small, large = (Product(self.options.project, self.scratch, cases) for _ in range(2))
        one = small.gate(watch=True)
        _multiply(large.root, {each["name"].partition(".")[0] for each in small.report})
        ten = large.gate(watch=True, check=False)
        compared = [sum(each["cases"] for each in side.report) for side in (small, large)]
        assert compared[1] >= 0.99 * _COPIES * compared[0], ten.said[-6000:]
        situation = (
            f"{len(large.report)} functions against {len(small.report)}, {cases:,} cases each"
        )
        yield _slower(situation, ten.seconds, one.seconds, _COPIES + 1)
        sizes = (f"{each.lean_bytes / 2**30:.2f} GB" for each in (ten, one))
        yield Line("The largest Lean process then", *sizes, "", "2 GB", ten.lean_bytes < 2 << 30)

    def commands(self):
        """On the project, and on ten copies of it."""
        function = self._sample[0]
        small, large = (
            Product(self.options.project, self.scratch, self.options.cases) for _ in range(2)
        )
        _multiply(large.root, {each.name.partition(".")[0] for each in self.product.functions})
        for (command, one), (_, ten) in zip(
            _commands(small, function), _commands(large, function), strict=True
        ):
            ratio = f"{ten.seconds / one.seconds:.1f}x the time"
            yield Line(command, _seconds(ten.seconds), _seconds(one.seconds), ratio)
        self.notes.append(f"NAME is `{function.name}`.")


def _commands(product, function):
    yield "`leanproof scan`", product.command("scan")
    yield "`leanproof approve NAME`, with no results", product.command("approve", function.name)
    for name in ("report", "check", "strength"):
        yield f"`leanproof {name} NAME`", product.command(name, function.name)
    folder = function.project.proofs.relative_to(function.project.root)
    for name in ("Model.lean", "Proofs.lean"):
        product.root.joinpath(folder, *function.name.split("."), name).unlink()
    spent = product.gate("--reprove", function.node_id, check=False)
    yield f"`--reprove` of it with no model or proofs ({product.report[0]['status']})", spent


def _multiply(root, packages):
    """Copies each top-level package and its proofs under new names."""
    names = re.compile(rf"\b({'|'.join(map(re.escape, packages))})(?=\.\w|/| import)")
    found = [path for path in root.rglob("*") if path.name.removesuffix(".py") in packages]
    for path in (each for each in found if set(each.parents).isdisjoint(found)):
        for number in range(1, _COPIES):
            copy = path.with_stem(f"{path.stem}{number}")
            if path.is_dir():
                shutil.copytree(path, copy, ignore=IGNORED)
            else:
                shutil.copy(path, copy)
            for file in filter(lambda each: each.is_file(), (copy, *copy.rglob("*"))):
                text = file.read_text(encoding="utf-8")
                file.write_text(names.sub(rf"\g<1>{number}", text), encoding="utf-8")
