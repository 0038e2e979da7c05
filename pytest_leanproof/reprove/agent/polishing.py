"""A fresh conversation that tidies proofs which the gate has accepted."""

from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.brief import shown_files
from pytest_leanproof.reprove.agent.harness import Harness, Judgement
from pytest_leanproof.reprove.agent.prompts import prompt
from pytest_leanproof.reprove.agent.proving import FunctionTask
from pytest_leanproof.reprove.agent.saving import Saver
from pytest_leanproof.reprove.agent.scratch import Files
from pytest_leanproof.reprove.agent.workbench import Workbench, texts_of


class Polishing(FunctionTask):
    jobs, first_job = ("polish",), "polish"

    def __init__(self, harness: Harness, workbench: Workbench, source: str, saver: Saver) -> None:
        super().__init__(harness, workbench, source, workbench.job.evidence)
        self.saver = saver

    def opening(self) -> str:
        return f"{prompt('polish')}\n\n{shown_files(self.files)}"

    def judge(self, files: Files, *, final: bool) -> Judgement:
        if files == self.files:
            return Judgement(None, "nothing to tidy")
        evidence = self.workbench.examine(texts_of(files))
        if not checks.hold(self.harness.rules("polish").after, evidence):
            said = self.unfinished("prove", evidence)
            return Judgement("polish", said.headline, said.feedback)
        if final:
            self.saver.save(evidence, "tidied Proofs.lean")
        return Judgement(None, "tidied")
