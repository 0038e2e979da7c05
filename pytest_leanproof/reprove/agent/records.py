"""What outlasts a conversation, in the user's cache: its transcript and its best attempt."""

import json
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.files import cache_root, read_text, write_text


class Records:
    """One folder for each function and checkout. A new transcript replaces the last."""

    def __init__(self, project: Path, name: str) -> None:
        plain = re.sub(r"[^\w.]+", "_", name)[-100:]
        self.folder = cache_root() / "agent" / digest(str(project))[:12] / plain
        self.transcript = self.folder / "transcript.md"
        self._mode = "w"
        self._lock = threading.Lock()

    def record(self, kind: str, text: str) -> None:
        with self._lock, suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with self.transcript.open(self._mode, encoding="utf-8", errors="replace") as file:
                file.write(f"## {kind}\n\n{text.rstrip()}\n\n")
            self._mode = "a"

    def keep(self, files: Mapping[str, str]) -> None:
        with suppress(LeanProofError):  # a full cache must not undo work that the gate accepts
            for name, text in files.items():
                write_text(self.folder / name, text.encode(errors="replace").decode())

    def remember(self, topic: str, about: object, value: object) -> None:
        self.keep({f"{topic}.json": json.dumps([digest(repr(about)), value])})

    def recall(self, topic: str, about: object) -> Any:
        """What was remembered, if it was about the same thing."""
        try:
            key, value = json.loads(read_text(self.folder / f"{topic}.json") or "")
        except (LeanProofError, ValueError, TypeError):
            return None
        return value if key == digest(repr(about)) else None
