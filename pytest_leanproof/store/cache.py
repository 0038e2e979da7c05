"""Passes that need not be checked again. They live in the user's cache, never in the project."""

__lazy_modules__ = ["pytest_leanproof.store.space"]  # an unchanged run does without it

import json
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.dependencies import Dependency, state_of
from pytest_leanproof.store.files import cache_root, read_text, write_text
from pytest_leanproof.store.space import trim_now_and_then


class ResultCache:
    """One entry a function and checkout, so the cache does not grow with edits."""

    def __init__(self, project: Path, environment: Mapping[str, str]) -> None:
        self._folder = cache_root() / "results" / digest(str(project))
        self._environment = environment
        self._states: dict[Dependency, str] = {}

    def get(self, name: str, key: str) -> Any:
        try:
            checksum, _, body = (read_text(self._folder / digest(name)) or "").partition("\n")
        except LeanProofError:
            return None
        if checksum != digest(key + body):
            return None
        entry = json.loads(body)
        if all(self._state(tuple(used)) == state for used, state in entry["dependencies"]):
            return entry["result"]
        return None

    def put(self, name: str, key: str, dependencies: Mapping[Dependency, str], result: Any) -> None:
        body = json.dumps({"dependencies": list(dependencies.items()), "result": result})
        with suppress(LeanProofError):  # a full or read-only cache only costs time
            write_text(self._folder / digest(name), f"{digest(key + body)}\n{body}")
            trim_now_and_then()

    def drop(self, name: str) -> None:
        with suppress(OSError):
            (self._folder / digest(name)).unlink()

    def _state(self, dependency: Dependency) -> str:
        if dependency not in self._states:
            self._states[dependency] = state_of(dependency, self._environment)
        return self._states[dependency]


def refuse_tracked_cache(project: Path) -> None:
    """A commit could otherwise bring its own results, or its own checker."""
    root = cache_root().resolve()
    checkout = next((up for up in (project, *project.parents) if (up / ".git").exists()), None)
    if checkout is None or not root.is_relative_to(checkout):
        return
    command = ["git", "--literal-pathspecs", "ls-files", "--", str(root)]
    try:
        tracked = subprocess.run(command, cwd=checkout, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        tracked = b"unknown"
    if tracked:
        raise LeanProofError(
            f"the cache {root} is inside the repository, and git does not confirm that none of it "
            "is tracked.\nSet LEANPROOF_CACHE_DIR to a folder outside the repository."
        )
