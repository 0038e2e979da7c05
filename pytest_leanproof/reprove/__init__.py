"""Everything that writes to the proofs folder."""
