"""How many claims in Python does `--reprove` settle with no agent?

    python benchmarks/translation/claims.py CASES.toml [--keep FOLDER] [--only NAME ...]

Each `[[case]]` has a `name`, the `source` of a function `f`, a `claim` and perhaps `assuming` as
lambda bodies, and whether it `holds`.
"""

import ast
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from scratch import read_options, reprove


def module_of(case: dict[str, Any]) -> str:
    function = next(
        each for each in ast.parse(case["source"]).body if getattr(each, "name", "") == "f"
    )
    assert isinstance(function, ast.FunctionDef)
    names = ", ".join(each.arg for each in function.args.args)
    options = f", assuming=lambda {names}: {case['assuming']}" if "assuming" in case else ""
    options += f", raises={case['raises']}" if "raises" in case else ""
    decorator = f"@proves('holds', lambda {names}, result: {case['claim']}{options})\n"
    return str(case["source"]).replace("def f(", f"{decorator}def f(")


def main() -> None:
    options, rest = read_options(__doc__)
    cases = tomllib.loads(options.cases.read_text())["case"]
    cases = [each for each in cases if not options.only or each["name"] in options.only]
    settled = {True: 0, False: 0}
    with tempfile.TemporaryDirectory() as temporary:
        for case in cases:
            name = case["name"]
            module = f"case_{name}"  # a bare name such as bisect would hide a standard module
            report = reprove(options.keep or Path(temporary), module, module_of(case), *rest)
            [outcome] = (each["outcome"] for each in report["claims"])
            wanted = ("proved", "verified") if case["holds"] else ("falsified", "counterexample")
            settled[case["holds"]] += (outcome, report["status"]) == wanted
            print(
                f"{name:36} {outcome:10} {report['status']:15} {report['seconds']:5.1f} s",
                flush=True,
            )
    true = sum(each["holds"] for each in cases)
    print(f"proved {settled[True]} of {true}, refuted {settled[False]} of {len(cases) - true}")


if __name__ == "__main__":
    main()
