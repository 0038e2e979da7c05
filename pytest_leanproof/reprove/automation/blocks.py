"""A Lean file as a list of commands, so that one can be replaced and the rest left as written."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pytest_leanproof.reprove.skeleton import with_blocks

_DECLARING = "def|theorem|abbrev|structure|inductive"
_OTHER = "instance|example|end|namespace|section|open|import|set_option|variable|attribute|mutual"
_MODIFIERS = r"(?:@\[[^\]]*\]\s*|(?:private|protected|noncomputable)\s+)*"
_START = re.compile(rf"{_MODIFIERS}(?:{_DECLARING}|{_OTHER}|grind_pattern)\b|/-|--|@\[|#")
_HEAD = re.compile(rf"^{_MODIFIERS}({_DECLARING})\s+((?:«[^»]*»|[^\s:({{\[«])+)", re.MULTILINE)
_LEXEME = re.compile(r'"(?:\\.|[^"\\])*"|\'\\?"\'|/-|-/|--')


@dataclass(frozen=True)
class Block:
    """A command with the comments and options that lead up to it."""

    text: str
    first_line: int
    keyword: str = ""
    name: str = ""

    def spans(self, line: int) -> bool:
        return self.first_line <= line < self.first_line + self.text.count("\n")


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it starts outside any comment."""
    depth = 0
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        yield line, depth == 0
        at = 0
        while lexeme := (re.compile("/-|-/") if depth else _LEXEME).search(line, at):
            if lexeme[0] == "--":
                break
            depth, at = max(0, depth + {"/-": 1, "-/": -1}.get(lexeme[0], 0)), lexeme.end()


def blocks_of(text: str) -> list[Block]:
    found: list[Block] = []
    is_leading = False  # the last block so far only leads up to a command
    for number, (line, is_code) in enumerate(_lines(text), 1):
        starts = is_code and _START.match(line)
        if not found or (starts and not is_leading):
            found.append(Block("", number))
        last, head = found.pop(), _HEAD.match(line) if is_code else None
        keyword, name = head.groups() if head else (last.keyword, last.name)
        found.append(Block(last.text + line, last.first_line, keyword, re.sub("[«»]", "", name)))
        if starts:
            leads = line.startswith(("/--", "--", "@[")) or line.rstrip().endswith(" in")
            is_leading = leads and not head
        elif is_code and not line.strip():
            is_leading = False
    return found


def block_named(text: str, name: str) -> Block | None:
    return next((each for each in blocks_of(text) if each.name == name), None)


def without(text: str, unwanted: Callable[[Block], bool]) -> str:
    return "".join(each.text for each in blocks_of(text) if not unwanted(each))


def with_block(text: str, name: str, new: str) -> str:
    """`new` in place of the declaration of `name`, or at the end if there is none."""
    blocks = blocks_of(text)
    if not any(each.name == name for each in blocks):
        return with_blocks(text, [new])
    return "".join(f"{new}\n\n" if each.name == name else each.text for each in blocks)


def definitions_in(texts: Iterable[str | None]) -> list[Block]:
    return [each for text in texts for each in blocks_of(text or "") if each.keyword == "def"]
