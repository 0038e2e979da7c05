"""Inputs that an agent offers. They are read as data: nothing in them is executed."""

import ast
import itertools
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pytest_leanproof.differential.signature import Arguments
from pytest_leanproof.differential.types import Mismatch, OutsideDomain, TooLarge, Wire
from pytest_leanproof.differential.types.records import EnumType, RecordType
from pytest_leanproof.differential.worker.session import Session
from pytest_leanproof.differential.worker.target import encode_example
from pytest_leanproof.errors import LeanProofError

_BUILT_IN = {each.__name__: each for each in (float, set, frozenset)}
_LEAN_LITERAL = re.compile(r'\[[^\[\]]*\]|"(?:\\.|[^"\\])*"|(?<![\w.])-?\d+')
_MOST_GUESSES = 1000


def read_inputs(session: Session, texts: list[str]) -> list[Wire]:
    """Each text is the arguments of a call. This runs in the worker, where the classes are."""
    signature = session.target.signature
    names = [parameter.name for parameter in signature.parameters]
    declared = (kind for kind in signature.declared() if isinstance(kind, EnumType | RecordType))
    classes = _BUILT_IN | {kind.name: kind.cls for kind in declared}
    cases = []
    for text in texts:
        try:
            call = ast.parse(f"f({text})", mode="eval").body
            if not isinstance(call, ast.Call) or len(call.args) > len(names):
                raise ValueError(f"the parameters are {', '.join(names)}")
            positional, named = _arguments(call, classes)
            if unknown := named.keys() - set(names):
                raise ValueError(f"there is no parameter {', '.join(unknown)}")
        except Exception as error:  # a constructor may raise anything
            raise LeanProofError(f"cannot read the arguments {text}: {error}") from error
        given = dict(zip(names, positional, strict=False)) | named
        cases.append(encode_example(signature.arguments, given or ()))
    return cases


def _arguments(call: ast.Call, classes: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    named = {str(each.arg): _value(each.value, classes) for each in call.keywords}
    return [_value(each, classes) for each in call.args], named


def _value(node: ast.expr, classes: Mapping[str, Any]) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            build = {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)]
            return build(_value(each, classes) for each in items)
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {_value(key, classes): _value(value, classes) for key, value in pairs if key}
        case ast.Attribute(ast.Name(name), member) if name in classes:
            return classes[name].__members__[member]
        case ast.Call(ast.Name(name)) if name in classes:
            positional, named = _arguments(node, classes)
            return classes[name](*positional, **named)
    with suppress(ValueError):
        return ast.literal_eval(node)
    raise ValueError(f"{ast.unparse(node)} is not a literal")


def inputs_within(lean: str, arguments: Arguments) -> list[Wire]:
    """Calls made of the literals in a refutation, among which its counterexample usually is."""
    values: list[object] = [False, True, None]
    for text in dict.fromkeys(_LEAN_LITERAL.findall(lean)):
        with suppress(ValueError, SyntaxError):
            values.insert(-3, ast.literal_eval(text))
    choices: list[list[Wire]] = []
    for kind in arguments.items:
        choices.append(fitting := [])
        for value in values:
            with suppress(Mismatch, TooLarge, OutsideDomain):
                fitting.append(kind.encode(value))
        fitting.append(kind.simplest())
    return list(map(list, itertools.islice(itertools.product(*choices), _MOST_GUESSES)))
