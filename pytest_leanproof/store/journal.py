"""Changes several files under `proofs/` as one: a run that dies halfway loses none of them.

The new texts and a plan go into a hidden folder first, which git ignores. Only then are they
renamed into place, and the next command that writes renames whichever are still there.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.files import read_text

_STAGE = ".saving"
_PLAN = "plan"

# A path within `proofs/`, and digests of its text before and after. "" is a missing file.
Step = tuple[str, str, str]


@contextmanager
def writing(proofs: Path) -> Iterator[None]:
    """One writer at a time in a checkout, whatever cache each has. Raises OSError."""
    from filelock import FileLock  # slow to import, and a gate never writes

    _make_ignored(proofs / ".lake")
    with FileLock(proofs / ".lake" / "leanproof.lock"):
        if steps := _interrupted(proofs):
            _carry_out(proofs, steps)
        _clear(proofs / _STAGE)
        yield


def finish_interrupted(proofs: Path) -> None:
    """For a command that writes, before it reads anything."""
    try:
        if (proofs / _STAGE).exists():
            with writing(proofs):
                pass
    except OSError as error:
        raise LeanProofError(f"cannot finish an interrupted save in {proofs}: {error}") from error


def replace(proofs: Path, texts: Mapping[Path, str | None]) -> None:
    """Within `writing`. None removes a file."""
    stage = proofs / _STAGE
    steps = [
        (path.relative_to(proofs).as_posix(), _state(read_text(path)), _state(text))
        for path, text in texts.items()
    ]
    try:
        _make_ignored(stage)
        for number, (path, text) in enumerate(texts.items()):
            if text is not None:
                _write_through(stage / str(number), text)
                path.parent.mkdir(parents=True, exist_ok=True)
        _write_through(stage / _PLAN, json.dumps(steps))
        _carry_out(proofs, steps)
    except OSError:
        if all(_state(read_text(proofs / name)) == before for name, before, _ in steps):
            _clear(stage)
        raise
    _clear(stage)


def _interrupted(proofs: Path) -> list[Step]:
    """Nothing if the plan was never completed, or someone has changed one of its files since."""
    try:
        steps = [(n, a, b) for n, a, b in json.loads((proofs / _STAGE / _PLAN).read_bytes())]
        for number, (name, before, after) in enumerate(steps):
            if Path(name).anchor or ".." in Path(name).parts:
                return []
            now, draft = (
                _state(read_text(path)) for path in (proofs / name, proofs / _STAGE / str(number))
            )
            if (now, draft) not in ((before, after), (after, "")):
                return []
    except (OSError, ValueError, TypeError, LeanProofError):
        return []
    return steps


def _carry_out(proofs: Path, steps: list[Step]) -> None:
    for number, (name, _, after) in enumerate(steps):
        if not after:
            (proofs / name).unlink(missing_ok=True)
        elif (draft := proofs / _STAGE / str(number)).exists():
            (proofs / name).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(proofs / name)
    emptied = {up for name, _, after in steps if not after for up in Path(name).parents[:-1]}
    for folder in sorted(emptied, reverse=True):
        with suppress(OSError):  # it still holds something
            (proofs / folder).rmdir()


def _clear(stage: Path) -> None:
    """Git goes on ignoring it to the last."""
    with suppress(OSError):
        for path in sorted(stage.iterdir(), key=lambda path: path.name == ".gitignore"):
            path.unlink()
        stage.rmdir()


def _state(text: str | None) -> str:
    """The same for a text that is to be written as for that text read back."""
    return "" if text is None else digest("\n".join(text.removeprefix("\ufeff").splitlines()))


def _write_through(path: Path, text: str) -> None:
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())


def _make_ignored(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not read_text(folder / ".gitignore"):
        (folder / ".gitignore").write_bytes(b"*\n")
