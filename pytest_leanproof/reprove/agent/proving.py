"""The main conversation: statements, a model and proofs, in the order that they are needed."""

from collections.abc import Callable

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.brief import brief, references
from pytest_leanproof.reprove.agent.feedback import feedback, headline, in_scratch
from pytest_leanproof.reprove.agent.harness import Harness, Judgement, Task
from pytest_leanproof.reprove.agent.interface import Tool
from pytest_leanproof.reprove.agent.prompts import prompt
from pytest_leanproof.reprove.agent.saving import Saver
from pytest_leanproof.reprove.agent.scratch import Files, Refused
from pytest_leanproof.reprove.agent.screening import Screen
from pytest_leanproof.reprove.agent.workbench import Workbench, files_of, texts_of
from pytest_leanproof.reprove.skeleton import with_skeleton


class FunctionTask(Task):
    """What the conversations about a function share. `evidence` is about `files`."""

    def __init__(
        self, harness: Harness, workbench: Workbench, source: str, evidence: Evidence
    ) -> None:
        if evidence.error:
            raise LeanProofError(evidence.error)
        self.harness, self.workbench, self.job = harness, workbench, workbench.job
        self.policy = harness.account.run.policy
        self.source, self.evidence = source, evidence
        self.files, self.references = files_of(evidence.texts), references(evidence, source)
        self._screen = Screen(workbench, evidence, self.files)

    def tools(self, files: Callable[[], Files]) -> list[Tool]:
        return self.workbench.tools(files)

    def screen(self, files: Files) -> None:
        self._screen(files)

    def unfinished(self, job: str, evidence: Evidence) -> Judgement:
        said = in_scratch(feedback(job, evidence), evidence)
        return Judgement(job, headline(job, evidence), said)


class Proving(FunctionTask):
    jobs = checks.CLIMBING

    def __init__(self, harness: Harness, workbench: Workbench, source: str, saver: Saver) -> None:
        job = workbench.job
        start = workbench.examine(with_skeleton(job.draft or job.evidence))
        super().__init__(harness, workbench, source, start)
        self.saver, self.before = saver, job.evidence
        self._best = start
        self._resume()

    def run(self) -> str:
        # The last run may have been interrupted between a good edit and its judgement.
        if checks.next_job(self.evidence, self.policy) is None:
            judgement = self.judge(self.files, final=True)
            if judgement.job is None:
                return judgement.headline
            self.evidence = self.workbench.examine(self.evidence.texts)
        self.first_job = checks.next_job(self.evidence, self.policy) or "model"
        return self.harness.converse(self)

    def _about(self) -> object:
        """An attempt is of use while the code, the claims and the user's files stay as they are."""
        disk = self.job.evidence
        claims = [claim.python for claim in disk.claims.values()]
        return files_of(with_skeleton(disk)), disk.code, claims

    def _resume(self) -> None:
        kept = self.harness.records.recall("attempt", self._about()) or {}
        self.workbench.inputs.update(dict.fromkeys(kept.get("inputs", ())))
        for files in kept.get("files", ()):
            try:
                self.screen(files)
            except Refused:
                continue
            self._compare(self.workbench.examine(texts_of(files)))
        if self._best is not self.evidence:
            self.harness.tell("goes on from the best attempt of the last run")
            self.evidence, self.files = self._best, files_of(self._best.texts)

    def _compare(self, evidence: Evidence) -> None:
        def progress(each: Evidence) -> tuple[int, int]:
            job = checks.next_job(each, self.policy)
            return (*self.jobs, None).index(job), -len(checks.claims_that_are(each, "open"))

        if not evidence.error and progress(evidence) >= progress(self._best):
            self._best = evidence

    def note_unjudged(self, files: Files) -> None:
        best = files_of(self._best.texts)
        kept = {"files": [best, files][: 1 + (files != best)], "inputs": [*self.workbench.inputs]}
        self.harness.records.remember("attempt", self._about(), kept)
        self.harness.records.keep({f"attempt/{name}": text for name, text in best.items()})

    def opening(self) -> str:
        task = brief(self.first_job, self.evidence, self.source, self.files)
        now = self.unfinished(self.first_job, self.evidence).feedback
        return f"{task}\n\n## Where it stands\n\n{now}"

    def judge(self, files: Files, *, final: bool) -> Judgement:
        examine = self.workbench.examine_afresh if final else self.workbench.examine
        evidence = examine(texts_of(files))
        if fault := checks.fault_of_code(self.before, evidence):
            if final:  # the user's own files, with the input that shows it
                self.job.save(self.workbench.examine(self.job.evidence.texts))
            return Judgement(None, fault)
        if (
            self.job.objections
            and evidence.loaded.model_meaning == self.before.loaded.model_meaning
        ):
            return Judgement("model", "the model is the old one", prompt("stale"))
        job = checks.next_job(evidence, self.policy)
        self._compare(evidence)
        if final and job is None:
            self._accept(evidence)
        elif final:
            self.saver.save_steps(evidence)
            self.note_unjudged(files)
            if not checks.is_unfinished(self.job, self.policy):  # all that failed was not needed
                return Judgement(None, outcome_of(self.job.evidence))
        return self.unfinished(job, evidence) if job else Judgement(None, outcome_of(evidence))

    def _accept(self, evidence: Evidence) -> None:
        changes = self.workbench.changes_since(self.before)
        new = files_of(evidence.texts)
        old = files_of(self.job.evidence.texts)
        self.saver.save(evidence, f"wrote {', '.join(n for n in new if new[n] != old[n])}")
        for change in changes:
            self.job.say(f"changed behaviour: {change}")


def outcome_of(evidence: Evidence) -> str:
    falsified = checks.claims_that_are(evidence, "falsified")
    return f"refuted {', '.join(sorted(falsified))}" if falsified else "proved"
