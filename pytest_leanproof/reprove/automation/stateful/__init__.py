"""Proofs about classes: an invariant that every call keeps, or calls that commute."""
