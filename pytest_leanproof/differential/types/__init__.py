"""One description of each type gives its Lean type, codec, generator and shrinker."""

from pytest_leanproof.differential.types.base import (
    Mismatch,
    OutsideDomain,
    PyType,
    Shape,
    TooLarge,
    Wire,
)

__all__ = ["Mismatch", "OutsideDomain", "PyType", "Shape", "TooLarge", "Wire"]
