"""Proofs follow a function that is renamed or moved, and go when it is given up."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

from pytest_leanproof.checker.names import dotted
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.store import journal
from pytest_leanproof.store.files import read_text
from pytest_leanproof.store.folder import FILE_NAMES, Folder, Texts


def evident_moves(gate: Gate, declarations: Sequence[Declaration]) -> list[tuple[str, Declaration]]:
    """Orphaned pins, each with the one function that has no files and makes the same claims."""
    orphans: dict[object, list[str]] = {}
    newcomers: dict[object, list[Declaration]] = {}
    for each in declarations:
        folder = gate.folder(each.name)
        try:
            if each.node and not any(folder.path.glob("*")):  # a killed move may leave it empty
                newcomers.setdefault(frozenset((c.name, c.text()) for c in each.claims), []).append(
                    each
                )
            elif each.is_orphan:
                approvals = folder.pin_in(folder.read()).approvals
                orphans.setdefault(
                    frozenset((n, a.claim) for n, a in approvals.items()), []
                ).append(each.name)
        except LeanProofError:
            continue  # its own item reports that
    moves = []
    for claims, names in orphans.items():
        candidates = newcomers.get(claims, [])
        for name in names:
            # Among several, a function that kept its own name is the one.
            alike = [each for each in candidates if name.endswith(f".{each.qualname}")]
            rivals = [other for other in names if alike and other.endswith(f".{alike[0].qualname}")]
            if len(names) == len(candidates) == 1 or len(alike) == len(rivals) == 1:
                moves.append((name, (alike or candidates)[0]))
    return moves


def move(old: Folder, new: Folder, declaration: Declaration) -> None:
    """As one save, so that a kill leaves no orphan."""
    with new.updating(), journal.writing(new.proofs):
        journal.replace(new.proofs, _moved_files(old, new, declaration))


def _moved_files(old: Folder, new: Folder, declaration: Declaration) -> dict[Path, str | None]:
    """The new folder is complete before the old one goes."""
    texts = old.read()
    if texts == Texts():
        raise LeanProofError(f"{old.name} has no files in {old.shown(old.path)}")
    helpers = [path for path in old.path.glob("*.lean") if path.name not in FILE_NAMES.values()]
    if new.read() != Texts() or any((new.path / path.name).exists() for path in helpers):
        raise LeanProofError(f"{new.shown(new.path)} already has files. Remove them first.")
    name = re.compile(rf"(?<![\w.»]){re.escape(dotted(old.parts))}(?![\w'])")
    heading = f"-- Mirrors {new.shown(declaration.path)}::{declaration.qualname}"

    def renamed(text: str) -> str:
        return name.sub(lambda _: dotted(new.parts), text)

    def moved(text: str) -> str:
        return re.sub(r"\A-- Mirrors .*", lambda _: heading, renamed(text))

    files: dict[Path, str | None] = {
        new.path / path.name: moved(read_text(path) or "") for path in helpers
    }
    lean = {role: text and moved(text) for role, text in vars(texts).items() if role != "pin"}
    files |= new.changes(Texts(), dataclasses.replace(texts, **lean))
    for path in new.proofs.rglob("*.lean"):  # other functions' files may import these
        text = read_text(path) or ""
        if path.parent != old.path and f"import {dotted(old.parts)}." in text:
            files[path] = renamed(text)
    return files | dict.fromkeys(helpers) | old.changes(texts, Texts())


def dropped_claims(folder: Folder, declaration: Declaration) -> list[str]:
    made = {claim.name for claim in declaration.claims}
    return [name for name in folder.pin_in(folder.read()).approvals if name not in made]


def remove(folder: Folder, declaration: Declaration) -> None:
    """Removes an orphaned function's files, or a living one's orphaned claims from its pin."""
    texts = folder.read()
    if declaration.is_orphan:
        folder.save(texts, Texts())
        return
    pin, gone = folder.pin_in(texts), dropped_claims(folder, declaration)
    kept = dataclasses.replace(
        pin,
        approvals={name: each for name, each in pin.approvals.items() if name not in gone},
        witnesses={name: each for name, each in pin.witnesses.items() if name not in gone},
    )
    folder.save(texts, texts.with_pin(kept))
