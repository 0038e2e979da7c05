"""A function and its claims, as the source declares them."""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.source.canonical import canonical
from pytest_leanproof.source.classes import called_methods, names_read
from pytest_leanproof.source.fingerprint import Reach
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import Definition, Module, Unit, dotted_parts
from pytest_leanproof.source.text import digest

_POSITIONAL = ("name", "claim")
_KEYWORDS = (
    "assuming",
    "raises",
    "known_bug",
    "bounded",
    "examples",
    "effects",
    "unchecked",
    "using",
    "permuting",
    "interleaving",
)
# These concern the whole class or command, whichever claim they are written on.
CLASS_OPTIONS = ("factory", "methods", "view", "opaque")
COMMAND_OPTIONS = ("command", "sources", "build")
_ALL = (*_POSITIONAL, *_KEYWORDS, *CLASS_OPTIONS, *COMMAND_OPTIONS)
_RESERVED_NAMES = ("model", "Sig", "Claim", "Outcome")
_RESERVED_PREFIXES = ("bug_", "witness_", "_")


class BadClaim(Exception):
    """A use of `@proves` that cannot be read."""


@dataclass(frozen=True)
class DeclaredClaim:
    """`method` is the one that it is written on, for a claim about the calls of one method."""

    name: str
    line: int
    arguments: dict[str, ast.expr]
    last_line: int = 0
    method: str | None = None

    def text(self) -> str:
        """The claim as its author put it, with its options."""
        claim = self.arguments.get("claim")
        if isinstance(claim, ast.Lambda):
            claim = claim.body
        said = (
            str(claim.value)
            if isinstance(claim, ast.Constant)
            else ast.unparse(claim)
            if claim
            else ""
        )
        options = (
            f"{name}: {ast.unparse(getattr(value, 'body', value))}"
            for name in _KEYWORDS
            if (value := self.arguments.get(name)) and name not in ("examples", "unchecked")
        )
        return f"{self.method}: " * bool(self.method) + "; ".join(filter(None, [said, *options]))


@dataclass(frozen=True, eq=False)
class Declaration:
    """One pytest item. With `error`, it is a mistake to report; with no `node`, only a pin."""

    name: str
    path: Path
    qualname: str
    line: int = 1
    node: Definition | None = None
    claims: tuple[DeclaredClaim, ...] = ()
    error: str | None = None

    @property
    def is_orphan(self) -> bool:
        return self.node is None and self.error is None

    def module(self, index: Index) -> Module:
        module = index.module(self.path)
        assert module, "it was parsed to find this declaration"
        return module

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    def option(self, name: str) -> ast.expr | None:
        """One of those that concern the whole class or command."""
        return next((c.arguments[name] for c in self.claims if name in c.arguments), None)

    def units(self, index: Index) -> list[Unit]:
        """Its own first. Those of a class include the methods that are called, and its factory."""
        top, *inner = self.qualname.split(".")
        unit = self.module(index).units[top]
        if not isinstance(self.node, ast.ClassDef):
            return [unit.methods.get(inner[0], unit)] if inner else [unit]
        called = map(unit.methods.get, called_methods(self.node, self.option("methods")))
        return [unit, *filter(None, called), *self.named_by(self.option("factory"), index)]

    def named_by(self, node: ast.expr | None, index: Index) -> list[Unit]:
        """The project's code that a name such as `codec.decode` leads to, or passes through."""
        found = (
            index.resolve(self.module(index), dotted_parts(node))
            if node and dotted_parts(node)
            else ()
        )
        units = [each for each in found if isinstance(each, Unit)]
        last = dotted_parts(node)[-1] if node and units else ""
        return units + [unit.methods[last] for unit in units if last in unit.methods]

    def viewed(self, index: Index) -> list[str]:
        """What the claims of a class read of the object."""
        given = [c.arguments.get(name) for c in self.claims for name in ("claim", "assuming")]
        named = (
            node for each in given for unit in self.named_by(each, index) for node in unit.nodes
        )
        return sorted(names_read([*filter(None, given), *named]))

    def digest_of(
        self, nodes: list[ast.expr], index: Index, partners: Collection[Unit] = ()
    ) -> str:
        """Covers the expressions and what they reach, but not the function itself."""
        reach = Reach(index, without=self.units(index)[0], partners=partners)
        return digest(f"{canonical(nodes)} {reach.add_code(self.module(index), nodes).content()}")

    def claim_digest(
        self, claim: DeclaredClaim, index: Index, partners: Collection[Unit] = ()
    ) -> str:
        """Without the code of a contract's other functions, which is no part of its promise."""
        names = sorted(claim.arguments.keys() & {"claim", *_KEYWORDS} - {"examples"})
        own = self.digest_of([claim.arguments[name] for name in names], index, partners)
        return digest(f"{names} {own}{claim.method or ''}")

    def annotations_digest(self, index: Index) -> str:
        assert self.node
        nodes = [node for unit in self.units(index) for node in unit.nodes] if self.is_class else []
        within = (
            each
            for top in nodes or [getattr(self.node, "args", self.node)]
            for each in ast.walk(top)
        )
        parameters = (each for each in within if isinstance(each, ast.arg | ast.AnnAssign))
        return self.digest_of([each.annotation for each in parameters if each.annotation], index)


def read_claim(decorator: ast.expr, method: str | None = None) -> DeclaredClaim:
    if not isinstance(decorator, ast.Call):
        raise BadClaim('@proves needs a name and a claim, as in @proves("name", "the claim")')
    arguments = dict(zip(_POSITIONAL, decorator.args, strict=False))
    if len(decorator.args) > len(_POSITIONAL) or any(
        isinstance(a, ast.Starred) for a in decorator.args
    ):
        raise BadClaim("@proves takes a name and a claim by position, and the rest by keyword")
    for keyword in decorator.keywords:
        if keyword.arg is None or keyword.arg not in _ALL:
            raise BadClaim(
                f"@proves has no argument {keyword.arg or '**'}; it has {', '.join(_ALL[2:])}"
            )
        arguments[keyword.arg] = keyword.value
    name = getattr(arguments.get("name"), "value", None)
    if not isinstance(name, str):
        raise BadClaim(
            "the name of a claim must be a string literal, since it is read without running"
        )
    if not name.isidentifier() or name in _RESERVED_NAMES or name.startswith(_RESERVED_PREFIXES):
        raise BadClaim(
            f"{name!r} cannot name a claim: use an identifier that is not one of "
            f"{', '.join(_RESERVED_NAMES)} and does not start with {', '.join(_RESERVED_PREFIXES)}"
        )
    given = {
        k: v for k, v in arguments.items() if not (isinstance(v, ast.Constant) and v.value is None)
    }
    return DeclaredClaim(name, decorator.lineno, given, decorator.end_lineno or 0, method)


def check_options(claims: Collection[DeclaredClaim], *, is_class: bool) -> None:
    """Raises BadClaim for options that contradict each other, or that must be read unrun."""
    given: dict[str, ast.expr] = {}
    for name, value in (pair for claim in claims for pair in claim.arguments.items()):
        if name in (
            (*COMMAND_OPTIONS, "using")
            if is_class
            else (*CLASS_OPTIONS, "permuting", "interleaving")
        ):
            raise BadClaim(f"{name}= is for a {'function' if is_class else 'class'} only")
        is_shared = name in CLASS_OPTIONS + COMMAND_OPTIONS
        if is_shared and ast.dump(given.setdefault(name, value)) != ast.dump(value):
            raise BadClaim(f"two claims give different values for {name}=. Give it once.")
    if "factory" in given and not dotted_parts(given["factory"]):
        raise BadClaim("factory= must be the name of a function, so that a failure can be pasted")
    if given.keys() & COMMAND_OPTIONS and not given.keys() >= {"command", "sources"}:
        raise BadClaim("a program needs both command=[...] and sources=[...]")
    for name in given.keys() & {"methods", "sources"}:
        items = getattr(given[name], "elts", [given[name]])
        if not items or not all(isinstance(getattr(each, "value", None), str) for each in items):
            raise BadClaim(
                f"{name}= must be a list of string literals, since it is read without running"
            )
