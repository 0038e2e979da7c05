"""Saves each step of an agent's work once it is good, and nothing before."""

import dataclasses
from collections.abc import Iterator

from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.records import Records
from pytest_leanproof.reprove.agent.workbench import Workbench, files_of
from pytest_leanproof.reprove.automation.blocks import block_named, blocks_of
from pytest_leanproof.reprove.pinning import with_counterexamples
from pytest_leanproof.reprove.skeleton import with_skeleton
from pytest_leanproof.store.folder import Texts

_SETTLED = ("proved", "bounded", "falsified")
_MOST_PRUNINGS = 4


class Saver:
    def __init__(self, workbench: Workbench, records: Records) -> None:
        self.workbench, self.job, self.records = workbench, workbench.job, records
        self._original = self.job.evidence

    def save(self, evidence: Evidence, what: str) -> None:
        originals = files_of(self._original.texts).items()
        self.records.keep({f"replaced/{name}": text for name, text in originals if text})
        self.job.save(evidence, with_counterexamples(evidence))
        self.job.say(f"the agent {what}")

    def save_steps(self, evidence: Evidence) -> None:
        """`evidence` is about files that are not finished."""
        for texts, what in self._steps(evidence):
            step = self.workbench.examine(texts)
            if self._gains(step) and not self._loses(step):
                self.save(step, what)
                return

    def _steps(self, evidence: Evidence) -> Iterator[tuple[Texts, str]]:
        """The larger first."""
        disk, texts = self.job.evidence, evidence.texts
        if not checks.stated(evidence):
            return
        if checks.agrees(evidence):
            settled = checks.claims_that_are(evidence, *_SETTLED)
            if gained := settled - _settled(disk):
                yield self._without_failures(evidence), f"settled {', '.join(sorted(gained))}"
            if not checks.agrees(disk) and not checks.proved_claims(disk):
                yield dataclasses.replace(texts, proofs=disk.texts.proofs), "wrote a model"
        if not checks.stated(disk):
            yield dataclasses.replace(disk.texts, spec=texts.spec), "drafted statements"

    def _gains(self, step: Evidence) -> bool:
        disk = self.job.evidence
        if step.error or (step.texts.model != disk.texts.model and not checks.agrees(step)):
            return False
        return (
            checks.stated(step) > checks.stated(disk)
            or checks.agrees(step) > checks.agrees(disk)
            or bool(_settled(step) - _settled(disk))
        )

    def _loses(self, step: Evidence) -> bool:
        """A model that is pinned, or has proofs, is replaced only together with them."""
        disk = self.job.evidence
        if not checks.proved_claims(disk) <= checks.proved_claims(step):
            return True
        replaces = disk.has_model and step.loaded.model_meaning != disk.loaded.model_meaning
        was_pinned = disk.pin.model == disk.loaded.model_meaning
        return replaces and was_pinned and not _settled(step)

    def _without_failures(self, evidence: Evidence) -> Texts:
        """Each declaration that fails goes back to what the user had, or else is left out."""
        texts, notes = evidence.texts, evidence.loaded.notes
        path, theirs = evidence.folder.file("proofs"), self.job.evidence.texts.proofs or ""
        for _ in range(_MOST_PRUNINGS):
            kept = ""
            for block in blocks_of(texts.proofs or ""):
                if not any(note.path == path and block.spans(note.line) for note in notes):
                    kept += block.text
                elif block.name and (own := block_named(theirs, block.name)):
                    kept += own.text
            if kept == texts.proofs:
                break
            texts = dataclasses.replace(texts, proofs=kept)
            notes = self.workbench.load(texts).notes
        return with_skeleton(dataclasses.replace(evidence, texts=texts))


def _settled(evidence: Evidence) -> set[str]:
    return checks.claims_that_are(evidence, *_SETTLED) if checks.agrees(evidence) else set()
