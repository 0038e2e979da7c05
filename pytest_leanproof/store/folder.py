"""One function's folder under `proofs/`."""

# An unchanged run neither saves a folder nor parses a pin.
__lazy_modules__ = ["pytest_leanproof.store", "pytest_leanproof.store.pin"]

import dataclasses
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store import journal, package
from pytest_leanproof.store.files import cache_root, read_text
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
        path = self.path
        return Texts(**{role: read_text(path / name) for role, name in FILE_NAMES.items()})

    def pin_in(self, texts: Texts) -> Pin:
        return Pin() if texts.pin is None else parse_pin(texts.pin, self.file("pin"))

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One `--reprove` of a function at a time, also where a contract's worker asks for it."""
        from filelock import FileLock

        with ExitStack() as held:
            with suppress(OSError):  # in a read-only cache; a save that comes second is refused
                held.enter_context(FileLock(cache_root() / "locks" / digest(str(self.path))))
            yield

    def save(self, old: Texts, new: Texts) -> None:
        """Replace `old` by `new` as a whole, unless someone has changed the folder meanwhile."""
        with self.updating():
            with journal.writing(self.proofs):
                if (now := self.read()) not in (old, new):
                    raise LeanProofError(
                        f"{self.shown(self.path)} changed during this run, and was left as it is. "
                        "Run the command again."
                    )
                journal.replace(self.proofs, self.changes(now, new))
            if new == Texts():
                package.remove_if_empty(self.proofs)

    @contextmanager
    def updating(self) -> Iterator[None]:
        """Around the code that writes its files."""
        try:
            yield
        except OSError as error:
            raise LeanProofError(
                f"cannot update {self.shown(self.path)}: {error.strerror or error}"
            ) from error

    def changes(self, old: Texts, new: Texts) -> dict[Path, str | None]:
        """The pin comes after what it accepts."""
        changes = {
            self.path / name: getattr(new, role)
            for role, name in FILE_NAMES.items()
            if getattr(new, role) != getattr(old, role)
        }
        if old.pin is None and new.pin is not None and not package.is_lake_package(self.proofs):
            changes |= package.missing_files(self.proofs)
        return changes


def find_pins(proofs: Path) -> dict[str, Path]:
    """Each pin, by its function's name."""
    pins = {}
    for folder, subfolders, files in os.walk(proofs):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        if PIN in files and (parts := Path(folder).relative_to(proofs).parts):
            pins[".".join(parts)] = Path(folder, PIN)
    return dict(sorted(pins.items()))
