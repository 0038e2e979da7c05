"""Tests are tiny projects, run through real pytest and real Lean from an empty environment."""

import os
import signal

import pytest
from projects import Project

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.install import set_up
from pytest_leanproof.checker.process import Limits
from pytest_leanproof.checker.toolchain import installed_toolchain
from pytest_leanproof.store.files import cache_root

# A shell ignores Ctrl-C in background jobs, and the runs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def toolchain():
    return installed_toolchain() or set_up(print)


@pytest.fixture(scope="session")
def checker(toolchain):
    """One checker process, for tests of Lean files that need no Python function."""
    checker = Checker(toolchain, Limits(seconds=60, megabytes=4096))
    yield checker
    checker.close()


@pytest.fixture(scope="session")
def new_project(toolchain, tmp_path_factory):
    """Makes an empty project with a home and a cache of its own, and Lean already set up."""

    def make(name="project"):
        home = tmp_path_factory.mktemp("home")
        (home / "cache").mkdir()
        (home / "cache" / "builds").symlink_to(cache_root() / "builds")
        environment = {
            "PATH": os.defpath,
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "LEANPROOF_CACHE_DIR": str(home / "cache"),
            "LEANPROOF_AGENT": "none",
            # Together they are a sixth of a short run, and no test needs them.
            "PYTEST_ADDOPTS": "-p no:anyio -p no:unraisableexception",
        }
        return Project(home / name, environment)

    return make


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def _pinned_shop(new_project):
    shop = new_project()
    shop.add_shop()
    shop.pin()
    return shop


@pytest.fixture
def shop(_pinned_shop, new_project):
    """A project with `shop.money.clamp` approved and pinned."""
    project = new_project()
    project.copy_from(_pinned_shop.root)
    return project
