"""Which edits do the gate, Hypothesis and CrossHair catch, and how soon?

python benchmarks/search/edits.py [CASES.toml] [--seed N] [--only-gate]

Needs hypothesis and crosshair-tool. Each tool runs as a whole process on each edit. The gate
compares with a model that the translator wrote; the others compare with the old Python.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from common import IMPORT, cases_in, gate, timed

CLAIM = '@proves("holds", lambda: True, raises=Exception)\n'
HYPOTHESIS_TEST = """
import copy, typing
from hypothesis import given, settings, strategies as st
import after, before

def outcome(function, arguments):
    try:
        return function(**copy.deepcopy(arguments))
    except Exception as error:
        return type(error)

hints = typing.get_type_hints(before.f)
del hints["return"]

@settings(max_examples={examples}, deadline=None, database=None)
@given(st.fixed_dictionaries({{name: st.from_type(kind) for name, kind in hints.items()}}))
def test_same(arguments):
    assert outcome(before.f, arguments) == outcome(after.f, arguments)
"""


def by_gate(folder, case, seed):
    source = IMPORT + case["before"].replace("def f(", f"{CLAIM}def f(")
    (folder / "edited.py").write_text(source, encoding="utf-8")
    if gate(folder, "--reprove")[0]["status"] != "verified":
        raise SystemExit(f"{case['name']} could not be pinned")
    (folder / "edited.py").write_text(source.replace(case["old"], case["new"]), encoding="utf-8")
    function, seconds = gate(folder, f"--leanproof-seed={seed}")
    return any(each["call"] for each in function["details"]), seconds


def by_hypothesis(examples):
    def run(folder, case, seed):
        (folder / "test_same.py").write_text(HYPOTHESIS_TEST.format(examples=examples))
        options = "-pno:leanproof", f"--hypothesis-seed={seed}"
        done, seconds = timed(folder, "pytest", "test_same.py", *options)
        return "AssertionError" in done.stdout or "assert " in done.stdout, seconds

    return run


def by_crosshair(folder, case, seed):
    arguments = "diffbehavior", "before.f", "after.f", "--per_condition_timeout=8"
    done, seconds = timed(folder, "crosshair", *arguments, limit=30)  # it can overrun its own
    return "Given:" in done.stdout, seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="?", default=Path(__file__).with_suffix(".toml"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only-gate", action="store_true")
    options = parser.parse_args()
    tools = {"gate": by_gate}
    if not options.only_gate:
        tools |= {"Hypothesis 100": by_hypothesis(100), "Hypothesis 10000": by_hypothesis(10_000)}
        tools["CrossHair"] = by_crosshair
    results = {name: [] for name in tools}
    for case in cases_in(options.cases):
        with tempfile.TemporaryDirectory() as scratch:
            folder, after = Path(scratch), case["before"].replace(case["old"], case["new"])
            (folder / "before.py").write_text(case["before"], encoding="utf-8")
            (folder / "after.py").write_text(after, encoding="utf-8")
            for name, tool in tools.items():
                results[name].append(tool(folder, case, options.seed))
        cells = (
            f"{'caught' if r[-1][0] else 'missed'} {r[-1][1]:4.1f} s" for r in results.values()
        )
        print(f"{case['name']:36}", *cells, sep="  ", flush=True)
    own = sum(seconds for _, seconds in results["gate"])
    for name, rows in results.items():
        times = [seconds for caught, seconds in rows if caught]
        median = f"{statistics.median(times):.1f} s" if times else "none"
        ratio = sum(seconds for _, seconds in rows) / own
        print(
            f"{name:17} caught {len(times)} of {len(rows)}; median to catch {median}; "
            f"{ratio:.1f}x the gate's time"
        )


if __name__ == "__main__":
    main()
