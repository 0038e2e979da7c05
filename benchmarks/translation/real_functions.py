"""How many published functions get a model that agrees with them?

    python benchmarks/translation/real_functions.py CASES.json [--keep FOLDER] [--only NAME ...]

Install the packages that the cases name first. Each function is left as it is, behind a typed
adapter whose result type is read from the case's example. A case has a `module`, a dotted
`function`, its `arg_types`, an `example_result` as a literal, and whether it `returns_iterator`.
"""

import ast
import json
import re
import tempfile
from pathlib import Path
from typing import Any

from scratch import read_options, reprove


def annotation(values: list[Any], *, inner: bool = False) -> str:
    """A type for these values. Tuples within a collection may have any length."""
    first = values[0] if values else 0
    if isinstance(first, dict):
        keys, items = (
            [each for value in values for each in part(value)] for part in (dict.keys, dict.values)
        )
        return f"dict[{annotation(keys)}, {annotation(items)}]"
    if isinstance(first, list | tuple):
        item = annotation([each for value in values for each in value], inner=True)
        if isinstance(first, list):
            return f"Iterable[{item}]" if inner else f"list[{item}]"
        kinds = [annotation([each]) for each in first]
        return (
            f"tuple[{item}, ...]" if inner or len(set(kinds)) < 2 else f"tuple[{', '.join(kinds)}]"
        )
    return "None" if first is None else type(first).__name__


def adapter(case: dict[str, Any]) -> str:
    result = annotation([ast.literal_eval(case["example_result"])])
    names = [f"a{at}" for at in range(len(case["arg_types"]))]
    call = f"{case['function']}({', '.join(names)})"
    parameters = ", ".join(map(": ".join, zip(names, case["arg_types"], strict=True)))
    # A package may hide one of its modules behind a function of the same name.
    return f"""
from collections.abc import Iterable
from importlib import import_module
module = import_module("{case["module"]}")

@proves("unstated", "only the model is measured")
def adapter({parameters}) -> {result}:
    return {"list" * case["returns_iterator"]}({call.replace(case["module"], "module", 1)})
"""


def main() -> None:
    options, rest = read_options(__doc__)
    cases = json.loads(options.cases.read_text())
    cases = [
        c for c in cases if not options.only or c["function"].rpartition(".")[2] in options.only
    ]
    agreeing = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        for case in cases:
            name = case["function"].replace(".", "_")
            report = reprove(folder, name, adapter(case), *rest)
            agrees = report["cases"] > 0 and not {"drift", "error"} & set(report["problems"])
            agreeing += agrees
            said = re.search(r"(cannot translate|the translation was dropped).*", report["output"])
            verdict = (
                f"agrees on {report['cases']} cases"
                if agrees
                else said[0]
                if said
                else report["status"]
            )
            print(f"{case['function']}: {verdict}", flush=True)
    print(f"{agreeing} of {len(cases)} have a model that agrees")


if __name__ == "__main__":
    main()
