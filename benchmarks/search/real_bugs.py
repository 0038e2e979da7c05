"""Does the gate find real packages' bugs, and stay quiet on the fixed releases?

python benchmarks/search/real_bugs.py [SEED]
"""

import sys
import tempfile
from pathlib import Path

from common import IMPORT, cases_in, gate, timed


def finding(case, release, seed):
    with tempfile.TemporaryDirectory() as scratch:
        project, packages = Path(scratch, "project"), Path(scratch, "site-packages")
        project.mkdir()
        installed, _ = timed(scratch, "pip", "install", "--target", packages, case[release])
        installed.check_returncode()
        (project / "adapter.py").write_text(IMPORT + case["adapter"], encoding="utf-8")
        function, seconds = gate(project, f"--leanproof-seed={seed}", path=packages)
    found = [each for each in function["details"] if each["status"] in ("counterexample", "error")]
    said = found[0]["message"].splitlines()[-1][:110] if found else "no counterexample"
    print(f"  {case[release]:24} {seconds:4.1f} s  {said}")
    return found[0]["status"] if found else None


def main(seed=0):
    right = 0
    cases = cases_in(Path(__file__).with_suffix(".toml"))
    for case in cases:
        print(case["name"])
        statuses = [finding(case, release, seed) for release in ("buggy", "fixed")]
        right += statuses == ["counterexample", None]
    print(f"{right} of {len(cases)}: a counterexample on the buggy release, none on the fixed one")


if __name__ == "__main__":
    main(*sys.argv[1:])
