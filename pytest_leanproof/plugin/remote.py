"""What changes when xdist's workers have their own copy of the project."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.classes import strings_in
from pytest_leanproof.source.fingerprint import Reach
from pytest_leanproof.source.foreign import source_texts
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.files import read_text
from pytest_leanproof.store.folder import PIN


def is_remote(spec: Any) -> bool:
    """`spec` is execnet's."""
    return bool(not spec.popen or spec.chdir or spec.via)


def refuse_lost_writes(config: pytest.Config, specs: Sequence[Any]) -> None:
    if any(map(is_remote, specs)):
        raise pytest.UsageError(
            "--reprove cannot use remote workers: they would write to their own copies of the "
            "project. Use -n for the cores of this machine."
        )
    if config.option.dist == "each" and len(specs) > 1:
        raise pytest.UsageError(
            "--reprove cannot use --dist each: every worker would write the same files."
        )


def copy_digest(index: Index, declarations: Sequence[Declaration]) -> str:
    """Of the claims, the code that they reach, the Lean files and the pins."""
    root, proofs = index.project.root, index.project.proofs
    parts: list[object] = [each.name for each in declarations]
    for each in declarations:
        if each.node:
            parts.append(Reach(index).add(each.units(index)).fingerprint())
            parts += [each.claim_digest(claim, index) for claim in each.claims]
            if sources := each.option("sources"):
                with suppress(LeanProofError):  # its item reports that
                    parts.append(sorted(source_texts(root, strings_in(sources)).items()))
    for path in sorted(proofs.rglob("*"), key=lambda path: path.parts):
        inner = path.relative_to(proofs).parts
        if (path.suffix == ".lean" or path.name == PIN) and not any(p[0] == "." for p in inner):
            with suppress(LeanProofError):
                parts += [inner, read_text(path)]
    return digest(repr(parts))
