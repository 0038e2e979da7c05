"""`leanproof prove`: the same harness, on every `sorry` of an ordinary Lean file."""
