"""Reading and writing files so that nothing is lost."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from pytest_leanproof.errors import LeanProofError


def cache_root() -> Path:
    chosen = os.environ.get("LEANPROOF_CACHE_DIR")
    return Path(chosen).resolve() if chosen else platformdirs.user_cache_path("pytest-leanproof")


def read_text(path: Path) -> str | None:
    """The file with `\\n` line ends and no byte order mark, or None if there is none."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnicodeDecodeError as error:
        raise LeanProofError(
            f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8."
        ) from error
    except OSError as error:
        raise LeanProofError(f"cannot read {path}: {error.strerror}") from error


def write_text(path: Path, text: str) -> None:
    """A reader, or a crash, sees the old file or the new one."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", newline="\n")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise LeanProofError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def temporary_files() -> Iterator[None]:
    """Around the code that makes them."""
    try:
        yield
    except OSError as error:
        raise LeanProofError(
            f"cannot make a temporary file: {error}\nMake room, or set TMPDIR to another folder."
        ) from error
