"""What the worker needs to set itself up as pytest did."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.source.project import Project
from pytest_leanproof.store.dependencies import state_of

_NOT_INHERITED = ("PYTEST_ADDOPTS", "PYTEST_XDIST_", "COV_CORE_", "COVERAGE_PROCESS_")
# This argument can stop a worker, but changes no result.
TRACELESS = "-ppytest_leanproof.gate.traceless"


@dataclass(frozen=True)
class Launch:
    project: Project
    settings_file: Path | None
    pytest_arguments: tuple[str, ...]
    # The values of the options that conftest files have added.
    options: Mapping[str, object]
    sys_path: tuple[str, ...]
    environment: Mapping[str, str]

    def inherited(self) -> dict[str, str]:
        """The environment, but for what would make a process a part of this pytest run."""
        return {n: v for n, v in self.environment.items() if not n.startswith(_NOT_INHERITED)}

    def identity(self) -> str:
        """All but the environment, of which a pass depends only on what was read."""
        settings = self.settings_file and state_of(("content", str(self.settings_file)), {})
        return repr(
            (
                self.project,
                settings,
                [each for each in self.pytest_arguments if each != TRACELESS],
                sorted(self.options.items()),
                self.sys_path,
            )
        )
