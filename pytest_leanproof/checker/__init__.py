"""The Lean toolchain, and the client of the checker process."""
