"""The live function and its live claims."""

import functools
import inspect
import itertools
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pytest

from pytest_leanproof.differential.messages import ClaimInfo, Request
from pytest_leanproof.differential.signature import Arguments, Signature, read_signature
from pytest_leanproof.differential.types import Mismatch, TooLarge, Wire
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.awaiting import awaiting
from pytest_leanproof.differential.worker.conditions import (
    check_names,
    names_given,
    parameter_names,
)
from pytest_leanproof.differential.worker.foreign import through_command
from pytest_leanproof.differential.worker.importing import import_with_conftests
from pytest_leanproof.differential.worker.observer import is_own, is_standard
from pytest_leanproof.differential.worker.recording import Recorder, options_of
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.differential.worker.stateful.orders import ORDERS
from pytest_leanproof.differential.worker.stateful.reading import read_class
from pytest_leanproof.differential.worker.stateful.rules import Given, Rule, kind_of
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
    # The other functions of a contract.
    using: tuple[Callable[..., object], ...] = ()
    # For a claim about a class, what judges it.
    rule: Rule | None = None


@dataclass
class Target:
    """`function` is what callers get. `definition` is what `@proves` was put on.

    For a class, a coroutine or a command, `function` is a plain function that drives it.
    """

    function: Callable[..., Any]
    definition: Callable[..., Any]
    signature: Signature
    claims: dict[str, LiveClaim]
    # What read the annotations of a function, and has its declared types.
    reader: TypeReader | None = None
    is_command: bool = False

    @property
    def to_translate(self) -> Callable[..., Any]:
        """The body of a command's stub never runs, but may say in Python what the command does."""
        return self.definition if self.is_command else self.function


def load_target(
    request: Request, project: Project, config: pytest.Config, recorder: Recorder, scratch: str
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
    lookup = config.hook.pytest_leanproof_type
    recorded = recorder.within(request.path, request.lines)
    if request.places:  # a static method within the class may have claims of its own
        found = (
            (n, recorder.within(request.path, (first, last)))
            for n, _, first, last in request.places
        )
        recorded = {name: each[name] for name, each in found if name in each}
    if recorded.keys() != set(request.claims):
        raise LeanProofError("importing the module did not apply these claims to the function")
    options, claims = options_of(recorded.values()), {}
    definition = recorded[request.claims[-1]].target
    if request.places:
        if not isinstance(function, type):
            raise LeanProofError(
                f"{request.qualname} is {function!r}, not a class, once it is imported"
            )
        definition, function = (
            function,
            read_class(function, options, request.viewed, lookup, request.seed),
        )
        signature: Signature = function.signature
    else:
        definition = _written(getattr(definition, "__func__", definition), request)
        reader = TypeReader(lookup, request.seed)
        signature = read_signature(definition, reader, bound=inspect.ismethod(function))
        function = _runnable(function, signature, options, project, scratch)
    methods = {name: method for name, method, *_ in request.places}
    for name in request.claims:
        given = recorded[name].arguments
        try:
            if isinstance(function, Driver):
                claims[name] = _read_rule(given, function, methods[name])
                continue
            foreign = [
                _bind_partner(each, given, recorder, reader, project, scratch)
                for each in _partners(given)
            ]
            claims[name] = _read_claim(
                given, signature, reader, starts_process="command" in options or any(foreign)
            )
        except LeanProofError as error:
            raise LeanProofError(f"claim {name}: {error}") from error
    return Target(
        function,
        definition,
        signature,
        claims,
        None if request.places else reader,
        "command" in options,
    )


def _runnable(
    function: Callable[..., Any],
    signature: Signature,
    options: Mapping[str, Any],
    project: Project,
    scratch: str,
) -> Callable[..., Any]:
    """A plain function that does what this one stands for."""
    if "command" in options:
        return through_command(function, signature, options, project.root, scratch)
    return awaiting(function) if inspect.iscoroutinefunction(inspect.unwrap(function)) else function


def _partners(given: Mapping[str, Any]) -> list[Any]:
    using = given["using"]
    if using and not callable(given["claim"]):
        raise LeanProofError("a claim with using= must be written in Python, so that it can be run")
    return list(using) if isinstance(using, list | tuple) else [using]


def _bind_partner(
    partner: Any,
    given: Mapping[str, Any],
    recorder: Recorder,
    reader: TypeReader,
    project: Project,
    scratch: str,
) -> bool:
    """Let the claim reach the program that a stub stands for. True if there is one."""
    options = options_of(each for each in recorder.every() if each.target is partner)
    if "command" in options:
        signature = read_signature(partner, reader, bound=inspect.ismethod(partner))
        real = through_command(partner, signature, options, project.root, scratch)
        for scope in (partner.__globals__, given["claim"].__globals__):
            scope.update({name: real for name, value in scope.items() if value is partner})
    return "command" in options


def _written(decorated: Any, request: Request) -> Any:
    """The function in the source, also behind a decorator that does not use `functools.wraps`."""
    name, pending = request.qualname.rpartition(".")[2], [inspect.unwrap(decorated)]
    for each in itertools.islice(pending, 50):
        if inspect.isfunction(each):
            if (each.__code__.co_name, each.__code__.co_firstlineno) == (name, request.lines[0]):
                return each
            pending += map(inspect.unwrap, inspect.getclosurevars(each).nonlocals.values())
    return pending[0]


def _read_claim(
    given: Mapping[str, Any], signature: Signature, reader: TypeReader, *, starts_process: bool
) -> LiveClaim:
    claim = _with_options(given, starts_process=starts_process)
    names = [parameter.name for parameter in signature.parameters]
    if claim.check and parameter_names(claim.check)[:1] == ["f"] and "f" not in names:
        arguments = read_signature(claim.check, reader, bound=True).arguments
        names = [parameter.name for parameter in arguments.parameters]
        claim = _about_calls(claim, arguments)
    elif claim.check:
        if "result" in names and "result" in parameter_names(claim.check):
            raise LeanProofError(
                "`result` is ambiguous, since a parameter has that name. Rename it."
            )
        check_names("the lambda", claim.check, [*names, "result"])
    if claim.assuming:
        check_names("assuming", claim.assuming, names)
    return claim


def _about_calls(claim: LiveClaim, arguments: Arguments) -> LiveClaim:
    return replace(claim, info=replace(claim.info, form="calls", arguments=arguments))


def _read_rule(given: Mapping[str, Any], driver: Driver, method: str | None) -> LiveClaim:
    claim = _with_options(given, starts_process=False)
    parts = Given(claim.check, claim.assuming, claim.raises, method)
    if claim.raises and not method:
        raise LeanProofError(
            "raises= is for a claim on a method. One on the class holds whatever its calls raise."
        )
    asked = [name for name in ORDERS if given[name] is not None]
    if not asked:
        return replace(claim, rule=Rule(driver, kind_of(parts), parts))
    if method or not claim.check or len(asked) > 1:
        raise LeanProofError(f"{asked[0]}= needs a lambda on the class, and no other kind of order")
    orders = ORDERS[asked[0]](driver, parts, given[asked[0]])
    return replace(
        _about_calls(claim, orders.arguments), check=orders, assuming=None, rule=orders.rule
    )


def _with_options(given: Mapping[str, Any], *, starts_process: bool) -> LiveClaim:
    claim, assuming, known_bug = given["claim"], given["assuming"], given["known_bug"]
    if not (callable(claim) or isinstance(claim, str | None)):
        raise LeanProofError(f"the claim is {claim!r}, not a sentence or a function")
    if assuming is not None and not callable(assuming):
        raise LeanProofError(f"assuming is {assuming!r}, not a lambda")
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
    info = ClaimInfo(
        "lambda" if callable(claim) else "words",
        known_bug,
        frozenset([*effects, *["process"] * starts_process]),
        is_bounded=given["bounded"] is not None,
        unchecked=names_given("unchecked", given["unchecked"]),
    )
    check = claim if callable(claim) else None
    examples, using = list(given["examples"]), tuple(_partners(given))
    return LiveClaim(info, check, assuming, raises, given["bounded"], examples, using)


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
