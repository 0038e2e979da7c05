"""The control flow of a model, as a tree that grows at its holes, and its Lean text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from pytest_leanproof.checker.names import string_literal
from pytest_leanproof.reprove.translate.text import (
    after,
    enclosed,
    indent,
    is_short,
    scoped,
    tokens_in,
)
from pytest_leanproof.reprove.translate.values import (
    AND,
    APPLIED,
    ATOM,
    LOWEST,
    OR,
    Env,
    Raised,
    Term,
    Value,
    prop,
)


class OutOfFuel(BaseException):
    """Stands for `Py.Exception.outOfFuel`."""


class Unmodelled(BaseException):
    """Stands for `Py.Exception.unmodelled`."""


LISTED_EXCEPTIONS: tuple[type[Exception], ...] = (
    *(ArithmeticError, AssertionError, AttributeError, IndexError, KeyError, LookupError),
    *(NameError, NotImplementedError, OverflowError, RuntimeError, StopIteration, TypeError),
    *(UnboundLocalError, UnicodeDecodeError, UnicodeEncodeError, ValueError, ZeroDivisionError),
)
NOT_PYTHON: dict[type, str] = {OutOfFuel: ".outOfFuel", Unmodelled: ".unmodelled"}


def exception_code(cls: type[BaseException]) -> str:
    if cls in LISTED_EXCEPTIONS:
        return f".{cls.__name__}"
    return NOT_PYTHON.get(cls) or f"(.custom {string_literal(cls.__name__)})"


def by_name(classes: Raised) -> list[type[BaseException]]:
    return sorted(classes, key=lambda cls: (cls in NOT_PYTHON, cls.__name__))


@dataclass(eq=False)
class Hole:
    """`narrowed` gives the case of a record's field, by its code, within a `match` on it."""

    node: Node | None = None
    narrowed: Mapping[str, Value] = field(default_factory=dict)


@dataclass
class Let:
    """`value` is a `Py.Result` if it `raises`; `env` is then the state in which it does."""

    pattern: str
    type: str
    value: str
    body: Hole
    raises: Raised = frozenset()
    env: Env = field(default_factory=dict)
    allowed: Raised = frozenset()  # exceptions that do not break a claim


@dataclass
class If:
    condition: Term
    then: Hole
    otherwise: Hole


@dataclass
class Match:
    subject: str
    arms: list[tuple[str, Hole]]


@dataclass
class Done:
    value: Term


@dataclass
class Throw:
    raises: Raised  # one class
    env: Env


Node: TypeAlias = Let | If | Match | Done | Throw


def holes(root: Hole) -> Iterator[Hole]:
    waiting = [root]
    while waiting:
        hole = waiting.pop()
        match hole.node:
            case Let(body=body):
                waiting.append(body)
            case If(then=then, otherwise=otherwise):
                waiting += [otherwise, then]
            case Match(arms=arms):
                waiting += [arm for _, arm in reversed(arms)]
        yield hole


def raising(root: Hole) -> list[Let | Throw]:
    nodes = (hole.node for hole in holes(root))
    return [node for node in nodes if isinstance(node, Let | Throw) and node.raises]


def raised_by(root: Hole) -> Raised:
    return frozenset(cls for node in raising(root) for cls in node.raises)


def handling(hole: Hole, groups: Sequence[Sequence[type[BaseException]]]) -> list[Hole]:
    """Open a hole for each group of the exceptions that the node in `hole` raises."""
    site = hole.node
    if not isinstance(site, Let):
        return [hole]
    arms = [Hole() for _ in groups]
    patterns = [" | ".join(f".error {exception_code(cls)}" for cls in each) for each in groups]
    cases = list(zip([*patterns[:-1], ".error _"], arms, strict=True))
    subject = f"({site.value} : Py.Result {enclosed(site.type)})"
    hole.node = Match(subject, [(f".ok {site.pattern}", site.body), *cases])
    return arms


def render(root: Hole, *, as_result: bool) -> str:
    """The tree as a term: a `Py.Result` if `as_result`, and otherwise its plain value."""
    text, binds = _lines(root, as_result)
    return f"do\n{indent(text)}" if binds else text


def _lines(root: Hole, as_result: bool) -> tuple[str, bool]:
    """The text, and whether it has to stand in a `do` block."""
    lets: list[Let] = []
    while isinstance(root.node, Let):
        lets.append(root.node)
        root = root.node.body
    last = root.node
    text, binds = _ending(last, as_result)
    if lets and isinstance(last, Done) and last.value.code == lets[-1].pattern:
        final = lets[-1]
        if final.value.startswith("do\n"):
            text, binds = lets.pop().value[5:].replace("\n  ", "\n"), True
        elif final.raises or not as_result:
            text = lets.pop().value
    for let in reversed(lets):
        if let.raises or any(token in text for token in tokens_in(let.pattern)):
            text = f"{_binding(let)}\n{scoped(tokens_in(let.pattern), text)}"
            binds = binds or bool(let.raises)
    return text, binds


def _binding(let: Let) -> str:
    if not let.raises:
        return after(f"let {let.pattern} : {let.type} :=", let.value)
    return after(f"let {let.pattern} : {let.type} ←", _as_action(let.value))


def _as_action(value: str) -> str:
    """In parentheses, `do` leaves a branching term as it is, which keeps proofs simple."""
    if not value.startswith(("if ", "match ", "let ", "do\n")):
        return value
    return f"({value})" if value.startswith("do\n") or "\n" not in value else f"(\n{indent(value)})"


def _ending(node: Node | None, as_result: bool) -> tuple[str, bool]:
    match node:
        case Done(value=value):
            return (f".ok {value.argument}" if as_result else value.code), False
        case Throw():
            return f".error {exception_code(*node.raises)}", False
        case If():
            (then, a), (otherwise, b) = (
                _lines(node.then, as_result),
                _lines(node.otherwise, as_result),
            )
            return _conditional(node.condition.code, then, otherwise), a or b
        case Match():
            arms = [(pattern, *_lines(arm, as_result)) for pattern, arm in node.arms]
            return _match(node.subject, [arm[:2] for arm in arms]), any(arm[2] for arm in arms)
    raise AssertionError("a path was left open")


def _conditional(condition: str, then: str, otherwise: str) -> str:
    line = f"if {condition} then {then} else {otherwise}"
    if is_short(line) and not then.startswith("if "):
        return line
    rest = f"else {otherwise}" if otherwise.startswith("if ") else f"else\n{indent(otherwise)}"
    return f"if {condition} then\n{indent(then)}\n{rest}"


def _match(subject: str, arms: list[tuple[str, str]]) -> str:
    texts = (after(f"| {pattern} =>", scoped(tokens_in(pattern), arm)) for pattern, arm in arms)
    return "\n".join([f"match {subject} with", *texts])


def render_claim(root: Hole) -> Term:
    """A tree of conditions as the proposition that it ends in a true one, raising nothing."""
    node = root.node
    match node:
        case Done(value=value):
            return value
        case Let():
            body, tokens = render_claim(node.body), tokens_in(node.pattern)
            if not node.raises:
                if not any(token in body.code for token in tokens):
                    return body
                # This `let` starts in mid-line. Only parentheses let its value go on further left.
                bound = node.value if is_short(node.value) else f"(\n{indent(node.value)})"
                binding = f"let {node.pattern} : {node.type} := {bound}"
                return prop(f"({binding}; {scoped(tokens, body.code)})", ATOM)
            plain = node.value.startswith(("\x01", "Py.")) and "Py.strictly" not in node.value
            call = node.value if plain else f"({node.value} : Py.Result {enclosed(node.type)})"
            rest = body.code if body.level == LOWEST else body.at(AND)
            returns = f"{call} = .ok {node.pattern}" + ("" if body.code == "True" else f" ∧ {rest}")
            exists = f"∃ {' '.join(tokens) or '_ : Unit'}, {scoped(tokens, returns)}"
            others = [f"{call} = .error {exception_code(cls)}" for cls in by_name(node.allowed)]
            return (
                prop(" ∨ ".join([f"({exists})", *others]), OR) if others else prop(exists, LOWEST)
            )
        case If(condition=condition):
            then, otherwise = render_claim(node.then), render_claim(node.otherwise)
            if then.code == "True":
                return prop(f"{condition.at(OR + 1)} ∨ {otherwise.at(OR)}", OR)
            if otherwise.code == "True":
                return prop(f"({condition.at(OR)} → {then.code})", ATOM)
            if otherwise.code == "False":
                return prop(f"{condition.at(AND + 1)} ∧ {then.at(AND)}", AND)
            return prop(f"if {condition.code} then {then.at(OR)} else {otherwise.at(OR)}", LOWEST)
        case Match():
            arms = [(pattern, render_claim(arm)) for pattern, arm in node.arms]
            if [pattern.split()[0] for pattern, _ in arms] != ["none", "some"]:
                inside = _match(node.subject, _needed([(each, arm.code) for each, arm in arms]))
                return prop(f"(\n{indent(inside)})", APPLIED)
            (_, absent), (pattern, present) = arms
            tokens = tokens_in(pattern)
            given = scoped(tokens, f"{node.subject} = {pattern} → {present.code}")
            if absent.code == "True":
                return prop(f"(∀ {tokens[0]}, {given})", ATOM)
            return prop(f"({node.subject} = none → {absent.code}) ∧ (∀ {tokens[0]}, {given})", AND)
    return prop("False", APPLIED)


def _needed(arms: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without the exceptions for which the last arm, which takes all others, says the same."""
    *first, (rest, said) = arms
    if rest != ".error _":
        return arms
    return [*(arm for arm in first if arm[0].startswith(".ok") or arm[1] != said), arms[-1]]
