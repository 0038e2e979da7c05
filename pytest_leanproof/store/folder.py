"""One function's folder under `proofs/`."""

import dataclasses
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store import package
from pytest_leanproof.store.files import cache_root, read_text, write_text
from pytest_leanproof.store.pin import Pin, parse_pin

PIN = "pin.toml"
FILE_NAMES = {"spec": "Spec.lean", "model": "Model.lean", "proofs": "Proofs.lean", "pin": PIN}


@dataclass(frozen=True)
class Texts:
    """A folder's files as they are, or as they might become. None is a missing file."""

    spec: str | None = None
    model: str | None = None
    proofs: str | None = None
    pin: str | None = None

    def with_pin(self, pin: Pin) -> "Texts":
        return dataclasses.replace(self, pin=pin.dumps())


@dataclass(frozen=True)
class Folder:
    project: Path
    proofs: Path
    name: str

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.name.split("."))

    @property
    def path(self) -> Path:
        return self.proofs.joinpath(*self.parts)

    def shown(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.project)).as_posix()

    def file(self, role: str) -> str:
        """The path of "spec", "model", "proofs" or "pin", as reports give it."""
        return self.shown(self.path / FILE_NAMES[role])

    def read(self) -> Texts:
        return Texts(**{role: read_text(self.path / name) for role, name in FILE_NAMES.items()})

    def pin_in(self, texts: Texts) -> Pin:
        return Pin() if texts.pin is None else parse_pin(texts.pin, self.file("pin"))

    def save(self, old: Texts, new: Texts) -> None:
        """Replace `old` by `new`, the pin last, unless someone has changed the folder meanwhile."""
        with self._lock():
            if self.read() != old:
                raise LeanProofError(
                    f"{self.shown(self.path)} changed during this run, and was left as it is. "
                    "Run the command again."
                )
            for role, name in FILE_NAMES.items():
                text = getattr(new, role)
                if text is None:
                    (self.path / name).unlink(missing_ok=True)
                elif text != getattr(old, role):
                    write_text(self.path / name, text)
        if old.pin is None and new.pin is not None and not package.is_lake_package(self.proofs):
            package.make_lake_package(self.proofs)
            package.note_library(self.proofs)
        for folder in (self.path, *self.path.parents):
            if folder == self.proofs or not folder.is_dir() or any(folder.iterdir()):
                break
            folder.rmdir()
        if new == Texts() and self.proofs.is_dir():
            package.remove_if_empty(self.proofs)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        from filelock import FileLock  # slow to import, and a gate never writes

        # In the cache, so that no stray file appears in the repository.
        try:
            with FileLock(cache_root() / "locks" / digest(str(self.path))):
                yield
        except OSError as error:
            raise LeanProofError(f"cannot update {self.shown(self.path)}: {error}") from error


def find_pins(proofs: Path) -> dict[str, Path]:
    """Each pin, by its function's name."""
    pins = {}
    for folder, subfolders, files in os.walk(proofs):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        if PIN in files and (parts := Path(folder).relative_to(proofs).parts):
            pins[".".join(parts)] = Path(folder, PIN)
    return dict(sorted(pins.items()))
