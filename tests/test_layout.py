"""The layout is the one that docs/architecture.md describes."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "pytest_leanproof"


ROWS = "source store checker differential gate reprove report scan plugin,cli"


def test_each_folder_imports_only_from_the_rows_above_its_own():
    rows = {name: row for row, cell in enumerate(ROWS.split()) for name in cell.split(",")}
    assert rows.keys() == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("\n\n")[2]
    cells = [line.split("|")[1] for line in table.splitlines()[2:]]
    documented = [rows[name] for cell in cells for name in re.findall(r"`(\w+)/`", cell)]
    assert documented == sorted(documented)
    for folder, row in rows.items():
        for path in (PACKAGE / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("pytest_leanproof."):
                    assert rows.get(node.module.split(".")[1], 0) <= row, f"{path}: {node.module}"
