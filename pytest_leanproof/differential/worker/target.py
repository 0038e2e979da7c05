"""The live function and its live claims."""

import functools
import inspect
import itertools
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pytest

from pytest_leanproof.differential.messages import ClaimInfo, Request
from pytest_leanproof.differential.signature import Arguments, Signature, read_signature
from pytest_leanproof.differential.types import Mismatch, TooLarge, Wire
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.importing import import_with_conftests
from pytest_leanproof.differential.worker.observer import is_own, is_standard
from pytest_leanproof.differential.worker.recording import Recorder
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.project import Project

EFFECTS = ("write", "process", "network")


@dataclass(frozen=True)
class LiveClaim:
    """`check` is the lambda, or the function of `f`. It is None for a claim in words."""

    info: ClaimInfo
    check: Callable[..., object] | None
    assuming: Callable[..., object] | None
    raises: tuple[type[BaseException], ...]
    bounded: Any
    examples: list[object]


@dataclass
class Target:
    """`function` is what callers get. `definition` is what `@proves` was put on."""

    function: Callable[..., Any]
    definition: Callable[..., Any]
    signature: Signature
    claims: dict[str, LiveClaim]


def load_target(
    request: Request, project: Project, config: pytest.Config, recorder: Recorder
) -> Target:
    try:
        module = import_with_conftests(request.path, project, config)
        function: Any = functools.reduce(getattr, request.qualname.split("."), module)
    except LeanProofError:
        raise
    except BaseException as error:  # such as sys.exit, or pytest.skip at the top of a module
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if not (is_own(each.filename) or is_standard(each.filename))]
        said = "".join(traceback.format_list(own[-3:]) + traceback.format_exception_only(error))
        raise LeanProofError(
            f"importing {project.shown(request.path)} failed:\n{said.rstrip()}"
        ) from error
    recorded = recorder.within(request.path, request.lines)
    if recorded.keys() != set(request.claims):
        raise LeanProofError("importing the module did not apply these claims to the function")
    definition = recorded[request.claims[-1]].target
    definition = _written(getattr(definition, "__func__", definition), request)
    reader = TypeReader(config.hook.pytest_leanproof_type, request.seed)
    signature = read_signature(definition, reader, bound=inspect.ismethod(function))
    claims = {}
    for name in request.claims:
        try:
            claims[name] = _read_claim(recorded[name].arguments, signature, reader)
        except LeanProofError as error:
            raise LeanProofError(f"claim {name}: {error}") from error
    return Target(function, definition, signature, claims)


def _written(decorated: Any, request: Request) -> Any:
    """The function in the source, also behind a decorator that does not use `functools.wraps`."""
    name, pending = request.qualname.rpartition(".")[2], [inspect.unwrap(decorated)]
    for each in itertools.islice(pending, 50):
        if inspect.isfunction(each):
            if (each.__code__.co_name, each.__code__.co_firstlineno) == (name, request.lines[0]):
                return each
            pending += map(inspect.unwrap, inspect.getclosurevars(each).nonlocals.values())
    return pending[0]


def parameter_names(function: Callable[..., object]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is inspect.Parameter.empty]


def _read_claim(given: dict[str, Any], signature: Signature, reader: TypeReader) -> LiveClaim:
    claim, assuming, known_bug = given["claim"], given["assuming"], given["known_bug"]
    names = [parameter.name for parameter in signature.parameters]
    form: Any = "words"
    arguments = None
    if callable(claim) and parameter_names(claim)[:1] == ["f"] and "f" not in names:
        form, arguments = "calls", read_signature(claim, reader, bound=True).arguments
        names = [parameter.name for parameter in arguments.parameters]
    elif callable(claim):
        form = "lambda"
        if "result" in names and "result" in parameter_names(claim):
            raise LeanProofError(
                "`result` is ambiguous, since a parameter has that name. Rename it."
            )
        _check_names("the lambda", claim, [*names, "result"])
    elif not isinstance(claim, str | None):
        raise LeanProofError(f"the claim is {claim!r}, not a sentence or a function")
    if assuming is not None:
        if not callable(assuming):
            raise LeanProofError(f"assuming is {assuming!r}, not a lambda")
        _check_names("assuming", assuming, names)
    raises = (
        tuple(given["raises"]) if isinstance(given["raises"], tuple | list) else (given["raises"],)
    )
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in raises):
        raise LeanProofError(f"raises is {given['raises']!r}, not a tuple of exception classes")
    if known_bug is not None and not (isinstance(known_bug, str) and known_bug):
        raise LeanProofError(f"known_bug is {known_bug!r}, not a sentence that describes the bug")
    effects = given["effects"]
    if not isinstance(effects, tuple | list | set | frozenset) or not set(effects) <= set(EFFECTS):
        raise LeanProofError(f"effects is {effects!r}, not a tuple of some of {EFFECTS}")
    unchecked = _sentences(given["unchecked"])
    is_bounded = given["bounded"] is not None
    info = ClaimInfo(form, known_bug, frozenset(effects), arguments, is_bounded, unchecked)
    check = claim if callable(claim) else None
    return LiveClaim(info, check, assuming, raises, given["bounded"], list(given["examples"]))


def _sentences(given: object) -> tuple[str, ...]:
    found = tuple(given) if isinstance(given, tuple | list) else (given,)
    if not all(isinstance(each, str) and each for each in found):
        raise LeanProofError(f"unchecked is {given!r}, not a sentence or a list of sentences")
    return found


def _check_names(what: str, function: Callable[..., object], known: list[str]) -> None:
    for name in parameter_names(function):
        if name not in known:
            hint = "\nA condition on the result belongs in the claim: not A or B." * (
                name == "result"
            )
            raise LeanProofError(
                f"{what} names `{name}`, which is not one of: {', '.join(known)}{hint}"
            )


def encode_example(arguments: Arguments, example: object) -> Wire:
    """`example` is a tuple of arguments, a dict of them, or the only argument."""
    names = [parameter.name for parameter in arguments.parameters]
    if isinstance(example, Mapping) and example and set(example) <= set(names):
        given = dict(example)
    else:
        values = example if isinstance(example, tuple) else (example,)
        if len(values) > len(names):
            raise LeanProofError(f"the input {example!r} has too many arguments")
        given = dict(zip(names, values, strict=False))
    try:
        return [
            each.type.encode(given[each.name]) if each.name in given else each.default[0]
            for each in arguments.parameters
        ]
    except IndexError as error:
        raise LeanProofError(f"the input {example!r} does not give all of {names}") from error
    except Mismatch as error:
        raise LeanProofError(f"the input {example!r} holds {error}") from error
    except TooLarge as error:
        raise LeanProofError("an input that you gave is too large to compare") from error
