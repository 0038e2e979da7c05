"""Lean text in the making.

Every binding gets a token of its own, so text can be moved about with no risk of capture. Last of
all each token gets its Python name back, primed only where it would hide a name still in use.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pytest_leanproof.checker.names import KEYWORDS
from pytest_leanproof.reprove.translate.kinds import Kind

# `string_literal` escapes control characters, so no user's text holds these.
_TOKEN = re.compile("\x01[0-9]+\x02")
_SCOPE = re.compile("\x03([^\x04]*)\x04|\x05")
_WIDTH = 76
# What generated code refers to without a namespace.
_RESERVED = KEYWORDS | {
    *("max", "min", "some", "none", "true", "false", "decide", "id", "model", "Code", "Sig", "Py"),
    *("List", "String", "Int", "Nat", "Bool", "Unit", "Option", "Float", "True", "False", "Empty"),
    *("Outcome", "Claim", "Sum", "Prod", "Function", "rfl"),
}


def tokens_in(text: str) -> list[str]:
    return list(dict.fromkeys(_TOKEN.findall(text)))


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def scoped(tokens: Iterable[str], body: str) -> str:
    """`body`, marked as the scope of `tokens`."""
    return f"\x03{''.join(tokens)}\x04{body}\x05"


def free_tokens(text: str) -> list[str]:
    """In the order in which they were made."""
    bound = set(tokens_in("".join(_SCOPE.findall(text))))
    return sorted(set(tokens_in(text)) - bound, key=lambda token: int(token[1:-1]))


def visible(text: str) -> str:
    return _SCOPE.sub("", text)


def indent(text: str) -> str:
    return "  " + text.replace("\n", "\n  ")


def is_short(text: str) -> bool:
    return "\n" not in text and len(visible(text)) <= _WIDTH


def after(head: str, body: str) -> str:
    """`body` beside `head` if it is short, else below it."""
    if body.lstrip("\x01\x02\x03\x040123456789").startswith(("do\n", "(do\n", "(\n")) or is_short(
        body
    ):
        return f"{head} {body}"
    return f"{head}\n{indent(body)}"


def enclosed(type_: str) -> str:
    return f"({type_})" if " " in type_ else type_


def applied(function: str, *arguments: str) -> str:
    """A call, with its arguments below it if they do not fit beside it."""
    line = " ".join([function, *arguments])
    return line if is_short(line) else "\n".join([function, *map(indent, arguments)])


def listed(items: Iterable[str]) -> str:
    """A list literal, over several lines if it is long."""
    lines = [""]
    for item in items:
        if lines[-1] and not is_short(lines[-1] + item):
            lines.append("")
        lines[-1] += f"{item}, "
    return "[" + "\n  ".join(line.rstrip(" ") for line in lines).removesuffix(",") + "]"


def plain_name(name: str) -> str:
    """A name that Lean reads without escapes and does not take for one of its own."""
    name = re.sub(r"[^A-Za-z0-9_]", "", name).lstrip("_0123456789")
    return name or "x"


@dataclass
class Binding:
    name: str
    kind: Kind | None
    temporary: bool = False


class Names:
    def __init__(self) -> None:
        self.bindings: dict[str, Binding] = {}
        self.reserved = set(_RESERVED)

    def new(self, name: str, kind: Kind | None, *, temporary: bool = False) -> str:
        token = f"\x01{len(self.bindings)}\x02"
        self.bindings[token] = Binding(plain_name(name), kind, temporary)
        return token

    def adopt(self, token: str, name: str) -> bool:
        """Give a temporary the name of the variable that it is assigned to."""
        binding = self.bindings.get(token)
        if binding is None or not binding.temporary:
            return False
        binding.name, binding.temporary = plain_name(name), False
        return True

    def resolve(self, text: str, *, keep: Iterable[str] = ()) -> str:
        """The finished text. Tokens that nothing uses become `_`, except those in `keep`."""
        chosen: dict[str, str] = {}
        # The state of a loop is bound more than once: in its body, and after it.
        near: dict[str, set[str]] = {}
        used = set(keep)
        for tokens, body in _scopes(text):
            within = set(tokens_in(body))
            used |= within.intersection(tokens)
            for token in tokens:
                near.setdefault(token, set()).update(within, tokens)
        for token, others in near.items():
            taken = {chosen[other] for other in others if other in chosen}
            name = self.bindings[token].name
            while name in taken or name in self.reserved:
                name += "'"
            chosen[token] = name if token in used else "_"
        return _TOKEN.sub(lambda found: chosen.get(found[0], found[0]), visible(text))


def _scopes(text: str) -> list[tuple[list[str], str]]:
    """Each scope's tokens and text, outer scopes first."""
    opened: list[re.Match[str]] = []
    found = []
    for mark in _SCOPE.finditer(text):
        if mark[0] != "\x05":
            opened.append(mark)
        else:
            start = opened.pop()
            found.append((start.start(), tokens_in(start[1]), text[start.end() : mark.start()]))
    return [(tokens, body) for _, tokens, body in sorted(found)]
