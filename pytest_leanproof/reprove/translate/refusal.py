"""How the translator says no."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Refusal:
    """A construct that has no faithful translation, and where it stands."""

    construct: str
    file: str
    line: int
    source: str = ""

    def __str__(self) -> str:
        text = f"{self.file}:{self.line}: cannot translate {self.construct}"
        return f"{text}\n    {self.source}" if self.source else text


class Declined(Exception):
    """Raised with the construct alone. The innermost expression or statement adds the place."""

    def __init__(self, construct: str) -> None:
        super().__init__(construct)
        self.construct = construct
        self.refusal: Refusal | None = None


class ReadUnbound(Declined):
    """The translation can start again, this time keeping track of whether `name` is bound."""

    def __init__(self, construct: str, name: str) -> None:
        super().__init__(construct)
        self.name = name
