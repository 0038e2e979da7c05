"""The last rung of the ladder."""

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.brief import python_source
from pytest_leanproof.reprove.agent.fixing import propose_fix, wants_fix
from pytest_leanproof.reprove.agent.harness import Harness
from pytest_leanproof.reprove.agent.interface import AgentUnavailable
from pytest_leanproof.reprove.agent.polishing import Polishing
from pytest_leanproof.reprove.agent.proving import Proving, outcome_of
from pytest_leanproof.reprove.agent.run import AgentRun
from pytest_leanproof.reprove.agent.saving import Saver
from pytest_leanproof.reprove.agent.workbench import Workbench
from pytest_leanproof.reprove.job import Job


def ask_agent(run: AgentRun, job: Job) -> None:
    policy = run.budget.policy
    if not (_needs_proving(run, job) or wants_fix(job.evidence, policy)):
        return
    if reason := checks.obstacle(job.evidence):
        job.say(f"the agent was not asked, since {reason}")
        return
    run.work(job.folder.project, job.declaration.name, lambda harness: _steps(run, job, harness))


def _needs_proving(run: AgentRun, job: Job) -> bool:
    return bool(job.objections or checks.next_job(job.evidence, run.budget.policy))


def _steps(run: AgentRun, job: Job, harness: Harness) -> str:
    workbench = Workbench(job)
    source, saver = python_source(workbench), Saver(workbench, harness.records)
    outcome = outcome_of(job.evidence)
    if _needs_proving(run, job):
        task = Proving(harness, workbench, source, saver)
        # An interrupt may have come between the last edit and its judgement.
        is_finished = checks.next_job(task.evidence, run.budget.policy) is None
        if is_finished and (judgement := task.judge(task.files, final=True)).job is None:
            outcome = judgement.headline
        else:
            outcome = harness.converse(task)
        polish = harness.rules("polish")
        if _needs_proving(run, job):
            return outcome
        if polish.enabled and checks.hold(polish.before, job.evidence):
            outcome += f"; polish: {harness.converse(Polishing(harness, workbench, source, saver))}"
    if wants_fix(job.evidence, run.budget.policy):
        try:
            outcome += f"; fix: {propose_fix(harness, workbench, source)}"
        except AgentUnavailable:
            raise
        except (LeanProofError, OSError) as error:  # the verdict stands without a fix
            outcome += f"; fix: {error}"
    return outcome
