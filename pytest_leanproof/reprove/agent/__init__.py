"""The agent's rung: a harness in which any agent may try, and the gate alone judges."""
