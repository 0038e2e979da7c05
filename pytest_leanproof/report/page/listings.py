"""Source text with its colours, and with the code that no input reached marked."""

import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token

_LANGUAGES = {".py": "python", ".lean": "lean4"}
_CLASSES = {
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.Comment: "c",
    Token.String: "s",
    Token.Number: "n",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "f",
    Token.Name.Builtin: "b",
}


@dataclass(frozen=True)
class Listing:
    path: str
    text: str
    first_line: int = 1


@dataclass(frozen=True)
class Line:
    number: int
    html: Markup
    # "reached", "partly", "unreached", or nothing where that is not known.
    state: str
    remarks: Sequence[str]


def token_styles() -> str:
    return "".join(f".t{name}{{color:var(--{name})}}" for name in sorted(set(_CLASSES.values())))


@functools.cache
def _lexer(suffix: str) -> Lexer:
    return get_lexer_by_name(_LANGUAGES.get(suffix, "text"), stripnl=False)


@functools.lru_cache(1024)
def _lines(text: str, suffix: str) -> list[Markup]:
    lines = [""]
    for token, part in _lexer(suffix).get_tokens(text):
        name = next((_CLASSES[each] for each in reversed(token.split()) if each in _CLASSES), "")
        for at, piece in enumerate(part.split("\n")):
            lines += [""] * bool(at)
            shown = str(escape(piece))
            lines[-1] += (
                f'<span class="t{name}">{shown}</span>' if name and piece.strip() else shown
            )
    return list(map(Markup, lines[:-1]))


def highlighted(text: str, suffix: str) -> Markup:
    return Markup("\n").join(_lines(text, suffix))


def marked_lines(listing: Listing, details: Mapping[str, Any]) -> Iterator[Line]:
    """The gate names the first line of each stretch that no input reached."""
    suffix = os.path.splitext(listing.path)[1]
    is_known = suffix == ".py" and details.get("searched", False)
    places = [each for each in details.get("unreached", ()) if each["path"] == listing.path]
    depth = None  # of the stretch that this line is in
    pairs = zip(listing.text.split("\n"), _lines(listing.text, suffix), strict=False)
    in_header, is_chain = True, False
    for number, (text, html) in enumerate(pairs, listing.first_line):
        here, code = [each for each in places if each["line"] == number], text.strip()
        indent = len(text) - len(text.lstrip())
        # An `elif` is a block of its own, which ends with its last arm.
        ends_chain = is_chain and indent == depth and not code.startswith(("elif ", "else:", ")"))
        if code and depth is not None and (indent < depth or ends_chain):
            depth = None
        if depth is None and any(
            each["what"] == "never ran" and code.startswith(each["source"]) for each in here
        ):
            depth, is_chain = indent, code.startswith("elif ")
        # Decorators and constants run on import, not on an input.
        in_header = in_header and not code.startswith("def ")
        state = "unreached" if depth is not None else "partly" if here else "reached"
        remarks = [
            f"{each['source']} {each['what']}" + " (accepted by a person)" * each["accepted"]
            for each in here
        ]
        is_marked = is_known and (here or not in_header)
        yield Line(number, html, state if is_marked else "", remarks)
