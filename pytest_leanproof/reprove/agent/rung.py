"""The last rung of the ladder."""

import functools

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.brief import python_source
from pytest_leanproof.reprove.agent.fixing import propose_fix, wants_fix
from pytest_leanproof.reprove.agent.harness import Harness
from pytest_leanproof.reprove.agent.interface import AgentUnavailable
from pytest_leanproof.reprove.agent.policy import Policy
from pytest_leanproof.reprove.agent.polishing import Polishing
from pytest_leanproof.reprove.agent.proving import Proving, outcome_of
from pytest_leanproof.reprove.agent.run import AgentRun
from pytest_leanproof.reprove.agent.saving import Saver
from pytest_leanproof.reprove.agent.workbench import Workbench
from pytest_leanproof.reprove.job import Job


def ask_agent(run: AgentRun, job: Job) -> None:
    policy = run.budget.policy
    if not (checks.is_unfinished(job, policy) or wants_fix(job.evidence, policy)):
        return
    if reason := checks.obstacle(job.evidence):
        job.say(f"the agent was not asked, since {reason}")
        return
    run.work(job.folder.project, job.declaration.name, functools.partial(_steps, job, policy))


def _steps(job: Job, policy: Policy, harness: Harness) -> str:
    workbench = Workbench(job)
    source, saver = python_source(workbench), Saver(workbench, harness.records)
    outcome = outcome_of(job.evidence)
    if checks.is_unfinished(job, policy):
        outcome = Proving(harness, workbench, source, saver).run()
        if checks.is_unfinished(job, policy):
            return outcome
        polish = policy.jobs["polish"]
        if polish.enabled and checks.hold(polish.before, job.evidence):
            outcome += f"; polish: {harness.converse(Polishing(harness, workbench, source, saver))}"
    if wants_fix(job.evidence, policy):
        try:
            outcome += f"; fix: {propose_fix(harness, workbench, source)}"
        except AgentUnavailable:
            raise
        except (LeanProofError, OSError) as error:  # the verdict stands without a fix
            outcome += f"; fix: {error}"
    return outcome
