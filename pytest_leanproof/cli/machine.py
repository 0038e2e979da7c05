"""`setup`, `library` and `cache`."""

import argparse
from collections import Counter

from pytest_leanproof.checker.toolchain import build_folder
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store import space
from pytest_leanproof.store.files import cache_root
from pytest_leanproof.store.package import lean_package


def setup(options: argparse.Namespace) -> int:
    from pytest_leanproof.checker.install import set_up

    toolchain = set_up(lambda line: print(line, flush=True))
    space.trim(keep=build_folder())
    print(f"Lean {toolchain.version} and the checker are ready.")
    return 0


def library(options: argparse.Namespace) -> int:
    print(lean_package())
    return 0


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def cache_lines() -> list[str]:
    sizes: Counter[str] = Counter()
    for each in space.entries():
        sizes[each.part] += each.size
    names = {"results": "results", "agent": "the agent's transcripts", "builds": "builds"}
    return [
        f"{cache_root()} (LEANPROOF_CACHE_DIR)",
        ", ".join(f"{name} {_megabytes(sizes[part])}" for part, name in names.items()),
        f"Limit: {_megabytes(space.limit())} (LEANPROOF_CACHE_MEGABYTES), "
        "not counting Lean and what was used lately",
    ]


def cache(options: argparse.Namespace) -> int:
    if options.action == "show":
        if options.all:
            raise LeanProofError("--all goes with: leanproof cache clear")
        print("\n".join(cache_lines()))
        return 0
    from filelock import FileLock, Timeout

    try:
        with FileLock(cache_root() / "setup.lock", blocking=False):
            freed, kept = space.clear(keep=None if options.all else build_folder())
    except Timeout as error:
        raise LeanProofError("`leanproof setup` is running. Try again when it is done.") from error
    except OSError as error:
        raise LeanProofError(f"cannot clear {cache_root()}: {error}") from error
    print(f"Freed {_megabytes(freed)}.")
    for path in kept:
        print(f"Left {path}, since a run may be using it.")
    return 0
