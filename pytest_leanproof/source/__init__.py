"""Finds claims and what they reach, without importing the project."""
