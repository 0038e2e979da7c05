"""The folder that an agent works in, and what its file tools may do there."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import read_text, write_text

FILE_TOOLS = ("Read", "Edit", "Write")
_LONGEST_FILE = 1_000_000

Files = dict[str, str]


class Refused(Exception):
    """A call that the harness does not allow. The message is for the agent."""


class Scratch:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="leanproof-", ignore_cleanup_errors=True)
        self.path = Path(self._folder.name).resolve()
        self.names = sorted(files)
        self.write(files)

    def close(self) -> None:
        self._folder.cleanup()

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            write_text(self.path / name, text)

    def read(self, name: str) -> str:
        """A file that is gone, is not text or has become a link counts as empty."""
        with suppress(LeanProofError):
            if not (self.path / name).is_symlink():
                return read_text(self.path / name) or ""
        return ""

    def name_of(self, arguments: Mapping[str, Any]) -> str:
        """Which of the folder's files a call is about."""
        given = arguments["file_path"]
        path = Path(os.path.realpath(self.path / given))
        if not path.is_relative_to(self.path):
            raise Refused(f"{given} is outside your working folder, {self.path}")
        if (name := path.relative_to(self.path).as_posix()) not in self.names:
            raise Refused(f"there is no file {name}. The files are: {', '.join(self.names)}")
        return name

    def text_after(self, tool: str, arguments: Mapping[str, Any]) -> str:
        """What the file would hold after a Write or an Edit."""
        if tool == "Write":
            text: str = arguments["content"]
        else:
            text, old = self.read(self.name_of(arguments)), arguments["old_string"]
            # The tool itself would also try near matches, whose result nobody has judged.
            count = text.count(old) if old else 0
            if count == 0 or (count > 1 and not arguments.get("replace_all")):
                raise Refused(f"old_string must occur exactly once, and occurs {count} times")
            text = text.replace(old, arguments["new_string"])
        if len(text) > _LONGEST_FILE:
            raise Refused(f"a file may have {_LONGEST_FILE:,} characters at most")
        return text.replace("\r\n", "\n")
