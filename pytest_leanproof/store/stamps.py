"""Digests of installed files, remembered by size and times as git's index does.

A run then reads no package that has not changed, and a fresh install of the same bytes, as in CI,
still finds its cached results.
"""

import hashlib
import json
import os
import sys
import time
from contextlib import suppress

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.files import cache_root, read_text, write_text

# A file this fresh could change again within one tick of the file system's clock.
_SETTLED_NS = 2_000_000_000


def file_digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class Stamps:
    """One file for each Python environment."""

    def __init__(self) -> None:
        self._file = cache_root() / "stamps" / digest(sys.prefix)
        self._known: dict[str, str] = {}
        self._has_news = False
        with suppress(LeanProofError):
            checksum, _, body = (read_text(self._file) or "").partition("\n")
            if checksum == digest(body):
                self._known = json.loads(body)

    def digest_of(self, path: str, status: os.stat_result) -> str:
        stamp, _, found = self._known.get(path, "").rpartition(" ")
        if stamp != stamp_of(status):
            found = file_digest(path)
            if time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) > _SETTLED_NS:
                self._known[path], self._has_news = f"{stamp_of(status)} {found}", True
        return found

    def save(self) -> None:
        if self._has_news:
            known = {path: each for path, each in [*self._known.items()] if os.path.exists(path)}
            body, self._has_news = json.dumps(known), False
            with suppress(LeanProofError):  # a full or read-only cache only costs time
                write_text(self._file, f"{digest(body)}\n{body}")
