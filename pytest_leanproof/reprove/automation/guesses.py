"""Guesses at loop invariants, as Python conditions.

They speak of the loop's variables, of `seen` (the items that a `for` loop has passed), and of the
arguments as the call began, which `initial` names.
"""

import ast
import copy
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pytest_leanproof.reprove.translate.kinds import INT, Kind
from pytest_leanproof.reprove.translate.loops import Loop
from pytest_leanproof.reprove.translate.sources import names_in

SEEN = "seen__"
_SIZED = ("list", "str", "bytes", "dict", "set")
_MOST_NUMBERS = 9


def initial(name: str) -> str:
    return f"{name}__0"


@dataclass(frozen=True)
class Guess:
    """`is_main` if it comes from the claim or the code, and not from a template."""

    source: str
    is_main: bool


def substituted(node: ast.expr, replacements: Mapping[str, str]) -> ast.expr:
    bound = {
        name
        for each in ast.walk(node)
        if isinstance(each, ast.comprehension)
        for name in names_in(each.target)
    }

    class Substitute(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            if name.id in bound or name.id not in replacements:
                return name
            return ast.parse(replacements[name.id], mode="eval").body

    found: ast.expr = Substitute().visit(copy.deepcopy(node))
    return found


def conjuncts(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BoolOp(op=ast.And()):
            for part in node.values:
                yield from conjuncts(part)
        case ast.Compare(ops=[_, _, *_]):
            sides = itertools.pairwise([node.left, *node.comparators])
            yield from (
                ast.Compare(a, [op], [b]) for op, (a, b) in zip(node.ops, sides, strict=True)
            )
        case _:
            yield node


class Guesser:
    def __init__(self, loop: Loop, parameters: Mapping[str, Kind]) -> None:
        self.loop, self.parameters = loop, parameters
        self.state = {name: kind for name, kind in loop.state if name.isidentifier()}
        self.begun = {name: initial(name) for name in parameters}
        # In the code, a parameter that the loop leaves alone probably still has its first value.
        self.in_code = {name: new for name, new in self.begun.items() if name not in self.state}

    def guesses(self, claim: ast.expr | None) -> list[Guess]:
        main = [*(self._from_claim(claim) if claim else ()), *self._from_code()]
        sources = {**dict.fromkeys(self._from_templates(), False), **dict.fromkeys(main, True)}
        return [Guess(source, is_main) for source, is_main in sources.items()]

    def _so_far(self) -> Iterator[dict[str, str]]:
        """Ways to read the arguments as only the part that the loop has passed."""
        if isinstance(self.loop.node, ast.For):
            iterated = self.loop.node.iter
            for name, kind in self.parameters.items():
                if kind == INT and name in names_in(iterated):
                    yield {**self.begun, name: f"len({SEEN})"}
                elif kind.name in ("list", "set") and kind.item == self.loop.item:
                    yield {**self.begun, name: SEEN}
                    if isinstance(iterated, ast.Subscript):
                        yield {**self.begun, name: f"({initial(name)}[:1] + {SEEN})"}
                elif kind.name == "dict" and kind.item == self.loop.item:
                    yield {**self.begun, name: f"dict({SEEN})"}
                elif kind.name == "str" and self.loop.item and self.loop.item.single:
                    yield {**self.begun, name: SEEN}
                elif kind.name in ("list", "str", "bytes"):
                    yield {**self.begun, name: f"{initial(name)}[:len({SEEN})]"}
                    yield {**self.begun, name: f"{initial(name)}[:len({SEEN}) + 1]"}
        else:
            for (name, kind), (index, of) in itertools.product(
                self.parameters.items(), self.state.items()
            ):
                if kind.name in ("list", "str") and of == INT:
                    yield {**self.begun, name: f"{initial(name)}[:{index}]"}
                elif kind == of == INT and name not in self.state:
                    yield from ({**self.begun, name: f"({index}{step})"} for step in ("", " - 1"))
        yield self.begun

    def _results(self) -> Iterator[str]:
        """What the function might return if the loop ended now."""
        yield from self.state
        for value in self.loop.returns:
            if self.state.keys() & set(names_in(value)):
                yield ast.unparse(substituted(value, self.in_code))

    def _from_claim(self, claim: ast.expr) -> Iterator[str]:
        for part, result in itertools.product(conjuncts(claim), dict.fromkeys(self._results())):
            if "result" in names_in(part):
                for reading in self._so_far():
                    yield self._if_present(substituted(part, {**reading, "result": result}))

    def _if_present(self, condition: ast.expr) -> str:
        optional = [
            name
            for name in names_in(condition)
            if name in self.state and self.state[name].name == "option"
        ]
        return " or ".join(
            [*(f"{name} is None" for name in optional), f"({ast.unparse(condition)})"]
        )

    def _from_code(self) -> Iterator[str]:
        """No item that the loop has passed made it stop."""
        node = self.loop.node
        for each in node.body if isinstance(node, ast.For) else ():
            if isinstance(each, ast.If) and isinstance(
                each.body[-1], ast.Return | ast.Break | ast.Raise
            ):
                assert isinstance(node, ast.For)
                own = set(names_in(node.target))
                outer = {name: new for name, new in self.in_code.items() if name not in own}
                test = ast.unparse(substituted(each.test, outer))
                yield f"all(not ({test}) for {ast.unparse(node.target)} in {SEEN})"

    def _from_templates(self) -> Iterator[str]:
        fixed = {initial(name): kind for name, kind in self.parameters.items()}
        if self.loop.item:
            fixed = {SEEN: Kind("list", list, (self.loop.item,)), **fixed}
        yield from self._numeric(fixed)
        every = {**self.state, **fixed}
        for name, kind in self.state.items():
            inner = kind.of[0] if kind.name == "option" else kind
            if kind.name == "option" and self.loop.item:
                yield f"({name} is None) == (len({SEEN}) == 0)"
            if kind.name == "list":
                yield f"len(set({name})) == len({name})"
            for other, of in every.items():
                if other != name:
                    yield from (
                        self._if_present(ast.parse(each, mode="eval").body)
                        for each in _related(name, inner, other, of)
                    )

    def _numeric(self, fixed: Mapping[str, Kind]) -> Iterator[str]:
        changing, constant = (list(_numbers(each))[:_MOST_NUMBERS] for each in (self.state, fixed))
        for at, a in enumerate(changing):
            for b in [*changing[at + 1 :], *constant, "0"]:
                yield from (f"{a} {relation} {b}" for relation in ("<", "==", ">", "<=", ">="))
            yield f"{a} >= -1"
        for (a, b), total in itertools.product(itertools.combinations(changing, 2), constant):
            yield f"{a} + {b} == {total}"
            yield f"{a} + {b} <= {total}"


def _numbers(variables: Mapping[str, Kind]) -> Iterator[str]:
    for name, kind in variables.items():
        if kind == INT or kind.name in _SIZED:
            yield name if kind == INT else f"len({name})"


def _related(name: str, kind: Kind, other: str, of: Kind) -> Iterator[str]:
    collections = ("list", "set", "dict")
    if of.name in collections and kind.lean() == of.of[0].lean():
        yield f"{name} in {other}"
        if kind == INT and other == SEEN:
            yield f"{name} == sum({SEEN})"
            yield from (f"all(y {relation} {name} for y in {SEEN})" for relation in ("<=", ">="))
    if kind.name in collections and of.name in collections and kind.of[0].lean() == of.of[0].lean():
        yield f"all(y in {other} for y in {name})"
        if other == SEEN:
            yield f"all(y in {name} for y in {SEEN})"
            yield from (f"{name} == {each}" for each in (SEEN, f"{SEEN}[::-1]"))
    if kind.name == "str" and other == SEEN and of.item.single:
        yield f"list({name}) == {SEEN}"
    if kind.name == of.name == "str" and other.endswith("__0"):
        yield from (f"{other}.{test}({name})" for test in ("startswith", "endswith"))
