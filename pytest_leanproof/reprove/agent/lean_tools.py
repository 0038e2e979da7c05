"""The tools that any Lean file can use: the goal at a place, and lemma search."""

from collections.abc import Callable, Iterable, Sequence

from pytest_leanproof.checker.client import Checker
from pytest_leanproof.checker.loaded import Note
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.reprove.agent.interface import Tool
from pytest_leanproof.reprove.agent.scratch import Files

_MOST_LEMMAS = 30

# Given the files, the name of one, a line and a column: Lean's notes about them.
Probe = Callable[[Files, str, int, int], Iterable[Note]]


def schema(required: Sequence[str], **properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(required)}


def search(checker: Checker, words: str) -> str:
    found = checker.ask({"op": "search", "words": words.split(), "most": _MOST_LEMMAS})
    lines = [" ".join(line.split()) for line in found["lines"]]
    if found["count"] > len(lines):
        lines.append(f"... and {found['count'] - len(lines):,} more. Add a word.")
    return "\n".join(lines) or "Nothing matches. Try fewer or shorter words."


def search_tool(checker: Checker) -> Tool:
    return Tool(
        "search",
        "Find lemmas and definitions, with their types, in the libraries that the files import. "
        "Each word must be part of the name, or of a name in the type. Example: List take length",
        schema(["words"], words={"type": "string"}),
        lambda given: search(checker, given["words"]),
    )


def goal(probe: Probe, files: Files, name: str, line: int, column: int | None) -> str:
    """Lines and columns count from 1. With no column, it is that of the line's first word."""
    name = name.replace("\\", "/").rpartition("/")[2]
    if name not in files:
        raise LeanProofError(f"there is no file {name}. The files are: {', '.join(files)}")
    lines = files[name].split("\n")
    if not 0 < line <= len(lines):
        raise LeanProofError(f"{name} has {len(lines)} lines")
    text = lines[line - 1]
    at = len(text) - len(text.lstrip(" ·")) if column is None else max(column - 1, 0)
    goals = [note.message for note in probe(files, name, line, at) if note.status == "goals"]
    return goals[-1] if goals else "No tactic starts there, or an error comes before it."


def goal_tool(probe: Probe, files: Callable[[], Files]) -> Tool:
    number = {"type": "integer"}
    return Tool(
        "goal",
        "Show the goals before the tactic at a line of a Lean file. The column is optional.",
        schema(["file", "line"], file={"type": "string"}, line=number, column=number),
        lambda given: goal(probe, files(), given["file"], given["line"], given.get("column")),
    )
