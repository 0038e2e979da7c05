"""The other modelled functions that a claim or a model refers to."""

import inspect
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pytest_leanproof.checker.names import dotted
from pytest_leanproof.differential.signature import read_signature
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.reprove.translate.partners import Partner
from pytest_leanproof.store.folder import Folder


def modelled(session: Session, functions: Iterable[object]) -> Iterator[Partner]:
    """Those of the functions that have a pinned model. Runs beside the real code."""
    project, reader = session.setting.project, session.target.reader
    for function in functions:
        written = inspect.unwrap(function) if callable(function) else None
        if not inspect.isfunction(written) or written is session.target.definition or not reader:
            continue
        module = project.module_name(project.locate(written.__code__.co_filename))
        folder = Folder(project.root, project.proofs, f"{module}.{written.__qualname__}")
        with suppress(LeanProofError):
            if folder.pin_in(folder.read()).model:
                assert callable(function)
                yield Partner(folder.name, function, read_signature(written, reader, bound=False))


def with_imports(text: str, names: Iterable[str]) -> str:
    """A Lean file that also imports the models of these functions."""
    lines = (f"import {dotted([*name.split('.'), 'Model'])}" for name in sorted(set(names)))
    missing = "".join(f"\n{line}" for line in lines if line not in text.splitlines())
    return re.sub(
        r"^import .*", lambda first: first[0] + missing, text, count=1, flags=re.MULTILINE
    )


def imported_models(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The namespace and the text of each other model that the function's files import."""
    for path, text in evidence.loaded.imported.items():
        if text and path.name == "Model.lean":
            yield ".".join(path.parent.relative_to(evidence.folder.proofs).parts), text
