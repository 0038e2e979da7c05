"""Runs real code on generated inputs."""
