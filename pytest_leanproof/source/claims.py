"""A function and its claims, as the source declares them."""

import ast
from dataclasses import dataclass
from pathlib import Path

from pytest_leanproof.source.canonical import canonical
from pytest_leanproof.source.fingerprint import Reach
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import Function, Module, Unit
from pytest_leanproof.source.text import digest

_POSITIONAL = ("name", "claim")
_KEYWORDS = ("assuming", "raises", "known_bug", "bounded", "examples", "effects", "unchecked")
_RESERVED_NAMES = ("model", "Sig", "Claim", "Outcome")
_RESERVED_PREFIXES = ("bug_", "witness_", "_")


class BadClaim(Exception):
    """A use of `@proves` that cannot be read."""


@dataclass(frozen=True)
class DeclaredClaim:
    name: str
    line: int
    arguments: dict[str, ast.expr]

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
        return "; ".join(filter(None, [said, *options]))


@dataclass(frozen=True, eq=False)
class Declaration:
    """One pytest item. With `error`, it is a mistake to report; with no `node`, only a pin."""

    name: str
    path: Path
    qualname: str
    line: int = 1
    node: Function | None = None
    claims: tuple[DeclaredClaim, ...] = ()
    error: str | None = None

    @property
    def is_orphan(self) -> bool:
        return self.node is None and self.error is None

    def module(self, index: Index) -> Module:
        module = index.module(self.path)
        assert module, "it was parsed to find this declaration"
        return module

    def units(self, index: Index) -> list[Unit]:
        top, *inner = self.qualname.split(".")
        unit = self.module(index).units[top]
        return [unit.methods.get(inner[0], unit)] if inner else [unit]

    def digest_of(self, nodes: list[ast.expr], index: Index) -> str:
        """Covers the expressions and what they reach, but not the function itself."""
        reach = Reach(index, without=self.units(index)[0]).add_code(self.module(index), nodes)
        return digest(f"{canonical(nodes)} {reach.content()}")

    def claim_digest(self, claim: DeclaredClaim, index: Index) -> str:
        names = sorted(claim.arguments.keys() - {"name", "examples"})
        return digest(f"{names} {self.digest_of([claim.arguments[n] for n in names], index)}")

    def annotations_digest(self, index: Index) -> str:
        assert self.node
        parameters = (each for each in ast.walk(self.node.args) if isinstance(each, ast.arg))
        return self.digest_of([each.annotation for each in parameters if each.annotation], index)


def read_claim(decorator: ast.expr) -> DeclaredClaim:
    if not isinstance(decorator, ast.Call):
        raise BadClaim('@proves needs a name and a claim, as in @proves("name", "the claim")')
    arguments = dict(zip(_POSITIONAL, decorator.args, strict=False))
    if len(decorator.args) > len(_POSITIONAL) or any(
        isinstance(a, ast.Starred) for a in decorator.args
    ):
        raise BadClaim("@proves takes a name and a claim by position, and the rest by keyword")
    for keyword in decorator.keywords:
        if keyword.arg is None or keyword.arg not in _POSITIONAL + _KEYWORDS:
            raise BadClaim(
                f"@proves has no argument {keyword.arg or '**'}; it has {', '.join(_KEYWORDS)}"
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
    return DeclaredClaim(name, decorator.lineno, given)
