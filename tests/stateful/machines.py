"""Translates a class and its claims in this process, and runs them beside Python in the checker."""

import importlib.util
import inspect
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest_leanproof
from pytest_leanproof import decorator
from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.messages import RETURNED
from pytest_leanproof.differential.types import OutsideDomain, TooLarge
from pytest_leanproof.differential.worker.calls import Caller
from pytest_leanproof.differential.worker.claims import read_rule
from pytest_leanproof.differential.worker.recording import Recorder, options_of
from pytest_leanproof.differential.worker.stateful.reading import read_class
from pytest_leanproof.reprove.automation.proving import _goal
from pytest_leanproof.reprove.automation.search import Search
from pytest_leanproof.reprove.automation.stateful.guesses import of_object
from pytest_leanproof.reprove.automation.translation import model_blocks
from pytest_leanproof.reprove.automation.truth import disagreement, sample_rows
from pytest_leanproof.reprove.skeleton import (
    lean_file,
    signature_blocks,
    statement_block,
)
from pytest_leanproof.reprove.translate.stateful.machine import translate_class
from pytest_leanproof.reprove.translate.stateful.statements import attributes_in, translate_rule
from pytest_leanproof.store.folder import Folder, Texts

FOLDER = Folder(Path("project"), Path("project/proofs"), "module.Thing")


def classes_in(path):
    """By name, each class of a file that has claims."""
    spec = importlib.util.spec_from_file_location(f"sample_{path.stem}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    with mock.patch.dict(vars(decorator)), mock.patch.dict(vars(pytest_leanproof)):
        recorder = Recorder()
        spec.loader.exec_module(module)
    found = {}
    for name, cls in vars(module).items():
        if inspect.isclass(cls) and cls.__module__ == spec.name:
            owners = [cls, *vars(cls).values()]
            claims = [c for c in recorder.every() if any(c.target is each for each in owners)]
            if claims:
                found[name] = Sample(cls, claims)
    return found


@dataclass
class Sample:
    cls: type
    recorded: list

    def read(self):
        """Each class gets a clock of its own, in place of the module's."""
        lambdas = (each.arguments["claim"] for each in self.recorded)
        names = attributes_in(each for each in lambdas if callable(each))
        viewed = [name for name in names if isinstance(getattr(self.cls, name, None), property)]
        module = vars(sys.modules[self.cls.__module__])
        module["time"] = sys.modules["time"]
        self.driver = read_class(
            self.cls,
            options_of(self.recorded),
            viewed,
            lambda annotation, reader: reader.builtin(annotation),
            0,
        )
        self.claims = {
            each.arguments["name"]: read_rule(
                each.arguments,
                self.driver,
                None if each.target is self.cls else each.target.__name__,
            )
            for each in self.recorded
        }
        unlimited = SimpleNamespace(begin=lambda *_: None, overrun=None, attempt=None)
        self.caller = Caller(self.driver, self.driver.signature, unlimited, unlimited)
        return self

    def spec(self):
        statements = [
            statement_block(
                SimpleNamespace(name=name, text=""), translate_rule(claim).replace("\n", "\n  ")
            )
            for name, claim in self.claims.items()
            if claim.check
        ]
        return lean_file(FOLDER, "spec", [*signature_blocks(self.driver.signature), *statements])

    def model(self):
        return lean_file(FOLDER, "model", model_blocks(translate_class(self.driver)[0].model))

    def load(self, checker, spec=None):
        self.texts = Texts(spec or self.spec(), self.model())
        self.loaded = checker.load(FOLDER, self.texts, list(self.claims))
        errors = "\n".join(f"{n.path}:{n.line}: {n.message}" for n in self.loaded.notes)
        if errors or not self.loaded.runs:
            raise SyntaxError(f"{errors or self.loaded.model_error}\n{self.texts.model}")

    def differences(self, checker, count):
        """The shortest sequences on which model and object differ; and how many calls were made."""
        signature, draw, expected = self.driver.signature, Draw("classes", Constants()), []
        for case in (signature.arguments.generate(draw) for _ in range(count)):
            try:
                if signature.arguments.magnitude(case) < 2000:
                    expected.append((case, self.caller.outcome(case)))
            except (OutsideDomain, TooLarge):
                continue

        def canonical(outcome):
            returned = type(outcome) is list and outcome[0] == RETURNED
            return signature.returns.canonical(outcome[1]) if returned else outcome

        answers = checker.run([case for case, _ in expected])
        found = [
            f"({signature.arguments.show(case)}): code {outcome}, model {answer}"
            for (case, outcome), answer in zip(expected, answers, strict=True)
            if canonical(outcome) != canonical(answer)
        ]
        calls = sum(len(case[-1]) for case, outcome in expected if outcome[0] == RETURNED)
        return sorted(found, key=len)[:2], calls

    def fault_in(self, checker, name):
        """Why the statement does not say what its Python says, if it does not."""
        statement = self.loaded.statements[name]
        if not statement.decides:
            return f"it cannot be evaluated: {statement.obstacle}"
        return disagreement(checker, name, sample_rows(self.caller, self.claims[name], Constants()))

    def search(self, checker, name):
        """As `pytest --reprove` sets it up, for files that are loaded."""
        texts = replace(self.texts, proofs=lean_file(FOLDER, "proofs", []))
        evidence = SimpleNamespace(
            signature=self.driver.signature, texts=texts, loaded=self.loaded, folder=FOLDER
        )
        claim = SimpleNamespace(
            name=name, statement=self.loaded.statements[name], info=self.claims[name].info
        )
        return Search(checker, FOLDER, texts, name, _goal(evidence, claim))

    def invariants(self, name):
        claims = self.claims
        return of_object(self.caller, claims[name], claims.values(), Constants(), self.texts.model)
