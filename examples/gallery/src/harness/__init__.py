"""The core of an agent harness, with its promises proved."""
