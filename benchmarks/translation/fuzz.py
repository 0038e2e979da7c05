"""Does any random program get a model that compiles and disagrees?

python benchmarks/translation/fuzz.py [--first SEED] [--programs N]
"""

import argparse
import collections
import sys
import tempfile
from pathlib import Path

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.checker.toolchain import require_toolchain

sys.path.insert(0, str(Path(__file__).parents[2] / "tests" / "translate"))
from comparing import differences
from random_programs import random_program


def verdict(checker: Checker, seed: int, folder: Path) -> str:
    function, source = random_program(seed, folder)
    try:
        found, _ = differences(checker, function, count=150, largest=12)
    except SyntaxError as error:
        outcome, found = "did not compile", [str(error)]
    else:
        outcome = "disagreed" if found else "agreed"
    if found:
        print(f"Seed {seed} {outcome}:", source, *found, sep="\n", flush=True)
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--programs", type=int, default=500)
    options = parser.parse_args()
    checker = Checker(require_toolchain(), Limits(seconds=60, megabytes=4096))
    with tempfile.TemporaryDirectory() as folder:
        seeds = range(options.first, options.first + options.programs)
        counts = collections.Counter(verdict(checker, seed, Path(folder)) for seed in seeds)
    checker.close()
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))


if __name__ == "__main__":
    main()
