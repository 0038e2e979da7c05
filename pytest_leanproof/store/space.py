"""Keeps the cache within its limit, and clears it. Nothing that a running gate uses is removed."""

import atexit
import functools
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import cache_root

_DEFAULT_MEGABYTES = 1000
_HOUR = 3600
# Each part, where its entries are, and for how long after its last use an entry may be needed.
_PARTS = {"results": ("*/*", 0), "agent": ("*/*", 3 * _HOUR), "builds": ("*", 24 * _HOUR)}


@dataclass(frozen=True)
class Entry:
    part: str
    path: Path
    size: int
    used: float


def limit() -> int:
    """In bytes. Lean itself does not count."""
    given = os.environ.get("LEANPROOF_CACHE_MEGABYTES") or str(_DEFAULT_MEGABYTES)
    if not given.isdecimal():
        raise LeanProofError(f"LEANPROOF_CACHE_MEGABYTES is {given!r}, and must be a whole number")
    return int(given) * 1_000_000


def measure(part: str, path: Path) -> Entry:
    stats = []
    within = (Path(up, name) for up, folders, files in os.walk(path) for name in folders + files)
    for each in (path, *within):
        with suppress(OSError):
            stats.append(each.lstat())
    size = sum(each.st_size for each in stats)
    return Entry(part, path, size, max((each.st_mtime for each in stats), default=0))


def entries() -> Iterator[Entry]:
    for part, (pattern, _) in _PARTS.items():
        if not (folder := cache_root() / part).is_symlink():  # a link leads to another's cache
            yield from (measure(part, path) for path in folder.glob(pattern))


@functools.cache
def hold(build: Path) -> None:
    """Marks the build as in use until this process ends, however it ends."""
    from filelock import FileLock  # slow to import, and an unchanged run starts no checker

    path = build / "users" / uuid.uuid4().hex
    with suppress(OSError):  # a cache that cannot be written cannot be cleared either
        lock = FileLock(path, thread_local=False)
        lock.acquire()
        atexit.register(_remove, path)
        atexit.register(lock.release)


def is_held(build: Path) -> bool:
    from filelock import FileLock

    try:
        for path in build.glob("users/*"):
            with FileLock(path, blocking=False):
                pass
    except OSError:  # as filelock's Timeout is
        return True
    return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            # Renamed first, so that nobody finds half of it.
            shutil.rmtree(path.rename(path.with_name(f"{uuid.uuid4().hex}.gone")))
        else:
            path.unlink()


def trim(*, keep: Path | None = None) -> None:
    """Removes the oldest entries until the rest fit. What may be in use does not count."""
    idle = [
        each
        for each in entries()
        if time.time() - each.used >= _PARTS[each.part][1]
        and each.path != keep
        and not (each.part == "builds" and is_held(each.path))
    ]
    excess = sum(each.size for each in idle) - limit()
    for each in sorted(idle, key=lambda each: each.used):
        if excess > 0:
            _remove(each.path)
            excess -= each.size


def trim_now_and_then() -> None:
    stamp = cache_root() / "trimmed"
    with suppress(OSError):
        if not stamp.exists() or time.time() - stamp.stat().st_mtime > _HOUR:
            stamp.touch()
            trim()


def clear(*, keep: Path | None) -> tuple[int, list[Path]]:
    """The bytes freed, and what is in use and stays. With no build to `keep`, Lean goes too."""
    found = [each for each in entries() if each.path != keep]
    held = [build for build in cache_root().glob("builds/*") if is_held(build)]
    if keep is None:
        found += [measure(name, cache_root() / name) for name in ("lean", "download", "building")]
    freed, kept = 0, []
    for each in (each for each in found if each.path.exists()):
        if each.path in held or (held and each.part in ("lean", "agent")):
            kept.append(each.path)
        else:
            _remove(each.path)
            freed += each.size * (not each.path.exists())
    return freed, kept
