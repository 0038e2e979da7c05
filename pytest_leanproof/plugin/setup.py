"""Reads pytest's configuration into the project, the settings and the gate."""

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_leanproof.plugin.options import COLLECTION, STARTUP, Startup, positive
from pytest_leanproof.source.project import Project

if TYPE_CHECKING:
    from pytest_leanproof.gate.gate import Gate
    from pytest_leanproof.gate.settings import Settings
    from pytest_leanproof.source.index import Index

TEST_FOLDERS = ("tests", "test")
_PLAIN = (str, int, float, type(None), Path)


def project_of(config: pytest.Config) -> Project:
    root, proofs = config.rootpath, config.getini("leanproof_dir")
    # An ini file in the tests folder makes that pytest's root, but not the project's.
    if (
        root.name in TEST_FOLDERS
        and not (root / proofs).exists()
        and (root.parent / proofs).is_dir()
    ):
        root = root.parent
    pythonpath = tuple(Path(os.path.abspath(path)) for path in config.getini("pythonpath"))
    return Project(
        root,
        Path(os.path.abspath(root / proofs)),
        pythonpath,
        tuple(config.getini("leanproof_exclude")),
    )


def settings_of(config: pytest.Config) -> "Settings":
    from pytest_leanproof.gate.settings import Settings

    given = {}
    for name in ("cases", "proof_seconds", "proof_megabytes"):
        try:
            if (value := config.getini(f"leanproof_{name}")) not in (None, ""):
                given[name] = positive(str(value))
        except (ValueError, TypeError, argparse.ArgumentTypeError) as error:
            raise pytest.UsageError(f"the setting leanproof_{name}: {error}") from error
    cases, seconds = config.option.leanproof_cases, config.option.leanproof_seconds
    if seconds:
        given |= {"cases": cases or sys.maxsize, "seconds": seconds}
    elif cases := cases or given.get("cases"):
        # More cases get more time in proportion.
        given |= {"cases": cases, "seconds": max(60, cases * 6 // 1000)}
    return Settings(seed=config.option.leanproof_seed, **given)


def gate_of(
    config: pytest.Config, index: "Index", environment: Mapping[str, str], started: int
) -> "Gate":
    from pytest_leanproof.differential.launch import Launch
    from pytest_leanproof.gate.gate import Gate

    startup = config.stash.get(STARTUP, Startup(tuple(sys.path), frozenset(vars(config.option))))
    # Only the options of conftest files: those of plugins would write reports or start workers.
    options = {
        name: value
        for name, value in vars(config.option).items()
        if name not in startup.option_names and name != "args"
        if all(isinstance(each, _PLAIN) for each in (value if isinstance(value, list) else [value]))
    }
    launch = Launch(
        index.project,
        config.inipath,
        _worker_arguments(config),
        options,
        startup.sys_path,
        environment,
    )
    return Gate(
        launch, index, settings_of(config), started, use_cache=not config.option.leanproof_no_cache
    )


def _worker_arguments(config: pytest.Config) -> tuple[str, ...]:
    option = config.option
    arguments = [f"--rootdir={config.rootpath}", f"--import-mode={option.importmode}"]
    # Discovery reads every file, and each pass would then depend on them all.
    arguments.append(f"-pno:{COLLECTION}")
    arguments += [f"--config-file={config.inipath}"] if config.inipath else []
    arguments += ["--noconftest"] if option.noconftest else []
    arguments += [f"-p{name}" for name in option.plugins if name != "no:cacheprovider"]
    return (
        *arguments,
        *(f"--override-ini={each}" for each in (*(option.override_ini or ()), "addopts=")),
    )
