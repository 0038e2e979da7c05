"""The files that make `proofs/` a Lake package. They are the same on every branch and machine."""

import shutil
from pathlib import Path

from pytest_leanproof.store.files import read_text

# The checker uses Lean's internals, which change between minor releases.
SERIES = "4.33"
ELAN_TOOLCHAIN = f"leanprover/lean4:v{SERIES}.1"
_PACKAGE = Path(__file__).parent.parent


def lean_package() -> Path:
    """The library's own Lake package: inside the wheel, or beside the source in a checkout."""
    return _PACKAGE / "lean" if (_PACKAGE / "lean").is_dir() else _PACKAGE.parent / "lean"


def is_lake_package(proofs: Path) -> bool:
    return any((proofs / name).exists() for name in ("lakefile.lean", "lakefile.toml"))


def _files() -> dict[str, str | None]:
    return {
        "lakefile.lean": read_text(Path(__file__).parent / "lakefile.lean"),
        "lean-toolchain": f"{ELAN_TOOLCHAIN}\n",
        ".gitignore": "/.lake/\n/lake-manifest.json\n",
    }


def missing_files(proofs: Path) -> dict[Path, str | None]:
    """With a note for an editor, which seldom has `leanproof` on its PATH. Git ignores the note."""
    files = {proofs / name: text for name, text in _files().items() if not (proofs / name).exists()}
    if is_lake_package(proofs):
        files.pop(proofs / "lakefile.lean", None)
    return files | {proofs / ".lake" / "leanproof-library": f"{lean_package()}\n"}


def remove_if_empty(proofs: Path) -> None:
    """Removes those files again, once there is nothing else and nobody has changed them."""
    files, built = _files(), (".lake", "lake-manifest.json")
    found = [path for path in proofs.iterdir() if path.name not in built]
    if all(path.name in files and read_text(path) == files[path.name] for path in found):
        shutil.rmtree(proofs / ".lake", ignore_errors=True)
        for path in (*found, proofs / "lake-manifest.json"):
            path.unlink(missing_ok=True)
