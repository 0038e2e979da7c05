"""A fresh conversation that proposes a fix for a falsified claim. Nothing of it is applied."""

import dataclasses
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from pytest_leanproof.checker.names import dotted, identifier
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.decide import is_approved
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.brief import shown_files
from pytest_leanproof.reprove.agent.feedback import in_scratch
from pytest_leanproof.reprove.agent.harness import Harness, Judgement
from pytest_leanproof.reprove.agent.patching import FIXED, Patcher
from pytest_leanproof.reprove.agent.policy import Policy
from pytest_leanproof.reprove.agent.prompts import prompt
from pytest_leanproof.reprove.agent.proving import FunctionTask
from pytest_leanproof.reprove.agent.scratch import Files
from pytest_leanproof.reprove.agent.workbench import ROLES, Workbench, texts_of
from pytest_leanproof.reprove.automation.blocks import without
from pytest_leanproof.reprove.skeleton import theorem_block, with_blocks, with_skeleton
from pytest_leanproof.store.files import cache_root, write_text
from pytest_leanproof.store.folder import Texts

UNCHANGED = "unchanged_elsewhere"
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)
_SECRET = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|^PYTEST_")
_NOT_COPIED = {"__pycache__", "node_modules"}


def _broken(evidence: Evidence) -> list[ClaimEvidence]:
    return [claim for claim in evidence.claims.values() if claim.counterexample]


def wants_fix(evidence: Evidence, policy: Policy) -> bool:
    """Only for approved claims that one call breaks: of others, "outside the bug" means nothing."""
    claims, rules = evidence.claims.values(), policy.jobs["fix"]
    return (
        rules.enabled
        and checks.hold(rules.before, evidence)
        and {len(c.counterexample.cases) for c in claims if c.counterexample} == {1}
        and all(is_approved(evidence, claim) for claim in claims)
        and not any(c.info.known_bug or c.info.effects or c.info.is_bounded for c in claims)
    )


def propose_fix(harness: Harness, workbench: Workbench, source: str) -> str:
    job, records = workbench.job, harness.records
    about = job.evidence.texts.spec, job.evidence.code
    outcome, patch = "proposed earlier", records.recall("fix", about)
    if patch is None:
        task = Fixing(harness, workbench, source)
        if not checks.stated(task.evidence):
            return "not tried, since the old model cannot stand beside a new one"
        outcome, patch = harness.converse(task), task.patch
        if patch is None:
            return outcome
        records.remember("fix", about, patch)
    records.keep({"fix/fix.patch": patch})
    job.say(
        "the agent proposes this fix, which is not applied. Its model meets every claim, and "
        f"changes no answer but those that broke one.\n{patch}"
        f"To take it, run: git apply {records.folder / 'fix' / 'fix.patch'} && pytest --reprove"
    )
    return outcome


def _with_old_model(evidence: Evidence) -> Texts:
    """The files, with the old model in Spec.lean and the claim that a fix keeps to it."""
    assert evidence.signature
    space, texts = dotted(evidence.folder.parts), evidence.texts
    spec, model = texts.spec or "", texts.model or ""
    inputs = " ".join(f"x{number}" for number in range(len(evidence.signature.parameters)))
    meets = " ∧ ".join(f"Claim.{identifier(claim.name)} g" for claim in _broken(evidence))
    old = f"Old.{space}.model {inputs}"
    imports = [line for line in _IMPORT.findall(model) if not line.rstrip().endswith(".Spec")]
    claim = (
        f"namespace Old\nopen {space}\n{_IMPORT.sub('', model)}\nend Old\n\nnamespace {space}\n\n"
        f"def Claim.{UNCHANGED} (f : Sig) : Prop :=\n  {f'∀ {inputs}, ' * bool(inputs)}"
        f"(∃ g : Sig, {meets} ∧ g {inputs} = {old}) →\n    f {inputs} = {old}\n\nend {space}\n"
    )
    refutations = {f"bug_{claim.name}" for claim in _broken(evidence)}
    proofs = without(texts.proofs or "", lambda block: block.name in refutations)
    texts = Texts(
        f"{''.join(imports)}{spec}\n{claim}", model, with_blocks(proofs, [theorem_block(UNCHANGED)])
    )
    return with_skeleton(dataclasses.replace(evidence, texts=texts))


class Fixing(FunctionTask):
    jobs, first_job = ("fix",), "fix"

    def __init__(self, harness: Harness, workbench: Workbench, source: str) -> None:
        job = workbench.job
        super().__init__(
            harness, workbench, source, workbench.examine(_with_old_model(job.evidence))
        )
        self.patcher = Patcher(workbench.reached.reach.units, job.bench.index.project)
        self.files = self.files | {FIXED: self.patcher.original()}
        self.patch: str | None = None

    def opening(self) -> str:
        found = (
            f"- {claim.name} ({claim.text}): {'; '.join(claim.counterexample.lines)}"
            for claim in self.job.evidence.claims.values()
            if claim.counterexample
        )
        name = self.job.declaration.name
        task = prompt("fix", name=name, counterexamples="\n".join(found), unchanged=UNCHANGED)
        return "\n\n".join([task, shown_files(self.files), prompt("lean")])

    def screen(self, files: Files) -> None:
        self.patcher.patched(files[FIXED])
        super().screen(files)

    def judge(self, files: Files, *, final: bool) -> Judgement:
        patched = self.patcher.patched(files[FIXED])
        if not patched:
            return Judgement("fix", f"{FIXED} is unchanged", f"{FIXED} changes nothing yet.")
        report = self._check_in_copy(files, patched)
        outcomes = {claim["outcome"] for claim in report["claims"]}
        if not report["finished"] or outcomes != {"proved"}:
            said = in_scratch(report["feedback"], self.evidence)
            return Judgement("fix", "the patch, its model and its proofs do not fit yet", said)
        loaded = self.workbench.checker.load(self.job.folder, texts_of(files), [UNCHANGED])
        if loaded.statements[UNCHANGED].proof != "proved":
            missing = f"theorem {UNCHANGED} : Claim.{UNCHANGED} model"
            return Judgement("fix", f"{UNCHANGED} is not proved", f"Prove `{missing}`.")
        if final:
            self.patch = self.patcher.diff(patched)
            self.harness.records.keep({f"fix/{name}": files[name] for name in ROLES})
        return Judgement(None, "proposed")

    def _check_in_copy(self, files: Files, patched: dict[Path, str]) -> Any:
        """What `leanproof check` says in a copy of the project that has the patch."""
        launch, folder = self.job.bench.launch, self.job.folder
        changes = patched | {folder.path / name: files[name] for name in ROLES}
        environment = {n: v for n, v in launch.environment.items() if not _SECRET.search(n)}
        with tempfile.TemporaryDirectory(prefix="leanproof-", ignore_cleanup_errors=True) as parent:
            root = Path(parent).resolve() / folder.project.name
            shutil.copytree(folder.project, root, symlinks=True, ignore=_left_out)
            for path, text in changes.items():
                # A link in the copy could lead back to the user's own file.
                copy = Path(root, folder.shown(path)).resolve()
                if not copy.is_relative_to(root):
                    raise LeanProofError(
                        f"no fix can be tried, since {path} is outside the project"
                    )
                write_text(copy, text)
            command = [sys.executable, "-P", "-m", "pytest_leanproof.cli", "check", "--json"]
            run = subprocess.run(
                [*command, f"--cases={self.job.evidence.settings.cases}", "--", folder.name],
                cwd=root,
                env={**environment, "LEANPROOF_CACHE_DIR": str(cache_root())},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
        try:
            return json.loads(run.stdout)
        except ValueError as error:
            said = run.stderr.decode(errors="replace")[-500:]
            raise LeanProofError(f"the project does not run in a scratch copy: {said}") from error


def _left_out(folder: str, names: list[str]) -> list[str]:
    def is_foreign(path: Path) -> bool:
        hidden = path.name.startswith(".") or path.name in _NOT_COPIED
        if not path.is_dir():
            return not path.is_file()
        return hidden or (path / "pyvenv.cfg").exists() or path == cache_root()

    return [name for name in names if is_foreign(Path(folder, name))]
