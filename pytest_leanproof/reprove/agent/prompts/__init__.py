"""The words that agents and people are given. Each is a file beside this one."""

from importlib import resources
from string import Template


def prompt(name: str, /, **values: object) -> str:
    """The values go in as text: nothing in them is expanded."""
    text = resources.files(__package__).joinpath(f"{name}.md").read_text(encoding="utf-8")
    return Template(text).substitute(values).strip()


def fenced(text: str, language: str = "") -> str:
    """A block of Markdown that the text cannot end early."""
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return (
        f"{text[: most * 2 // 3]}\n[{len(text) - most:,} characters left out]\n{text[-most // 3 :]}"
    )
