"""How much a green gate says: the share of wrong edits that it would notice."""

import dataclasses
from dataclasses import dataclass

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.gate.examine import examine
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.reaching import ReachedCode
from pytest_leanproof.gate.verdict import FAILURES
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.source.mutants import Mutant, mutants_of

# Most mutants are caught, and break a claim, within a glance. One that is caught gets the second
# number of cases to break a claim in, and one that is not gets the whole search.
_GLANCE, _FIRST_CASES = 100, 1000


@dataclass(frozen=True)
class MutantResult:
    path: str
    line: int
    diff: str
    # The differential test fails on it.
    caught: bool
    broken_claims: tuple[str, ...]


def list_mutants(gate: Gate, declaration: Declaration) -> list[Mutant]:
    status = gate.judge(declaration).status
    if status in FAILURES:
        raise LeanProofError(f"its status is {status}. Only a function that passes has a strength.")
    folder = gate.folder(declaration.name)
    return mutants_of(
        ReachedCode(declaration, gate.index, folder.pin_in(folder.read())).reach.units
    )


def try_mutant(gate: Gate, declaration: Declaration, mutant: Mutant) -> MutantResult:
    folder, whole = gate.folder(declaration.name), gate.settings
    caught, broken = False, tuple[str, ...]()
    with gate.bench() as bench:
        for cases in sorted(
            {min(each, whole.cases) for each in (_GLANCE, _FIRST_CASES, whole.cases)}
        ):
            settings = dataclasses.replace(whole, cases=cases)
            evidence = examine(bench, declaration, folder, folder.read(), settings, mutant=mutant)
            if evidence.error:
                raise LeanProofError(evidence.error)
            caught = caught or bool(evidence.findings)
            broken = broken or _broken(evidence)
            if caught and (broken or cases >= _FIRST_CASES):
                break
    module = gate.index.module(mutant.path)
    assert module
    return MutantResult(folder.shown(mutant.path), mutant.line, mutant.diff(module), caught, broken)


def _broken(evidence: Evidence) -> tuple[str, ...]:
    claims = evidence.claims.values()
    return tuple(
        claim.name for claim in claims if claim.counterexample and not claim.info.known_bug
    )
