"""Writes lean/LeanProof/Unicode/ from what real interpreters answer.

    python scripts/unicode_tables.py python3.11 python3.12 python3.13 python3.14 python3.15

Name one interpreter for each constructor of `Py.Unicode`, in its order.
"""

import json
import subprocess
import sys
import textwrap
import unicodedata
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "lean" / "LeanProof" / "Unicode"
POINTS = range(0x110000)
CASES = ("lower", "upper", "title", "casefold")
STEPS_IN_ROW = 16


def classes(char: str) -> int:
    """The bits of `Py.Unicode.Property`."""
    titlecase = unicodedata.category(char) == "Lt"
    cased = char.islower() or char.isupper() or titlecase
    # Python shows Case_Ignorable only in how it lowers a sigma beside the character.
    ignorable = f"aΣ{char}".lower()[1] == "ς" if cased else f"a{char}Σ".lower()[-1] == "ς"
    bits = (
        *(char.isalpha(), char.isdecimal(), char.isdigit(), char.isnumeric()),
        *(char.islower(), char.isupper(), titlecase, ignorable, char.isprintable()),
        *(char.isidentifier(), f"a{char}".isidentifier()),
    )
    return sum(bit << place for place, bit in enumerate(bits))


def answers() -> dict[str, object]:
    chars = list(map(chr, POINTS))
    zeros, zero = [], 0
    for point, char in enumerate(chars):
        if char.isdecimal() and (point - zero) % 10 != int(char):
            zero = (point - int(char)) % 10
        zeros.append(zero)
    found: dict[str, object] = {"classes": list(map(classes, chars)), "zeros": zeros}
    for case in CASES:
        mapped = [getattr(char, case)() for char in chars]
        distances = [0] * 2**21
        for point, text in enumerate(mapped):
            if len(text) == 1:
                distances[point % 2 * 2**20 + point // 2] = (ord(text) - point) % 2**24
        found[case] = distances
        found[f"{case}Longer"] = [[p, list(map(ord, t))] for p, t in enumerate(mapped) if t[1:]]
    return found


def rows(values: list[int]) -> str:
    changes = (key for key, value in enumerate(values) if key == 0 or value != values[key - 1])
    steps = [f"{key:06x}{values[key]:06x}" for key in changes]
    packed = (steps[at : at + STEPS_IN_ROW] for at in range(0, len(steps), STEPS_IN_ROW))
    return "[" + ",\n   ".join("0x" + "".join(reversed(row)) for row in packed) + "]"


def layered(name: str, versions: list[dict[str, list[int]]]) -> str:
    tables = [version[name] for version in versions]
    before = [[0] * len(tables[0]), *tables[:-1]]
    layers = (
        rows([a ^ b for a, b in zip(old, new, strict=True)])
        for old, new in zip(before, tables, strict=True)
    )
    return f"def {name} : List (List Nat) := [\n  " + ",\n  ".join(layers) + "]\n"


def longer(name: str, versions: list[dict[str, list[int]]]) -> str:
    pairs = versions[0][name]
    if any(version[name] != pairs for version in versions):
        raise SystemExit(f"{name} differs between versions, which Unicode.lean does not expect")
    text = ", ".join(f"({str(pair)[1:-1]})" for pair in pairs)
    body = textwrap.fill(f"[{text}]", 100, initial_indent="  ", subsequent_indent="   ")
    return f"def {name} : List (Nat × List Nat) :=\n{body}\n"


def write(name: str, definitions: list[str]) -> None:
    head = "/-! Written by scripts/unicode_tables.py. `Py.Unicode.lookup` gives the layout. -/\n"
    parts = [head, "namespace Py.Unicode.Tables\n", *definitions, "end Py.Unicode.Tables\n"]
    (FOLDER / f"{name}.lean").write_text("\n".join(parts), encoding="utf-8")


def main(interpreters: list[str]) -> None:
    versions = [json.loads(subprocess.check_output([each, __file__])) for each in interpreters]
    write("Classes", [layered("classes", versions), layered("zeros", versions)])
    maps = [layered(case, versions) for case in CASES]
    write("Cases", maps + [longer(f"{case}Longer", versions) for case in CASES])


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        json.dump(answers(), sys.stdout)
