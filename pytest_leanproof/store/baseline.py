"""The pins that a project had at an earlier commit, wherever it kept them then."""

import re
from collections.abc import Collection
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.project import Project
from pytest_leanproof.store.folder import FILE_NAMES, PIN
from pytest_leanproof.store.history import Commit
from pytest_leanproof.store.pin import Pin, parse_pin

_SETTINGS_FILES = (
    *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    *("pyproject.toml", "tox.ini", "setup.cfg"),
)
# As a setting in any of pytest's formats, or after `-o` in `addopts`.
_FOLDER_SETTING = re.compile(
    r"""^[ \t]*["']?leanproof_dir["']?[ \t]*[=:]\s*(?:"(.*?)"|'(.*?)'|(\S.*))"""
    r"""|^[^#;\n]*?\bleanproof_dir=([^\s"']+)""",
    re.MULTILINE,
)


class Baseline:
    """`names` are the project's functions now, and `settings_file` is pytest's."""

    def __init__(
        self, commit: Commit, project: Project, names: Collection[str], settings_file: Path | None
    ) -> None:
        self.commit, self._root = commit, project.root.resolve()
        proofs = project.proofs.resolve()
        if not commit.covers(proofs):
            raise LeanProofError(
                f"{project.shown(project.proofs)} is outside the git repository, or in a "
                "submodule, so its earlier pins cannot be read"
            )
        self._pin_files = commit.files_ending(f"/{PIN}")
        # A branch that names another folder must not leave the promises of the old one behind.
        self._homes = [proofs, *self._configured(settings_file)]
        self._homes += [] if self._pins_in_homes() else self._relocated(names)
        self.folders = {name: path.parent for name, path in self._pins_in_homes().items()}
        wanted = (PIN, FILE_NAMES["spec"])
        self._texts = commit.read(each / name for each in self.folders.values() for name in wanted)

    def _configured(self, settings_file: Path | None) -> list[Path]:
        files = [self._root / name for name in _SETTINGS_FILES]
        files += [settings_file.resolve()] if settings_file else []
        settings = map(_FOLDER_SETTING.findall, self.commit.read(files).values())
        named = ["".join(groups).strip() for found in settings for groups in found]
        return [(self._root / each).resolve() for each in named or ["proofs"]]

    def _relocated(self, names: Collection[str]) -> list[Path]:
        """Folders that pins of these functions have left, as when the whole project has moved."""
        endings = {(*name.split("."), PIN) for name in names}
        return sorted(
            {
                path.parents[length - 1]
                for path in self._pin_files
                for length in range(2, len(path.parts))
                if path.parts[-length:] in endings and not path.exists()
            }
        )

    def _pins_in_homes(self) -> dict[str, Path]:
        return {
            ".".join(parts): path
            for home in self._homes
            for path in self._pin_files
            if path.is_relative_to(home) and (parts := path.parent.relative_to(home).parts)
            if not any(part.startswith(".") for part in parts)
        }

    def pin(self, name: str) -> Pin:
        return parse_pin(self._texts[self.folders[name] / PIN], f"the base's pin of {name}")

    def spec(self, name: str) -> str:
        return self._texts.get(self.folders[name] / FILE_NAMES["spec"], "")

    def lean_module(self, parts: Collection[str]) -> str:
        paths = [home.joinpath(*parts).with_suffix(".lean") for home in self._homes]
        return next(reversed(self.commit.read(paths).values()), "")

    def source(self, path: Path) -> str:
        return next(iter(self.commit.read([path.resolve()]).values()), "")
