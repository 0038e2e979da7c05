"""The words for each problem: what happened, on which input, and what to do next."""

import textwrap
from collections.abc import Iterator

from pytest_leanproof.checker.loaded import Note
from pytest_leanproof.checker.names import identifier
from pytest_leanproof.differential.findings import Finding
from pytest_leanproof.differential.messages import Unreached
from pytest_leanproof.differential.outcomes import told
from pytest_leanproof.differential.stateful.script import StatefulSignature
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.gate.verdict import Problem

REPROVE = "run: pytest --reprove"
TRY_REPROVE = "Run: pytest --reprove\nFor what that leaves"
_LONGEST_NOTE = 3000


def _mend(evidence: Evidence) -> str:
    by_hand = f"leanproof brief {evidence.declaration.name}"
    return f"{TRY_REPROVE} to you or your coding agent, run: {by_hand}"


def error(text: str) -> Problem:
    return Problem("error", text)


def function_is_gone(evidence: Evidence) -> Problem:
    name = evidence.declaration.name
    return Problem(
        "orphaned",
        f"{name} is pinned, but the source has no such function with @proves",
        f"Restore it. If it was renamed or moved, {REPROVE}\n"
        f"To give up its claims, run: leanproof remove {name}",
        path=evidence.folder.file("pin"),
    )


def claim_is_gone(evidence: Evidence, name: str) -> Problem:
    return Problem(
        "orphaned",
        f"claim {name} is pinned, but the source no longer makes it: "
        f"{evidence.pin.approvals[name].claim}",
        f"Restore it. To give it up, run: leanproof remove {evidence.declaration.name}",
        name,
    )


def lean_note(evidence: Evidence, note: Note) -> Problem:
    text = (
        note.message
        if len(note.message) < _LONGEST_NOTE
        else f"{note.message[:1000]}\n...\n{note.message[-1500:]}"
    )
    remedy = "Remove it from the file." if note.status == "rejected" else _mend(evidence)
    places = evidence.loaded.places.items()
    above = (
        (line, name) for name, (path, line) in places if path == note.path and line <= note.line
    )
    _, within = max(above, default=(0, ""))
    is_open = note.status == "unproved" and within in evidence.claims
    so = f"\nSo claim {within} is not proved. That does not make it false." * is_open
    message = f"{note.path}:{note.line}: {text}{so}"
    return Problem(note.status, message, remedy, path=note.path, line=note.line)


def kernel_dispute(text: str) -> Problem:
    return Problem(
        "rejected",
        f"what runs is not what was proved: {text}",
        "Write the model with other operations, and report this as a bug of pytest-leanproof.",
    )


def unpinned(evidence: Evidence) -> Problem:
    what = (
        "no model yet"
        if evidence.texts.model is None or evidence.texts.spec is None
        else "not pinned yet"
    )
    return Problem("unpinned", what, REPROVE.capitalize())


def unusable(evidence: Evidence, role: str, reason: str) -> Problem:
    path = evidence.folder.file(role)
    return Problem("unproved", f"{path} cannot be used: {reason}", _mend(evidence), path=path)


def signature_differs(evidence: Evidence) -> Problem:
    assert evidence.signature
    path, line = evidence.loaded.places.get("Sig", (evidence.folder.file("spec"), 1))
    types = "".join(
        f"\n  {kind.name}: {', '.join(kind.labels())}" for kind in evidence.signature.declared()
    )
    return Problem(
        "drift",
        f"{path}:{line}: Sig does not fit the function's annotations, which need\n"
        f"  abbrev Sig := {evidence.signature.lean()}"
        + f"\nwith these constructors or fields, in this order:{types}"
        * bool(types),
        _mend(evidence),
        path=path,
        line=line,
    )


def finding(evidence: Evidence, found: Finding) -> Problem:
    did, model = told(found.call, found.happened), evidence.folder.file("model")
    if_meant = f"Undo the change. If it is meant, update {model} or {REPROVE}"
    match found.kind:
        case "unsteady":
            said = (
                f"the function is not deterministic: it gives two answers to one input\n{did}, "
                f"and later {found.detail}"
            )
            what = "error", said, "Pass in what varies (time, randomness, state) as an argument."
        case "effect":
            what = (
                "error",
                f"the function is impure, and was stopped\n{did}",
                "Move that out of the function. If it is safe on any input, add "
                f"effects={list(found.names)} to the claim.",
            )
        case "fatal":
            what = "error", did, "Make the function return, or raise an Exception, on this input."
        case "assumption":
            said = f"claim {found.claim}: `assuming` raised {found.detail}\nfor {found.call}"
            what = "error", said, "Make `assuming` return False there."
        case "no condition":
            hint = "Return the condition itself: is all(...), () or `return` missing?"
            remedy = "Mend the claim." if found.detail.startswith("reads") else hint
            what = "error", f"claim {found.claim} {found.detail}\nfor {found.call}", remedy
        case "panic":
            said = f"the model panics on {found.call}\n{found.detail}"
            what = "rejected", said, f"Handle that case in {model}: use xs[i]? in place of xs[i]!"
        case "stuck":
            said = f"{did}\nThe model gives no answer: {found.detail}"
            what = "drift", said, f"Make {model} finish on this input."
        case "hang":
            said = f"{did}: it hangs on a small input\nThe model {found.modelled}."
            what = "drift", said, "Make the function finish on this input."
        case "mistyped":
            said = did + f"\nThe model {found.modelled}." * bool(found.modelled)
            what = "drift", said, "Fix the function, or its annotations."
        case _ if found.names:
            what = (
                "drift",
                f"{did}\nThe model {found.modelled}, and leaves its arguments as they are.",
                "Work on a copy. If the change is meant, Sig must return an `Outcome` (see "
                "docs/types.md).",
            )
        case _:
            decided = all(
                c.counterexample is None
                and (c.info.form != "words" or (c.statement and not c.obstacle))
                for c in evidence.claims.values()
            )
            objection = " No claim objects to this, on the inputs tried." * decided
            what = "drift", f"{did}\nThe model {found.modelled}.{objection}", if_meant
    return Problem(*what, claim=found.claim or None, call=found.call)


def counterexample(evidence: Evidence, claim: ClaimEvidence) -> Problem:
    found = claim.counterexample
    assert found
    lines = [f"claim {claim.name}: {claim.text}", *found.lines]
    if found.modelled:
        edited = ", so this came with your edit" * bool(
            evidence.pin.model and evidence.changed_code()
        )
        lines.append(f"The {'pinned ' * bool(evidence.pin.model)}model {found.modelled}{edited}.")
    if claim.info.known_bug:
        remedy = (
            f"The bug is known, but theorem bug_{claim.name} does not yet show it in the model. "
            f"{REPROVE.capitalize()}"
        )
    else:
        remedy = (
            'Fix the function. To accept it for now, add known_bug="..." to the claim,\n'
            "then run: leanproof approve && pytest --reprove"
        )
    return Problem("counterexample", "\n".join(lines), remedy, claim.name, call=found.call or None)


def no_statement(evidence: Evidence, claim: ClaimEvidence) -> Problem:
    path = evidence.folder.file("spec")
    return Problem(
        "unapproved",
        f"claim {claim.name} has no finished `def Claim.{identifier(claim.name)}` in {path}",
        _mend(evidence),
        claim.name,
        path,
    )


def unapproved(evidence: Evidence, claim: ClaimEvidence) -> Problem:
    assert claim.statement
    approval = evidence.pin.approvals.get(claim.name)
    if approval is None:
        why = "is new"
    elif approval.meaning != claim.statement.meaning:
        why = "has a Lean statement that means something else than was approved"
    else:
        why = (
            "has changed in Python since it was approved: its words, its options, what they use, "
            "or the input types"
        )
    remedy = f"Run: leanproof approve {evidence.declaration.name}"
    return Problem("unapproved", f"claim {claim.name} {why}", remedy, claim.name)


def says_something_else(evidence: Evidence, claim: ClaimEvidence, prefix: str) -> Problem:
    assert claim.statement
    name, statement = identifier(prefix + claim.name), f"Claim.{identifier(claim.name)} model"
    expected = {"": statement, "bug_": f"¬ {statement}", "witness_": claim.statement.witness_goal}[
        prefix
    ]
    path, line = evidence.loaded.places.get(
        prefix + claim.name, (evidence.folder.file("proofs"), 1)
    )
    message = f"{path}:{line}: {name} is not a theorem of the type `{expected}`"
    return Problem(
        "rejected", message, f"Write: theorem {name} : {expected}", claim.name, path, line
    )


def no_witness(evidence: Evidence, claim: ClaimEvidence) -> Problem:
    assert claim.statement
    cause = (
        "no input was found that meets its assumptions and on which the calls that it speaks of "
        "return"
    )
    if claim.statement.inputs is None or (claim.met is None and claim.obstacle):
        cause = f"no witness could be searched for, since {claim.obstacle}"
    goal = textwrap.indent(claim.statement.witness_goal, "    ")
    remedy = (
        "Correct its assumptions. If they can hold, give such an input as examples=[...] in the "
        "claim, "
        f"or prove in {evidence.folder.file('proofs')}:\n  theorem "
        f"{identifier('witness_' + claim.name)} :\n{goal}"
    )
    if claim.info.is_bounded:
        remedy = "Correct its assumptions, or its bound."
    return Problem("rejected", f"claim {claim.name} may be vacuous: {cause}", remedy, claim.name)


def partner_is_unpinned(claim: ClaimEvidence, partner: str) -> Problem:
    return Problem(
        "unproved",
        f"claim {claim.name} is about {partner} too, but not about its pinned model",
        f"{REPROVE.capitalize()}\nIn a statement that you write, import {partner}.Model and call "
        f"{partner}.model.",
        claim.name,
    )


def bug_is_gone(claim: ClaimEvidence) -> Problem:
    return Problem(
        "unproved",
        f"claim {claim.name} is marked known_bug, but the code breaks it on no input tried",
        "If the bug is fixed, remove known_bug, then run: leanproof approve && pytest --reprove",
        claim.name,
    )


def not_proved(evidence: Evidence, claim: ClaimEvidence) -> Problem:
    assert claim.statement
    name, path = identifier(claim.name), evidence.folder.file("proofs")
    if claim.info.is_bounded:
        cases, met = claim.bounded or (0, 0)
        why = claim.obstacle or f"the model is known to meet it on only {met} of its {cases} cases"
        return Problem(
            "unproved",
            f"claim {claim.name} is bounded, but {why}",
            "Mend the statement or the model.",
            claim.name,
        )
    if claim.statement.bug == "proved":
        why = f"bug_{claim.name} refutes it for the model, but the code breaks it on no input tried"
    elif claim.statement.proof == "missing":
        why = f"`theorem {name} : Claim.{name} model` is missing from {path}"
    else:
        why = f"theorem {name} rests on `sorry`"
    return Problem("unproved", f"claim {claim.name}: {why}", _mend(evidence), claim.name, path)


def unreached(evidence: Evidence, place: Unreached) -> Problem:
    path = evidence.folder.shown(place.path)
    return Problem(
        "unexercised",
        f"{path}:{place.line}: `{place.source}` {place.what} on any input that was compared",
        "Give an input that gets there as examples=[(...)] in a claim.\n"
        f"If none can, run: leanproof approve {evidence.declaration.name}",
        path=path,
        line=place.line,
    )


def too_few_cases(evidence: Evidence) -> Problem:
    return Problem(
        "unexercised",
        f"only {evidence.cases} cases could be compared; {evidence.too_costly} were too costly, "
        "and any others were refused by the parameters' types or left for lack of time",
        "Narrow the parameters with Annotated, or allow more time with --leanproof-seconds.",
    )


def notes(evidence: Evidence) -> Iterator[str]:
    """What a reader should know, and that fails nothing."""
    for claim in evidence.claims.values():
        if claim.obstacle and claim.info.form == "words":
            yield f"claim {claim.name} is not evaluated on the real code, since {claim.obstacle}"
    if evidence.declaration.option("command"):
        yield "coverage is unknown, since the code is a command: some of it may never have run"
    if isinstance(evidence.signature, StatefulSignature) and evidence.signature.making.left_out:
        yield f"no claim covers calls of {', '.join(evidence.signature.making.left_out)}"
    if evidence.kernel_stuck:
        yield f"the kernel could not reduce the model on {evidence.kernel_stuck} small inputs"
    if foreign := [each for each in evidence.unreached if not each.first_party]:
        places = ", ".join(dict.fromkeys(f"{each.path.name}:{each.line}" for each in foreign[:5]))
        yield f"no input reached {len(foreign)} places in third-party code, such as {places}"
