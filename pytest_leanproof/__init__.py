"""Keep Lean 4 proofs about Python functions true, as part of pytest."""

from pytest_leanproof.decorator import proves

__all__ = ["proves"]
