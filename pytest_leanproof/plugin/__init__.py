"""The pytest plugin. pytest imports this on every run, so it imports little."""

import sys
from typing import TYPE_CHECKING

import pytest

from pytest_leanproof import hookspecs
from pytest_leanproof.plugin.options import COLLECTION, STARTUP, Startup, add_options

if TYPE_CHECKING:
    from pytest_leanproof.reprove.agent.interface import Agent


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    early_config.stash[STARTUP] = Startup(
        tuple(sys.path), frozenset(vars(early_config.known_args_namespace))
    )


@pytest.hookimpl(trylast=True)
def pytest_leanproof_agent(name: str) -> "Agent | None":
    from pytest_leanproof.reprove.agent.builtin import Claude

    return Claude() if name == "claude" else None


def pytest_configure(config: pytest.Config) -> None:
    from pytest_leanproof.plugin.collection import Collection

    config.addinivalue_line("markers", "leanproof: a function with @proves, judged by the gate")
    config.pluginmanager.register(Collection(config), COLLECTION)
