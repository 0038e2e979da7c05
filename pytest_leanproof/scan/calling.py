"""How a function is called for a claim: with which typed inputs, and which fixed arguments."""

import ast
from dataclasses import dataclass
from typing import Any

from pytest_leanproof.differential.types import PyType


@dataclass(frozen=True)
class Input:
    name: str
    # "", "*" for `*args`, or "=" for one that is passed by name.
    passing: str
    type: PyType | None = None
    # In place of a type: a builtin to pass, where the function wants a function.
    fixed: Any = None
    # Where its type comes from. Nothing, if it is the function's own annotation as it stands.
    source: str = ""

    @property
    def argument(self) -> str:
        value = self.name if self.type else self.fixed.__name__
        return f"{self.name}={value}" if self.passing == "=" else self.passing + value


@dataclass(frozen=True)
class Calling:
    inputs: tuple[Input, ...]
    # For a method: the object itself, if it is a record, or else its constructor's inputs.
    receiver: Input | None = None
    constructor: tuple[Input, ...] | None = None
    # Parameters that keep their defaults.
    left_out: tuple[ast.arg, ...] = ()

    @property
    def types(self) -> dict[str, PyType]:
        every = (self.receiver, *(self.constructor or ()), *self.inputs)
        return {each.name: each.type for each in every if each and each.type}
