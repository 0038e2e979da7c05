"""The project's files as they were at an earlier commit."""

import functools
import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from pytest_leanproof.errors import LeanProofError

# Git sets these for its hooks, and they hold only in the folder where it started the hook.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SUBMODULE = "160000"


class Repository:
    def __init__(self, inside: Path, environment: Mapping[str, str]) -> None:
        self._environment = {n: v for n, v in environment.items() if n not in _OF_A_HOOK}
        self.root = inside
        self.root = Path(self.line("rev-parse", "--show-toplevel")).resolve()

    def git(self, *arguments: str, given: bytes = b"") -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=self._environment,
                input=given,
                capture_output=True,
            )
        except OSError as error:
            raise LeanProofError(f"cannot run git: {error}") from error
        if done.returncode:
            raise LeanProofError(f"git: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def line(self, *arguments: str) -> str:
        return os.fsdecode(self.git(*arguments)).rstrip("\r\n")

    def _commit_named(self, ref: str) -> str | None:
        try:
            return self.line("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except LeanProofError:
            return None

    def branch_point(self, ref: str) -> "Commit":
        """The merge base, so that what `ref` has gained since is not held against this branch."""
        tip = self._commit_named(ref)
        if tip is None:
            raise LeanProofError(
                f"git knows no commit named {ref!r}. {self._if_shallow()}"
                "If it is a branch of the remote, run: git fetch origin BRANCH:refs/remotes/origin/"
                "BRANCH, and name it origin/BRANCH."
            )
        # While a merge is being committed, the files already hold both parents' work.
        ours = filter(None, map(self._commit_named, ("HEAD", "MERGE_HEAD")))
        try:
            return Commit(self, self.line("merge-base", tip, *ours))
        except LeanProofError as error:
            raise LeanProofError(
                f"git finds no common ancestor of {ref} and HEAD. {self._if_shallow()}".strip()
            ) from error

    def _if_shallow(self) -> str:
        return (
            "This clone is shallow: run git fetch --unshallow, or give actions/checkout "
            "fetch-depth: 0. "
        ) * (self.line("rev-parse", "--is-shallow-repository") == "true")


class Commit:
    """Paths are those that the files would have in the checkout, with links resolved."""

    def __init__(self, repository: Repository, name: str) -> None:
        self.repository, self.name = repository, name

    @functools.cached_property
    def _entries(self) -> dict[str, list[str]]:
        listing = os.fsdecode(self.repository.git("ls-tree", "-rz", "--full-tree", self.name))
        rows = (row.partition("\t") for row in listing.split("\0") if row)
        return {path: facts.split() for facts, _, path in rows}

    def _within(self, path: Path) -> str | None:
        root = self.repository.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else None

    def covers(self, folder: Path) -> bool:
        """Not if the folder is outside the repository, or in a submodule."""
        above = (self._within(each) or "" for each in (folder, *folder.parents))
        return self._within(folder) is not None and not any(
            self._entries.get(each, [""])[0] == _SUBMODULE for each in above
        )

    def files_ending(self, ending: str) -> list[Path]:
        return [self.repository.root / path for path in self._entries if path.endswith(ending)]

    def read(self, paths: Iterable[Path]) -> dict[Path, str]:
        """Those that exist, with `\\n` line ends and no byte order mark."""
        entries = ((path, self._entries.get(self._within(path) or "")) for path in paths)
        blobs = {path: entry[2] for path, entry in entries if entry and entry[1] == "blob"}
        wanted = "".join(f"{blob}\n" for blob in blobs.values())
        stream = self.repository.git("cat-file", "--batch", given=wanted.encode())
        texts, at = {}, 0
        for path in blobs:
            start = stream.index(b"\n", at) + 1
            if not (size := stream[at:start].split()[-1]).isdigit():
                raise LeanProofError(f"git cannot read {self._within(path)} at {self.name[:10]}")
            at = start + int(size) + 1
            text = stream[start : at - 1].decode("utf-8-sig", errors="replace")
            texts[path] = text.replace("\r\n", "\n")
        return texts
