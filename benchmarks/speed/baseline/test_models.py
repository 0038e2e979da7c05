"""The baseline's tests: one Hypothesis test a function, which talks to the running executable.

Strategies follow the Lean types. In place of conversions written for each function, values are
turned into Python and back by the product's descriptions of their types.
"""

import json
import os
import pickle
import signal
import struct
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from pytest_leanproof import hookspecs
from pytest_leanproof.differential.messages import RETURNED
from pytest_leanproof.differential.shapes import modelled_signature
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.limits import Meter
from pytest_leanproof.differential.worker.recording import Recorder
from pytest_leanproof.differential.worker.target import load_target

PLAN = json.loads(os.environ["BASELINE"])
FUNCTIONS = pickle.loads(Path(PLAN["functions"]).read_bytes())
RECORDER = Recorder()

SCALARS = {
    # Bounded, since nothing here steers clear of an input such as `range(10**20)`.
    "Int": st.integers(-1000, 1000),
    "Nat": st.integers(0, 1000),
    "UInt8": st.integers(0, 255),
    "Bool": st.booleans(),
    "String": st.text(),
    "Char": st.text(min_size=1, max_size=1),
    "Unit": st.none(),
    "Float": st.floats(allow_nan=False).map(lambda x: int.from_bytes(struct.pack(">d", x))),
}


def lists_of(*parts):
    return st.tuples(*parts).map(list)


def strategy_of(shapes, declared):
    def of(shape):
        match shape:
            case ["List", item]:
                return st.lists(of(item))
            case ["Option", item]:
                return st.none() | lists_of(of(item))
            case ["Prod", first, second]:
                return lists_of(of(first), of(second))
            case ["Sum", left, right]:
                return lists_of(st.just(0), of(left)) | lists_of(st.just(1), of(right))
            case ["Declared", name]:
                return named[name]
        return SCALARS[shape]

    def constructed(constructors):
        return st.deferred(
            lambda: st.one_of(
                lists_of(st.just(tag), *(of(shape) for _, shape in fields))
                for tag, (_, fields) in enumerate(constructors)
            )
        )

    named = {name: constructed(constructors) for name, constructors in declared.items()}
    return lists_of(*map(of, shapes))


class BuiltinTypes:
    @pytest.hookimpl(trylast=True)
    def pytest_leanproof_type(self, annotation, reader):
        return reader.builtin(annotation)


@pytest.fixture(scope="session")
def ask(pytestconfig):
    pytestconfig.pluginmanager.add_hookspecs(hookspecs)
    pytestconfig.pluginmanager.register(BuiltinTypes())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([PLAN["executable"]], **pipes) as lean:

        def ask(name, case):
            print(json.dumps([name, case], ensure_ascii=False), file=lean.stdin, flush=True)
            return json.loads(lean.stdout.readline())

        yield ask


@pytest.fixture(scope="session")
def meter(ask):
    """Ends a call that hangs. It limits memory too, so the executable is started before it."""
    yield Meter(memoryview(bytearray(16)).cast("q"))
    signal.setitimer(signal.ITIMER_REAL, 0)


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.name)
def test_model(function, ask, meter, pytestconfig, tmp_path):
    target = load_target(function.request, function.project, pytestconfig, RECORDER, str(tmp_path))
    signature = modelled_signature(target.signature, function.loaded)
    caller = Caller(target.function, signature, meter, SimpleNamespace(attempt=None))
    same = signature.result().canonical
    drawn = compared = 0

    @seed(0)
    @settings(
        max_examples=PLAN["cases"],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy_of(function.loaded.signature[0], function.loaded.declared))
    def agrees(case):
        nonlocal drawn, compared
        drawn += 1
        if caller.rebuilds and type(case := caller.guarded(0, 0, caller.rebuild, case)) is not list:
            return
        if type(outcome := caller.call(0, case, 0)) is list:
            compared += 1
            modelled = ask(function.name, case)
            if modelled != outcome:
                assert modelled[0] == outcome[0] == RETURNED
                assert same(modelled[1]) == same(outcome[1])

    agrees()
    with open(PLAN["counts"], "a") as counts:
        print(drawn, compared, file=counts)
