"""One function on its way up the ladder."""

import dataclasses
from collections.abc import Callable

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.bench import Bench
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.gate.examine import examine
from pytest_leanproof.gate.verdict import Problem
from pytest_leanproof.store.cache import ResultCache
from pytest_leanproof.store.folder import Texts
from pytest_leanproof.store.pin import Pin


class Job:
    """`evidence` is about the files as the last `save` left them."""

    def __init__(
        self,
        bench: Bench,
        evidence: Evidence,
        say: Callable[[str], None],
        *,
        use_cache: bool = False,
    ) -> None:
        self.bench, self.evidence, self.say = bench, evidence, say
        self.declaration, self.folder = evidence.declaration, evidence.folder
        self.cache = ResultCache(self.folder.project, {}) if use_cache else None
        self._on_disk = evidence.texts
        # A model that agrees with the code but was not saved, since it lacks proofs.
        self.draft: Evidence | None = None
        # Why the model on disk must not be pinned again, whatever sampling says of it.
        self.objections: tuple[Problem, ...] = ()

    def examine(self, texts: Texts, *, seed: int | None = None) -> Evidence:
        """What the gate would find if these were the files."""
        settings = self.evidence.settings
        settings = settings if seed is None else dataclasses.replace(settings, seed=seed)
        return examine(self.bench, self.declaration, self.folder, texts, settings, for_review=True)

    def save(self, evidence: Evidence, pin: Pin | None = None) -> None:
        """Write the files that `evidence` is about, with `pin` in place of its own if given."""
        if evidence.error and evidence.texts != self._on_disk:
            raise LeanProofError(evidence.error)  # nothing is known of these files
        if pin is not None and pin != evidence.pin:
            evidence = dataclasses.replace(evidence, pin=pin, texts=evidence.texts.with_pin(pin))
        self._write(evidence.texts)
        if evidence.texts.model != self.evidence.texts.model:
            self.draft, self.objections = None, ()
        self.evidence = dataclasses.replace(evidence, settings=self.evidence.settings)

    def write_proofs(self, proofs: str) -> None:
        """Ahead of the `save` that has evidence about them, in case the run is interrupted."""
        self._write(dataclasses.replace(self._on_disk, proofs=proofs))

    def _write(self, texts: Texts) -> None:
        if texts != self._on_disk:
            self.folder.save(self._on_disk, texts)
            self._on_disk = texts
