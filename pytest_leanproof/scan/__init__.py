"""Finds the functions worth proving, by reading. None of the project's code is run."""
