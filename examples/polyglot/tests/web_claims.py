"""Claims about web/titles.ts."""

from typing import Annotated

from annotated_types import Interval

from pytest_leanproof import proves


def units(text: str) -> int:
    """The length of a string as JavaScript counts it."""
    return len(text.encode("utf-16-le")) // 2


@proves(
    "fits",
    lambda limit, result: units(result) <= limit,
    command=["node", "web/serve.ts"],
    sources=["web/*.ts"],
)
@proves(
    "keeps_short",
    lambda text, result: result == text,
    assuming=lambda text, limit: units(text) <= limit,
)
def cut_title(text: str, limit: Annotated[int, Interval(ge=1, le=2**53)]) -> str:
    # This body never runs. `pytest --reprove` makes the model from it.
    if units(text) <= limit:
        return text
    kept = ""
    for char in text:
        if units(kept) + units(char) >= limit:
            break
        kept += char
    return kept + "…"
