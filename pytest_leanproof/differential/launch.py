"""What the worker needs to set itself up as pytest did."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.source.project import Project
from pytest_leanproof.store.dependencies import state_of


@dataclass(frozen=True)
class Launch:
    project: Project
    settings_file: Path | None
    pytest_arguments: tuple[str, ...]
    # The values of the options that conftest files have added.
    options: Mapping[str, object]
    sys_path: tuple[str, ...]
    environment: Mapping[str, str]

    def identity(self) -> str:
        """All but the environment, of which a pass depends only on what was read."""
        settings = self.settings_file and state_of(("content", str(self.settings_file)), {})
        return repr(
            (
                self.project,
                settings,
                self.pytest_arguments,
                sorted(self.options.items()),
                self.sys_path,
            )
        )
