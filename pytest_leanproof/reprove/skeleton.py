"""Lean files for a person to fill in: the types, `Sig`, and a stub for each claim."""

import dataclasses
import re
from collections.abc import Iterable, Sequence

from pytest_leanproof.checker.names import comment_text, dotted, identifier
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.stateful.script import StatefulSignature
from pytest_leanproof.differential.types.records import Declared, EnumType, RecordType
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.reprove.translate.stateful.state import state_name
from pytest_leanproof.store.folder import Folder, Texts

_IMPORTS = {"spec": None, "model": "Spec", "proofs": "Model"}


def lean_file(folder: Folder, role: str, blocks: Iterable[str], heading: str = "") -> str:
    """A whole file in the function's namespace. `role` is "spec", "model" or "proofs"."""
    imported = _IMPORTS[role]
    module = dotted((*folder.parts, imported)) if imported else "LeanProof"
    space = dotted(folder.parts)
    parts = [heading, f"import {module}", f"namespace {space}", *blocks, f"end {space}"]
    return "\n\n".join(filter(None, parts)) + "\n"


def model_heading(evidence: Evidence) -> str:
    declaration = evidence.declaration
    return (
        "-- Mirrors "
        f"{comment_text(evidence.folder.shown(declaration.path))}::{declaration.qualname}"
    )


def signature_blocks(signature: Signature) -> list[str]:
    """The declared types, then `Sig`."""
    return [*declaration_blocks(signature.declared()), f"abbrev Sig := {signature.lean()}"]


def declaration_blocks(declared: Sequence[Declared]) -> list[str]:
    recursive = [
        kind for kind in declared if any(kind in member.walk() for member in kind.members())
    ]
    blocks = []
    for kind in declared:
        if kind not in recursive:
            inner = kind.walk()
            has_equality = not any(each.shape() == "Float" or each in recursive for each in inner)
            roomy = "set_option synthInstance.maxSize 4096 in\n" * (len(inner) > 12)
            blocks.append(roomy + _declaration(kind, "DecidableEq" if has_equality else "BEq"))
        elif kind is recursive[-1]:
            # The kernel does not look through `Py.Dict` and `Py.Set` for a recursive type.
            group = [_without_aliases(_declaration(each, "BEq")) for each in recursive]
            blocks.append("\n\n".join(group if len(group) == 1 else ["mutual", *group, "end"]))
    return blocks


def _without_aliases(text: str) -> str:
    return text.replace("Py.Set ", "List ").replace("Py.Dict ", "List <| Prod ")


def _declaration(kind: Declared, equality: str) -> str:
    if isinstance(kind, EnumType):
        lines = [
            f"inductive {kind.lean()} where",
            *(f"  | {identifier(name)}" for name in kind.names),
        ]
    elif not isinstance(kind, RecordType):
        lines = [f"inductive {kind.lean()} where"]
        for name, fields in kind.constructors():
            binders = "".join(f" ({identifier(n)} : {item.lean()})" for n, item in fields)
            lines.append(f"  | {identifier(name)}{binders}")
    else:
        fields = kind.constructors()[0][1]
        lines = [
            f"structure {kind.lean()} where",
            *(f"  {identifier(n)} : {item.lean()}" for n, item in fields),
        ]
    return "\n".join([*lines, f"  deriving {equality}, Repr, Inhabited"])


def statement_block(claim: ClaimEvidence, body: str = "sorry") -> str:
    docstring = f"/-- {comment_text(claim.text)} -/\n" * bool(claim.text)
    return f"{docstring}def Claim.{identifier(claim.name)} (f : Sig) : Prop :=\n  {body}"


def theorem_block(claim: str, proof: str = "sorry") -> str:
    name = identifier(claim)
    return f"theorem {name} : Claim.{name} model := by\n  {proof}"


def with_blocks(text: str, blocks: list[str]) -> str:
    """`text` with the blocks before its last `end`."""
    ends = list(re.finditer(r"^end\b", text, re.MULTILINE))
    cut = ends[-1].start() if ends else len(text)
    return "\n\n".join([text[:cut].rstrip("\n"), *blocks, text[cut:]]) if blocks else text


def model_stubs(signature: Signature) -> list[str]:
    if not isinstance(signature, StatefulSignature):
        binders = signature.lean_binders()
        return [f"def model : Sig :={f' fun {binders} =>' * bool(binders)}\n  sorry"]
    state, call, trace = state_name(signature), signature.calls.call, signature.trace
    given = [(identifier(p.name), p.type.lean()) for p in signature.made_with.parameters]
    names = " ".join(name for name, _ in given)
    arms = (
        f"\n  | .{' '.join(map(identifier, [label, *(name for name, _ in fields)]))} => sorry"
        for label, fields in call.constructors()
    )
    return [
        f"structure {state} where\n  -- A field for each thing that the object remembers.",
        f"def init{''.join(f' ({n} : {t})' for n, t in given)} : Py.Result {state} :=\n  sorry",
        "/-- What a call returns or raises, and the state that it leaves. -/\n"
        f"def step (self : {state}) : {call.lean()} → Py.Result {trace.reply.lean()} × {state}"
        + "".join(arms),
        f"def view (self : {state}) : {trace.view.lean()} :=\n  sorry",
        f"def model : Sig := {f'fun {names} => Py.run (init {names})' if names else 'Py.run init'}"
        " step view",
    ]


def _stub_of(signature: Signature) -> str:
    """The body of a statement that is still to be written."""
    if not isinstance(signature, StatefulSignature):
        return "sorry"
    inputs, calls = signature.lean_binders(), identifier(signature.parameters[-1].name)
    lines = (
        f"∀ {inputs} trace, f {inputs} = .ok trace → one of:",
        "  ∀ self ∈ Py.views trace, …",
        f"  ∀ e ∈ Py.events {calls} trace, … e.before, e.call, e.reply, e.after …",
        f"  … Py.events {calls} trace … Py.lastView trace …",
    )
    return "".join(f"-- {line}\n  " for line in lines) + "sorry"


def with_skeleton(evidence: Evidence) -> Texts:
    """Adds what is missing, and leaves all that is there."""
    assert evidence.signature
    folder, texts = evidence.folder, evidence.texts
    signature = evidence.signature
    if texts.spec is None:
        signature = signature.changing(evidence.changed_arguments)
    spec = texts.spec or lean_file(folder, "spec", signature_blocks(signature))
    proofs = texts.proofs or lean_file(folder, "proofs", [])

    def mentions(text: str, *names: str) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names)

    claims = evidence.claims.values()
    unstated = [
        c for c in claims if not (c.statement or mentions(spec, f"Claim.{identifier(c.name)}"))
    ]
    unproved = [
        c.name
        for c in claims
        if not (c.info.is_bounded or c.info.known_bug or mentions(proofs, c.name, f"bug_{c.name}"))
    ]
    return dataclasses.replace(
        texts,
        spec=with_blocks(spec, [statement_block(c, _stub_of(signature)) for c in unstated]),
        model=texts.model
        or lean_file(folder, "model", model_stubs(signature), model_heading(evidence)),
        proofs=with_blocks(proofs, list(map(theorem_block, unproved))),
    )
