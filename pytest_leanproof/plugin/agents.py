"""Reads the options, the settings and the hook into the agent of a run."""

import os

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.plugin.progress import Progress
from pytest_leanproof.reprove.agent.budget import RunBudget
from pytest_leanproof.reprove.agent.policy import Policy, load_policy
from pytest_leanproof.reprove.agent.run import AgentRun


def policy_of(config: pytest.Config) -> Policy:
    option, path = config.option, None
    if option.leanproof_policy:
        path = config.invocation_params.dir / option.leanproof_policy
    elif setting := config.getini("leanproof_policy"):
        path = config.rootpath / setting
    return load_policy(path, tries=option.leanproof_tries, dollars=option.leanproof_dollars)


def agent_run_of(config: pytest.Config) -> AgentRun | None:
    """None for the agent `none`."""
    name = config.option.leanproof_agent or os.environ.get("LEANPROOF_AGENT") or "claude"
    if name == "none":
        return None
    agent = config.hook.pytest_leanproof_agent(name=name, config=config)
    if agent is None:
        given = "--leanproof-agent" if config.option.leanproof_agent else "LEANPROOF_AGENT"
        raise pytest.UsageError(
            f"{given}: there is no agent named {name!r}. Use claude or none, or add one with the "
            "hook pytest_leanproof_agent."
        )
    try:
        policy = policy_of(config)
    except LeanProofError as error:
        raise pytest.UsageError(str(error)) from error
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    model = config.option.leanproof_model or config.getini("leanproof_model") or None
    return AgentRun(agent, model, RunBudget(policy, 1 / workers), Progress(config))
