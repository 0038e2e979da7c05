"""PLANTED BUG: a cap counted in the wrong unit. The fix is `harness.content.truncate`."""

from harness.content import size

from pytest_leanproof import proves


@proves(
    "fits",
    lambda limit, result: size(result) <= limit,
    assuming=lambda limit: limit >= 0,
    known_bug="planted: len() counts characters, and the cap is in bytes",
)
def truncate(text: str, limit: int, notice: str = "\n[output truncated]") -> str:
    """`text` in at most `limit` bytes. If it is cut, it ends in `notice`, which counts too."""
    if len(text) <= limit:
        return text
    if len(notice) > limit:
        return notice[:limit]
    return text[: limit - len(notice)] + notice
