"""Where `leanproof setup` leaves the checker, and how a run finds it without starting Lean."""

__lazy_modules__ = ["pytest_leanproof.store.space"]  # an unchanged run does without it

import functools
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.dependencies import state_of
from pytest_leanproof.store.files import cache_root, read_text, write_text
from pytest_leanproof.store.package import lean_package
from pytest_leanproof.store.space import hold
from pytest_leanproof.store.stamps import file_digest

_RECORD = "toolchain.json"
_CONTENTS = "contents"


@dataclass(frozen=True)
class Toolchain:
    version: str
    prefix: str
    checker: str
    library: str

    def command(self) -> list[str]:
        """From now on, clearing the cache leaves this build alone."""
        hold(Path(self.checker).parent)
        return [self.checker, str(Path(self.prefix, "lib", "lean")), self.library]

    def stamp(self) -> str:
        """Changes when Lean, the library or the checker is replaced or removed."""
        files = (self._init, self.checker, Path(self.library, "LeanProof.olean"))
        # Without the time of last change to the inode, which restoring a CI cache alters.
        return " ".join(state_of(("exists", str(file)), {}) for file in files)

    def identity(self) -> str:
        """For cached results. Each compiled file of Lean's names the release that wrote it."""
        return f"{self} {self.stamp()} {state_of(('content', str(self._init)), {})}"

    def is_intact(self) -> bool:
        """Whether every byte is still as it was built. Too slow to ask in every run."""
        try:
            return read_text(build_folder() / _CONTENTS) in (None, self._contents())
        except (OSError, LeanProofError):
            return False

    def _contents(self) -> str:
        library = filter(Path.is_file, sorted(Path(self.library).rglob("*")))
        return digest(" ".join(file_digest(str(f)) for f in (self._init, self.checker, *library)))

    @property
    def _init(self) -> Path:
        return Path(self.prefix, "lib", "lean", "Init.olean")

    def record(self) -> None:
        write_text(build_folder() / _CONTENTS, self._contents())
        write_text(build_folder() / _RECORD, json.dumps([asdict(self), self.stamp()]))


def lean_sources() -> list[Path]:
    package = lean_package()
    found = (
        path for folder in ("LeanProof", "Checker") for path in (package / folder).rglob("*.lean")
    )
    return [package / "lakefile.toml", package / "LeanProof.lean", *sorted(found)]


@functools.cache
def _sources_digest() -> str:
    return digest("\0".join(read_text(path) or "" for path in lean_sources()))


def build_folder() -> Path:
    return cache_root() / "builds" / _sources_digest()


def installed_toolchain() -> Toolchain | None:
    try:
        fields, stamp = json.loads((build_folder() / _RECORD).read_bytes())
        toolchain = Toolchain(**fields)
        return toolchain if toolchain.stamp() == stamp else None
    except (OSError, ValueError, TypeError):
        return None


def require_toolchain() -> Toolchain:
    toolchain = installed_toolchain()
    if toolchain is None:
        raise LeanProofError(
            "Lean is not set up for this release of pytest-leanproof.\nRun: leanproof setup"
        )
    return toolchain
