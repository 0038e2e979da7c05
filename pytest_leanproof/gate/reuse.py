"""Spares `--reprove` a second search when only the proofs are new."""

import dataclasses
import time
from collections.abc import Callable

from pytest_leanproof.checker.loaded import Loaded
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.store.dependencies import touched_since


class LastSearch:
    """Nothing in Proofs.lean runs, so the same code, model and seed would give the same search."""

    def __init__(self) -> None:
        self._evidence: Evidence | None = None
        self._started = 0

    def complete(self, now: Evidence, search: Callable[[], None]) -> None:
        """Fills in evidence that holds only what Lean has said."""
        earlier = self._evidence
        if (
            earlier
            and _covers(earlier, now)
            and not any(touched_since(each, self._started) for each in earlier.dependencies)
        ):
            claims = {
                name: dataclasses.replace(claim, statement=now.loaded.statements.get(name))
                for name, claim in earlier.claims.items()
            }
            vars(now).update(vars(earlier), texts=now.texts, loaded=now.loaded, claims=claims)
            return
        self._evidence, self._started = None, time.time_ns()
        search()
        self._evidence = now


def _covers(earlier: Evidence, now: Evidence) -> bool:
    return (
        earlier.declaration is now.declaration
        and earlier.settings == now.settings
        and dataclasses.replace(earlier.texts, proofs=now.texts.proofs) == now.texts
        and _without_proofs(earlier.loaded) == _without_proofs(now.loaded)
        # A claim with no proof is searched further.
        and _proved(earlier.loaded) <= _proved(now.loaded)
    )


def _proved(loaded: Loaded) -> set[str]:
    return {name for name, each in loaded.statements.items() if each.proof == "proved"}


def _without_proofs(loaded: Loaded) -> Loaded:
    statements = {
        name: dataclasses.replace(
            each, proof="missing", bug="missing", witness="missing", axioms=()
        )
        for name, each in loaded.statements.items()
    }
    return dataclasses.replace(loaded, notes=(), places={}, statements=statements)
