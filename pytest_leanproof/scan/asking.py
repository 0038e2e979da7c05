"""Questions about a function that the agent answers by reading it and its callers."""

import ast
import json
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pytest_leanproof.reprove.agent.harness import Judgement, Task
from pytest_leanproof.reprove.agent.interface import Tool
from pytest_leanproof.reprove.agent.prompts import cut, fenced, prompt
from pytest_leanproof.reprove.agent.scratch import Files
from pytest_leanproof.scan.claims import Claim
from pytest_leanproof.scan.pasting import Subject
from pytest_leanproof.scan.sources import Candidate, Sources
from pytest_leanproof.source.claims import BadClaim, read_claim
from pytest_leanproof.source.module import bound_names, first_line

ANSWER = "answer.json"
_MOST_CALLERS, _MOST_CLAIMS, _LONGEST_CALLER = 20, 4, 3000
# What a proposed condition may call. A person pastes it, and it then runs.
_BUILTINS = (
    *("abs", "all", "any", "bool", "dict", "divmod", "enumerate", "int", "isinstance", "len"),
    *("list", "max", "min", "range", "reversed", "set", "sorted", "str", "sum", "tuple", "zip"),
)
Answer = TypeVar("Answer")


class _Question(Task, Generic[Answer]):
    instructions, checked = "reader", f"whether {ANSWER} has the right form"

    def __init__(self, sources: Sources, functions: Sequence[Candidate]) -> None:
        self.answer: Answer | None = None
        self.callers = _callers(sources, functions)
        callers = "\n\n".join(f"# {place}\n{text}" for place, text in self.callers.items())
        self.files = {ANSWER: ""}
        self.references = {
            "function.py": "\n\n".join(_source(each.module.text, each.node) for each in functions),
            "callers.txt": callers or "No call was found.",
        }

    @abstractmethod
    def read(self, data: Any) -> Answer:
        """Raises ValueError, with a message for the agent."""

    def tools(self, files: Callable[[], Files]) -> list[Tool]:
        return []

    def screen(self, files: Files) -> None:
        """Nothing of an answer is run or saved."""

    def judge(self, files: Files, *, final: bool) -> Judgement:
        try:
            answer = self.read(json.loads(files[ANSWER]))
        except (ValueError, SyntaxError, RecursionError, BadClaim) as error:
            return Judgement(self.first_job, "no usable answer", f"{ANSWER}: {error}")
        if final:
            self.answer = answer
        return Judgement(None, "answered")


def _source(text: str, node: ast.stmt) -> str:
    return "\n".join(text.split("\n")[first_line(node) - 1 : node.end_lineno])


def _callers(sources: Sources, functions: Sequence[Candidate]) -> dict[str, str]:
    """The code around each call, by its place."""
    found = {}
    sites = [site for each in functions for site in sources.call_sites(each, in_product=True)]
    for site in sites[:_MOST_CALLERS]:
        if module := sources.index.module(Path(site.path)):
            nodes = (node for unit in module.units_at(site.line) for node in unit.nodes)
            around = (n for n in nodes if first_line(n) <= site.line <= (n.end_lineno or 0))
            text = next((_source(module.text, node) for node in around), site.text)
            place = f"{sources.index.project.shown(module.path)}:{site.line}"
            found[place] = cut(text, _LONGEST_CALLER)
    return found


def _text(data: Any, key: str) -> str:
    """On one line, and with nothing in it that a terminal would act on."""
    value = data.get(key) if isinstance(data, dict) else None
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f'"{key}" must be there, as text')
    return " ".join("".join(c if c.isprintable() else " " for c in value).split())


class Proposing(_Question[tuple[Claim, ...]]):
    jobs, first_job = ("propose",), "propose"

    def __init__(self, sources: Sources, subject: Subject, suggested: Sequence[Claim]) -> None:
        super().__init__(sources, [subject.candidate])
        self.subject, self.suggested = subject, suggested

    def opening(self) -> str:
        types = {**self.subject.calling.types, "result": self.subject.returns}
        return prompt(
            "propose",
            name=self.subject.candidate.name,
            values=", ".join(f"{name}: {found.python()}" for name, found in types.items()),
            suggested="; ".join(each.condition for each in self.suggested if each.worth) or "none",
            most=_MOST_CLAIMS,
            builtins=", ".join(_BUILTINS),
        )

    def read(self, data: Any) -> tuple[Claim, ...]:
        if not isinstance(data, list) or len(data) > _MOST_CLAIMS:
            raise ValueError(f"it must hold a list of up to {_MOST_CLAIMS} claims")
        claims = tuple(map(self._claim, data))
        if len({each.name for each in claims}) < len(claims):
            raise ValueError("two claims have the same name")
        return claims

    def _claim(self, data: Any) -> Claim:
        name = read_claim(
            ast.Call(ast.Name("proves"), [ast.Constant(_text(data, "name"))], [], lineno=1)
        ).name
        inputs = list(self.subject.calling.types)
        condition = _expression(data, "condition", [*inputs, "result"])
        assuming = [_expression(data, "assuming", inputs)] if data.get("assuming") else []
        return Claim(name, condition, _text(data, "why"), 0, tuple(assuming), by_agent=True)


def _expression(data: Any, key: str, values: Sequence[str]) -> str:
    _text(data, key)
    tree = ast.parse(data[key].strip(), mode="eval").body
    nodes = list(ast.walk(tree))
    own = bound_names(nodes) | {each.arg for each in nodes if isinstance(each, ast.arg)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in (*values, *_BUILTINS):
            # A variable of its own must not have the name of a builtin that it could then reach.
            if node.id not in own or len(node.id) > 2:
                raise ValueError(
                    f'"{key}" cannot name {node.id}. Loop variables have 1 or 2 letters.'
                )
        elif isinstance(node, ast.Attribute) and node.attr.startswith(("_", "gi_", "f_")):
            raise ValueError(f'"{key}" cannot use the attribute {node.attr}')
        elif isinstance(node, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr):
            raise ValueError(f'"{key}" must be a plain condition')
    return ast.unparse(tree)


@dataclass(frozen=True)
class Opinion:
    reached: str
    why: str
    call_site: str | None


class Triaging(_Question[Opinion]):
    jobs, first_job = ("triage",), "triage"

    def __init__(self, sources: Sources, function: Candidate, finding: str) -> None:
        super().__init__(sources, [function, *sources.called_by(function)])
        self.name, self.finding = function.name, finding

    def opening(self) -> str:
        return prompt("triage", name=self.name, finding=fenced(self.finding))

    def read(self, data: Any) -> Opinion:
        reached = _text(data, "reached")
        if reached not in ("yes", "no", "unsure"):
            raise ValueError('"reached" must be "yes", "no" or "unsure"')
        place = _text(data, "call_site") if reached == "yes" else None
        if place and place not in self.callers:
            raise ValueError(f"{place} is not among the calls: {', '.join(self.callers) or 'none'}")
        return Opinion(reached, _text(data, "why"), place)
