"""The second rung of `--reprove`: translate the function, and prove what needs no agent."""
