"""Brings Proofs.lean up to date with a model: old proofs where they hold, else automation."""

import dataclasses
import re
from collections.abc import Callable, Sequence

from pytest_leanproof.checker.loaded import Loaded, Statement
from pytest_leanproof.checker.names import KEYWORDS, dotted, identifier
from pytest_leanproof.differential.stateful.script import StatefulSignature
from pytest_leanproof.differential.types.records import EnumType
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.reprove.automation.blocks import (
    Block,
    block_named,
    definitions_in,
    with_block,
    without,
)
from pytest_leanproof.reprove.automation.invariants import Invariant, parameter_names_in_lean
from pytest_leanproof.reprove.automation.partners import imported_models
from pytest_leanproof.reprove.automation.scripts import LEFT_OPEN, Goal
from pytest_leanproof.reprove.automation.search import Search
from pytest_leanproof.reprove.automation.stateful.scripts import ATTEMPT, ClassGoal, class_goal
from pytest_leanproof.reprove.automation.stating import real_code
from pytest_leanproof.reprove.automation.translation import invariants_of
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.reprove.skeleton import lean_file
from pytest_leanproof.reprove.translate.stateful.statements import input_names
from pytest_leanproof.reprove.translate.text import plain_name

_LOOP = re.compile(r"\b(List\.foldl|Py\.forEach|Py\.whileLoop)")
_TABLE = re.compile(r"^def \S+ : \S+ → .*\n +\| \.", re.MULTILINE)


def is_placeholder(block: Block) -> bool:
    """A stub, or the attempt that automation left: nothing that a person would miss."""
    paths = rf"(simp only .*\s+py_paths|{ATTEMPT})"
    attempt = rf"(intro|unfold) .*\s+{paths}\s+{LEFT_OPEN}( \[.*)?"
    return bool(re.search(rf"model := by\s+(sorry|{attempt})\s*\Z", block.text))


def is_settled(claim: ClaimEvidence) -> bool:
    statement = claim.statement
    if statement is None or claim.info.is_bounded:
        return True
    return (statement.bug if claim.counterexample else statement.proof) == "proved"


def prove_all(job: Job, evidence: Evidence, keep: Callable[[str], None]) -> tuple[str, list[str]]:
    """A text for Proofs.lean, and what was gained. `evidence` is about a model that runs.

    `keep` is given the text so far after each gain.
    """
    proofs = evidence.texts.proofs or lean_file(job.folder, "proofs", [])
    unsettled = [claim for claim in evidence.claims.values() if not is_settled(claim)]
    gained = []
    for claim in unsettled:
        name, other = claim.name, f"bug_{claim.name}"
        name, other = (other, name) if claim.counterexample else (name, other)
        goal = _goal(evidence, claim)
        search = _search(job, evidence, claim, goal, proofs)
        if block := _settled(job, evidence, claim, search):
            proofs = without(with_block(proofs, name, block), lambda each: each.name == other)  # noqa: B023 - called at once
            gained.append(
                f"refuted {claim.name} as {name}" if claim.counterexample else f"proved {name}"
            )
            if len(gained) == len(unsettled):
                proofs = _without_stale_lemmas(job, evidence, proofs)
            keep(proofs)
            continue
        written = block_named(proofs, name)
        if (
            not claim.counterexample
            and not claim.info.known_bug
            and (written is None or is_placeholder(written))
        ):
            proofs = with_block(proofs, name, search.left_open())
    return proofs, gained


def _search(job: Job, evidence: Evidence, claim: ClaimEvidence, goal: Goal, proofs: str) -> Search:
    # A proof that is broken or slow would be checked again with every attempt, and help none.
    names = {prefix + name for name in evidence.claims for prefix in ("", "bug_")}
    lemmas = without(
        proofs,
        lambda block: (
            block.name in names or _has_errors(job, evidence.loaded, block, evidence.texts.proofs)
        ),
    )
    texts = dataclasses.replace(evidence.texts, proofs=lemmas)
    return Search(job.bench.checker, job.folder, texts, claim.name, goal)


def _settled(job: Job, evidence: Evidence, claim: ClaimEvidence, search: Search) -> str | None:
    """A theorem that proves or refutes the claim."""
    model = evidence.texts.model or ""
    if found := claim.counterexample:
        assert evidence.signature
        if found.inputs is None and claim.info.form == "lambda" and found.cases:
            return search.refute(evidence.signature.arguments.lean_value(found.cases[0]))
        return search.refute(found.lean_inputs)

    def invariants() -> Sequence[Invariant]:
        with real_code(job) as code:
            code.select(None, evidence.signature.changed if evidence.signature else ())
            return code.call(invariants_of, claim.name, model)

    has_invariants = isinstance(search.goal, ClassGoal) or _LOOP.search(model)
    return search.prove(invariants if has_invariants else None)


def _has_errors(job: Job, loaded: Loaded, block: Block, text: str | None) -> bool:
    """Whether Lean objects to a theorem, as it stands in `text`."""
    there = block_named(text or "", block.name) if block.keyword == "theorem" else None
    lines = (note.line for note in loaded.notes if note.path == job.folder.file("proofs"))
    return (
        there is not None
        and there.text.strip() == block.text.strip()
        and any(map(there.spans, lines))
    )


def _without_stale_lemmas(job: Job, evidence: Evidence, proofs: str) -> str:
    """Every claim is settled, so a lemma that no longer holds served a proof that has gone."""
    return without(
        proofs, lambda block: _has_errors(job, evidence.loaded, block, evidence.texts.proofs)
    )


def _goal(evidence: Evidence, claim: ClaimEvidence) -> Goal:
    assert evidence.signature
    assert claim.statement
    texts, parameters = evidence.texts, evidence.signature.parameters
    defined = [
        each
        for each in definitions_in([texts.spec, texts.model])
        if not each.name.startswith("Claim.")
    ]
    recursive = [each for each in defined if _calls_itself(each)]
    for space, text in imported_models(evidence):
        for each in definitions_in([text]):
            defined.insert(0, dataclasses.replace(each, name=f"_root_.{space}.{each.name}"))
            recursive += defined[:1] * _calls_itself(each)
    names = _input_names(claim.statement, parameter_names_in_lean(evidence.signature))
    shapes = dict(zip(names, (each.shape for each in claim.statement.inputs or ()), strict=True))
    enums = [each.type.shape() for each in parameters if isinstance(each.type, EnumType)]
    goal = Goal(
        definitions=(
            f"Claim.{identifier(claim.name)}",
            *(dotted(each.name.split(".")) for each in reversed(defined) if each not in recursive),
        ),
        recursive=tuple(dotted(each.name.split(".")) for each in recursive),
        inputs=tuple(names),
        lists=tuple(name for name, shape in shapes.items() if shape[0] == "List"),
        finite=tuple(name for name, shape in shapes.items() if shape == "Bool" or shape in enums)[
            :4
        ],
        tables=tuple(dotted(each.name.split(".")) for each in defined if _TABLE.search(each.text)),
    )
    if not isinstance(evidence.signature, StatefulSignature):
        return goal
    if claim.info.form != "words":
        inputs = claim.info.arguments or evidence.signature.arguments
        if len(inputs.parameters) == len(names):
            names = input_names(evidence.signature, inputs.parameters)
    stated = block_named(texts.spec or "", f"Claim.{claim.name}")
    return class_goal(goal, stated.text if stated else "", texts.model or "", names)


def _calls_itself(block: Block) -> bool:
    body = block.text[block.text.index("def ") :]
    return len(re.findall(rf"(?<![\w.]){re.escape(block.name)}(?![\w.'])", body)) > 1


def _input_names(statement: Statement, parameters: Sequence[str]) -> list[str]:
    """An input that goes straight to a parameter takes its name, as invariants use those."""
    names: list[str] = []
    for each in statement.inputs or ():
        is_free = each.feeds is not None and parameters[each.feeds] not in names
        name = (
            parameters[each.feeds] if each.feeds is not None and is_free else plain_name(each.name)
        )
        while name in names or (not is_free and (name in parameters or name in KEYWORDS)):
            name += "'"
        names.append(name)
    return names
