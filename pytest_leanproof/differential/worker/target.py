"""The live function and its live claims."""

import functools
import inspect
import itertools
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from pytest_leanproof.differential.messages import Request
from pytest_leanproof.differential.signature import Arguments, Signature, read_signature
from pytest_leanproof.differential.types import Mismatch, TooLarge, Wire
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.awaiting import awaiting
from pytest_leanproof.differential.worker.claims import (
    LiveClaim,
    partners_given,
    read_claim,
    read_rule,
)
from pytest_leanproof.differential.worker.foreign import through_command
from pytest_leanproof.differential.worker.importing import import_with_conftests
from pytest_leanproof.differential.worker.observer import is_own, is_standard
from pytest_leanproof.differential.worker.recording import Recorded, Recorder, options_of
from pytest_leanproof.differential.worker.stateful.reading import read_class
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.project import Project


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
    imported = _imported(request, project, config)
    recorded = recorder.within(request.path, request.lines)
    if request.places:  # a static method within the class may have claims of its own
        found = (
            (n, recorder.within(request.path, (first, last)))
            for n, _, first, last in request.places
        )
        recorded = {name: each[name] for name, each in found if name in each}
    if recorded.keys() != set(request.claims):
        raise LeanProofError("importing the module did not apply these claims to the function")
    lookup = config.hook.pytest_leanproof_type
    if request.places:
        return _class_target(imported, request, recorded, lookup)
    loader = _FunctionLoader(recorder, TypeReader(lookup, request.seed), project.root, scratch)
    return loader.target(imported, request, recorded)


def _imported(request: Request, project: Project, config: pytest.Config) -> Any:
    try:
        module = import_with_conftests(request.path, project, config)
        return functools.reduce(getattr, request.qualname.split("."), module)
    except LeanProofError:
        raise
    except BaseException as error:  # such as sys.exit, or pytest.skip at the top of a module
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if not (is_own(each.filename) or is_standard(each.filename))]
        said = "".join(traceback.format_list(own[-3:]) + traceback.format_exception_only(error))
        raise LeanProofError(
            f"importing {project.shown(request.path)} failed:\n{said.rstrip()}"
        ) from error


def _each_claim(request: Request, read: Callable[[str], LiveClaim]) -> dict[str, LiveClaim]:
    claims = {}
    for name in request.claims:
        try:
            claims[name] = read(name)
        except LeanProofError as error:
            raise LeanProofError(f"claim {name}: {error}") from error
    return claims


def _class_target(
    cls: Any, request: Request, recorded: Mapping[str, Recorded], lookup: Any
) -> Target:
    if not isinstance(cls, type):
        raise LeanProofError(f"{request.qualname} is {cls!r}, not a class, once it is imported")
    driver = read_class(cls, options_of(recorded.values()), request.viewed, lookup, request.seed)
    methods = {name: method for name, method, *_ in request.places}
    claims = _each_claim(request, lambda n: read_rule(recorded[n].arguments, driver, methods[n]))
    return Target(driver, cls, driver.signature, claims)


@dataclass(frozen=True)
class _FunctionLoader:
    recorder: Recorder
    reader: TypeReader
    root: Path
    scratch: str
    # What has taken the place of each stub.
    commands: dict[object, Any] = field(default_factory=dict)

    def target(self, function: Any, request: Request, recorded: Mapping[str, Recorded]) -> Target:
        decorated, options = recorded[request.claims[-1]].target, options_of(recorded.values())
        definition = _written(getattr(decorated, "__func__", decorated), request)
        signature = read_signature(definition, self.reader, bound=inspect.ismethod(function))
        is_command = "command" in options
        runnable = self._runnable(function, signature, options)
        claims = _each_claim(
            request, lambda n: self._claim(recorded[n].arguments, signature, is_command)
        )
        return Target(runnable, definition, signature, claims, self.reader, is_command)

    def _runnable(self, function: Any, signature: Signature, options: Mapping[str, Any]) -> Any:
        """A plain function that does what this one stands for."""
        if "command" in options:
            return through_command(function, signature, options, self.root, self.scratch)
        return (
            awaiting(function)
            if inspect.iscoroutinefunction(inspect.unwrap(function))
            else function
        )

    def _claim(self, given: Mapping[str, Any], signature: Signature, is_command: bool) -> LiveClaim:
        """A contract that names a stub must reach its command, wherever it has the name from."""
        using = []
        for partner in partners_given(given):
            options = options_of(each for each in self.recorder.every() if each.target is partner)
            if "command" in options:
                is_command, stub = True, partner
                if stub not in self.commands:
                    own = read_signature(stub, self.reader, bound=False)
                    self.commands[stub] = self._runnable(stub, own, options)
                partner = self.commands[stub]
                for scope in (stub.__globals__, given["claim"].__globals__):
                    scope.update({name: partner for name, value in scope.items() if value is stub})
            elif inspect.iscoroutinefunction(partner):
                raise LeanProofError(
                    f"using= names {partner.__name__}, which is async. Name an adapter."
                )
            using.append(partner)
        return read_claim(
            {**given, "using": using}, signature, self.reader, starts_process=is_command
        )


def _written(decorated: Any, request: Request) -> Any:
    """The function in the source, also behind a decorator that does not use `functools.wraps`."""
    name, pending = request.qualname.rpartition(".")[2], [inspect.unwrap(decorated)]
    for each in itertools.islice(pending, 50):
        if inspect.isfunction(each):
            if (each.__code__.co_name, each.__code__.co_firstlineno) == (name, request.lines[0]):
                return each
            pending += map(inspect.unwrap, inspect.getclosurevars(each).nonlocals.values())
    return pending[0]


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
