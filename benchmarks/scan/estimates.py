"""How often is a scan right about what translates?

    python benchmarks/scan/estimates.py FOLDER...

Each suggestion's adapter is run for real, which imports the code, and given to the translator.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from pytest_leanproof.differential.signature import read_signature
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.translate.model import translate_function
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.scan.ranking import scan


def real_answer(adapter: str, file: Path) -> str:
    file.write_text(adapter, encoding="utf-8")
    names: dict[str, Any] = {}
    try:
        exec(compile(adapter, str(file), "exec"), names)
        [function] = (each for name, each in names.items() if name.startswith("checked_"))
        reader = TypeReader(lambda annotation, reader: reader.builtin(annotation))
        translate_function(function, read_signature(function, reader, bound=False))
    except Declined as declined:
        return f"no: {declined.construct}"
    except (LeanProofError, ImportError, NameError) as error:
        return f"broken: {error}"
    return "yes"


def main(scratch: Path) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for folder in (Path(each).resolve() for each in sys.argv[1:]):
        found = scan(folder, None)
        root = found.sources.index.project.root
        sys.path[:0] = [str(root), str(root / "src")]
        for each in found.suggestions:
            if each.subject is None:
                counts[each.estimate.answer, "nothing to paste"] += 1
                continue
            adapter = str(each.subject.adapter(each.claims))
            real = real_answer(adapter, scratch / f"{each.candidate.name}.py")
            counts[each.estimate.answer, real.partition(":")[0]] += 1
            if real.startswith("broken") or (each.estimate.answer == "yes") != (real == "yes"):
                print(f"{each.candidate.name}: said {each.estimate.answer}, is {real}")
    for (said, real), count in sorted(counts.items()):
        print(f"said {said}, is {real}: {count}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
