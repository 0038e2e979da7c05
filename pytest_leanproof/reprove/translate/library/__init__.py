"""Python's builtins and methods, each as a call of the Lean library. Importing registers them."""

from pytest_leanproof.reprove.translate.library import (
    containers,
    iterables,
    iteration_tools,
    numbers,
    ordered,
    strings,
)

__all__ = ["containers", "iterables", "iteration_tools", "numbers", "ordered", "strings"]
