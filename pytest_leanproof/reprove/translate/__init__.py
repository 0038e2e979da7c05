"""Typed Python as Lean. Nothing here is trusted: the gate judges what it writes."""

# Importing these registers the constructs that each translates.
from pytest_leanproof.reprove.translate import displays, library, loops, patterns

__all__ = ["displays", "library", "loops", "patterns"]
