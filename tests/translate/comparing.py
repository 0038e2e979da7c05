"""Translates a function, and runs it beside its model in the checker."""

import contextlib
import sys
from pathlib import Path

from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.messages import RAISED, RETURNED
from pytest_leanproof.differential.outcomes import exception_name
from pytest_leanproof.differential.signature import read_signature
from pytest_leanproof.differential.types import OutsideDomain, TooLarge
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.constants import constants_of
from pytest_leanproof.reprove.automation.translation import model_blocks
from pytest_leanproof.reprove.skeleton import lean_file, signature_blocks
from pytest_leanproof.reprove.translate.model import translate_function
from pytest_leanproof.store.folder import Folder, Texts

FOLDER = Folder(Path("project"), Path("project/proofs"), "module.function")


class TooLong(BaseException):
    pass


def signature_of(function):
    reader = TypeReader(lambda annotation, reader: reader.builtin(annotation))
    return read_signature(function, reader, bound=False)


def functions_of(module):
    """Those that the module defines and does not hide."""
    public = (each for name, each in vars(module).items() if not name.startswith("_"))
    own = (each for each in public if getattr(each, "__module__", None) == module.__name__)
    return [each for each in own if hasattr(each, "__code__")]


def load_model(checker, function):
    """The signature that the model fits, and the model's text."""
    signature = signature_of(function)
    model = translate_function(function, signature)
    signature = signature.changing(model.changed)
    spec = lean_file(FOLDER, "spec", signature_blocks(signature))
    texts = Texts(spec, lean_file(FOLDER, "model", model_blocks(model)))
    loaded = checker.load(FOLDER, texts, [])
    errors = "\n".join(f"line {note.line}: {note.message}" for note in loaded.notes)
    if errors or not loaded.runs:
        raise SyntaxError(f"{errors or loaded.model_error}\n{texts.model}")
    return signature, texts.model


@contextlib.contextmanager
def at_most_lines(count):
    def trace(frame, event, argument):
        nonlocal count
        count -= 1
        if count < 0:
            raise TooLong
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def outcome_of(function, signature, case):
    pairs = list(zip(signature.parameters, signature.arguments.decode(case), strict=True))
    positional = [
        v for p, value in pairs if not p.keyword_only for v in (value if p.variadic else [value])
    ]
    try:
        with at_most_lines(20_000):
            result = function(*positional, **{p.name: v for p, v in pairs if p.keyword_only})
        if hasattr(result, "__next__"):
            result = iter(list(result))
    except Exception as error:
        if "too large to convert to C" in str(error):  # a limit of the machine, as in the gate
            raise TooLarge from error
        return [RAISED, exception_name(type(error))]
    finals = [p.type.encode(value) for p, value in pairs]
    for parameter, final, wire in zip(signature.parameters, finals, case, strict=True):
        same = parameter.type.canonical(final) == parameter.type.canonical(wire)
        assert same or parameter.name in signature.changed, f"{parameter.name} changed unnoticed"
    changed = [
        f for p, f in zip(signature.parameters, finals, strict=True) if p.name in signature.changed
    ]
    wire = signature.returns.encode(result)
    return [RETURNED, [0, wire, *changed] if signature.changed else wire]


def generated(function, arguments, count, *, largest=None):
    constants = Constants()
    constants.add(constants_of([function.__code__]))
    draw = Draw("translate", constants)
    cases = (arguments.generate(draw) for _ in range(count * 20))
    small = (case for case in cases if largest is None or arguments.magnitude(case) <= largest)
    return [case for _, case in zip(range(count), small, strict=False)]


def differences(checker, function, *, count=0, cases=(), largest=None):
    """Each input on which model and code differ, in words; and how many calls returned."""
    signature, text = load_model(checker, function)
    expected = []
    for case in [*cases, *generated(function, signature.arguments, count, largest=largest)]:
        with contextlib.suppress(OutsideDomain, TooLarge, TooLong):
            expected.append((case, outcome_of(function, signature, case)))

    def canonical(outcome):
        returned = type(outcome) is list and outcome[0] == RETURNED
        return [RETURNED, signature.result().canonical(outcome[1])] if returned else outcome

    answers = checker.run([case for case, _ in expected])
    found = [
        f"({signature.arguments.show(case)}): code {outcome}, model {answer}"
        for (case, outcome), answer in zip(expected, answers, strict=True)
        if canonical(outcome) != canonical(answer)
    ]
    found.sort(key=len)
    return found[:3] + [text] * bool(found), sum(each[0] == RETURNED for _, each in expected)
