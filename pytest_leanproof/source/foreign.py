"""The source files of a function that is written in another language."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pytest_leanproof.errors import LeanProofError

_LITERAL = re.compile(
    r"""(?<![\w.])(?:0x[\da-fA-F_]+|\d[\d_]*)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)


def source_texts(root: Path, patterns: Iterable[str]) -> dict[str, str]:
    """Each file that the patterns match, by its path from `root`."""
    texts = {}
    for pattern in patterns:
        try:
            paths = sorted(path for path in root.glob(pattern) if path.is_file())
            for path in paths:
                text = path.read_text(encoding="utf-8-sig", errors="backslashreplace")
                texts[path.relative_to(root).as_posix()] = text
        except (OSError, ValueError, NotImplementedError) as error:
            raise LeanProofError(
                f"sources holds {pattern!r}, which cannot be read: {error}"
            ) from error
        if not paths:
            raise LeanProofError(f"sources holds {pattern!r}, which matches no file in {root}")
    return texts


def literals_in(text: str) -> Iterator[object]:
    """Numbers and strings, as most languages write them. Inputs near them are worth trying."""
    for found in _LITERAL.findall(text):
        with suppress(ValueError, SyntaxError):
            yield ast.literal_eval(found) if not re.search(r"\\[^\\ntr'\"]", found) else found[1:-1]
