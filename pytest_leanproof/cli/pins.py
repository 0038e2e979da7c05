"""`approve`, `remove` and `move`: the decisions that are a person's to make."""

import argparse

from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.decide import decide
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.reprove import moving
from pytest_leanproof.reprove.automation.stating import evidence_to_review
from pytest_leanproof.reprove.review import questions
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.store.folder import Folder


def confirm(question: str, options: argparse.Namespace) -> bool:
    if options.yes:
        return True
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print("\nNo answer. To accept without being asked, add --yes.")
        return False


def approve(workspace: Workspace, options: argparse.Namespace) -> int:
    gate = workspace.gate
    chosen = workspace.chosen(options.name)
    waiting = [each for each in chosen if not each.is_orphan and not gate.cached(each)]
    accepted = unfinished = 0
    # These are sure to have a question, so it need not wait for the others to be examined.
    first = [each for each in waiting if _is_reworded(gate.folder(each.name), each)]
    for group in filter(None, (first, [each for each in waiting if each not in first])):
        for evidence in workspace.for_each(lambda d: evidence_to_review(gate, d, print), group):
            yes, no = _review(evidence, options)
            accepted, unfinished = accepted + yes, unfinished + no
    if accepted:
        print(f"Recorded {accepted}. Next, run: pytest --reprove")
    elif not unfinished:
        print("Nothing is waiting for approval.")
    return int(unfinished > 0)


def _is_reworded(folder: Folder, declaration: Declaration) -> bool:
    try:
        approved = {each.claim for each in folder.pin_in(folder.read()).approvals.values()}
    except LeanProofError:  # its examination says why
        return False
    return any(claim.text() not in approved for claim in declaration.claims)


def _review(evidence: Evidence, options: argparse.Namespace) -> tuple[int, int]:
    """How many questions were accepted, and how many were declined or could not be put."""
    name = evidence.declaration.name
    if evidence.error:
        print(f"{name}: error\n{evidence.error}\n")
        return 0, 1
    if unstated := [claim.name for claim in evidence.claims.values() if claim.statement is None]:
        print(f"{name}: no finished Lean statement to approve for {', '.join(unstated)}")
        for problem in decide(evidence).problems:
            if problem.path == evidence.folder.file("spec") or evidence.texts.spec is None:
                print(f"{problem.message}\n{problem.remedy}\n")
    pin, asked, accepted = evidence.pin, questions(evidence), 0
    for question in asked:
        print(f"== {question.title}\n{question.text}\n", flush=True)
        if confirm("Approve?", options):
            pin, accepted = question.accept(pin), accepted + 1
    if accepted:
        evidence.folder.save(evidence.texts, evidence.texts.with_pin(pin))
    return accepted, len(asked) - accepted


def remove(workspace: Workspace, options: argparse.Namespace) -> int:
    declaration = workspace.only(options.name)
    folder = workspace.gate.folder(declaration.name)
    if declaration.error:
        raise LeanProofError(f"{declaration.name} is still in the source: {declaration.error}")
    if declaration.is_orphan:
        question = f"Delete the statements, model, proofs and pin in {folder.shown(folder.path)}?"
    elif dropped := moving.dropped_claims(folder, declaration):
        question = f"Give up these claims of {declaration.name}: {', '.join(dropped)}?"
    else:
        raise LeanProofError(
            f"{declaration.name} still makes every pinned claim. First remove @proves from the "
            "source."
        )
    if not confirm(question, options):
        return 1
    moving.remove(folder, declaration)
    print(f"Removed from {folder.shown(folder.path)}.")
    return 0


def move(workspace: Workspace, options: argparse.Namespace) -> int:
    old, new = workspace.only(options.old), workspace.only(options.new)
    if not old.is_orphan or new.is_orphan:
        raise LeanProofError(
            "OLD must be pinned and gone from the source, and NEW must have @proves"
        )
    moving.move(workspace.gate.folder(old.name), workspace.gate.folder(new.name), new)
    print(f"Moved the proofs of {old.name} to {new.name}. Next, run: pytest --reprove")
    return 0
