"""Lines that appear while an item runs, although pytest captures its output."""

import os
import sys
from contextlib import suppress

import pytest


class Progress:
    """Writes to the standard error as it is when this is made."""

    def __init__(self, config: pytest.Config) -> None:
        self._descriptor: int | None = None
        # pytest has begun a line of its own.
        self.is_mid_line = True
        with suppress(OSError, ValueError):
            if config.option.verbose >= 0 and sys.__stderr__:
                descriptor = self._descriptor = os.dup(sys.__stderr__.fileno())
                config.add_cleanup(lambda: os.close(descriptor))

    def __call__(self, line: str) -> None:
        if self._descriptor is not None:
            plain = "".join(char if char.isprintable() else " " for char in line)
            start, self.is_mid_line = "\n" * self.is_mid_line, False
            with suppress(OSError):
                os.write(self._descriptor, f"{start}{plain}\n".encode())
