"""PLANTED BUG: an unescaped glob. The fix is `harness.globs.escape`."""

from harness.globs import matches_only_its_path

from pytest_leanproof import proves


@proves(
    "matches_only_its_path", matches_only_its_path, known_bug="planted: the path is not escaped"
)
def pattern_for(path: str) -> str:
    """The pattern to store when the user approves this one path."""
    return path
