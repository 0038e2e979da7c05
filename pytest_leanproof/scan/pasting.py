"""The text to paste: decorators for the function itself, or a typed adapter that carries them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.records import Declared
from pytest_leanproof.scan.calling import Calling, Input
from pytest_leanproof.scan.claims import Claim, names_in
from pytest_leanproof.scan.sources import Candidate

_WIDTH = 88
_PROVES = "from pytest_leanproof import proves"
# These raise for a number that does not fit a machine word, and their models do not.
_SIZES = re.compile(r"\b(?:islice|repeat|combinations)\(|maxlen=")
_SIZE = "Annotated[int, Lt(2**63)]"
_HOMES = {
    "typing": ("Literal",),
    "collections": ("deque", "OrderedDict"),
    "collections.abc": (
        *("Iterable", "Iterator", "Generator", "Sequence", "MutableSequence", "Collection"),
        *("Mapping", "MutableMapping", "Set", "MutableSet"),
    ),
}


@dataclass(frozen=True)
class Paste:
    imports: tuple[str, ...]
    code: str

    def __str__(self) -> str:
        return joined([self])


def joined(pastes: Sequence[Paste]) -> str:
    """As one module."""
    imports = sorted({line for each in pastes for line in each.imports})
    return "\n\n\n".join(["\n".join(imports), *(each.code for each in pastes)]) + "\n"


@dataclass(frozen=True)
class Subject:
    """A function, with all that has been worked out about calling it."""

    candidate: Candidate
    calling: Calling
    returns: PyType
    raises: tuple[type[BaseException], ...]
    # Whether its result is an iterator, which an adapter reads into a list.
    is_lazy: bool = False

    def decorators(self, claims: Sequence[Claim]) -> Paste:
        """To go above the function's `def`."""
        stem = self.candidate.node.name.strip("_")
        helpers = [self._idempotence(stem)] * any(each.condition == "f" for each in claims)
        lines = [self._decorator(each, stem) for each in claims]
        imports = self._imports(self.calling.types.values() if helpers else ())
        foreign = [each for each in imports if f" {self.candidate.module.name} " not in each]
        return Paste(tuple(foreign), "\n\n\n".join([*helpers, "\n".join(lines)]))

    def adapter(self, claims: Sequence[Claim], *, qualified: bool = False) -> Paste:
        """`qualified` keeps it apart from a function of the same name in another module."""
        candidate, calling = self.candidate, self.calling
        top = candidate.qualname.partition(".")[0]
        prefix = candidate.module.name.rpartition(".")[2].strip("_") + "_"
        alias = prefix + top if qualified or top in calling.types or top.startswith("test") else top
        stem = (prefix * qualified + candidate.qualname.replace(".", "_")).strip("_").lower()
        call = self._call(alias)
        helpers = [self._idempotence(stem)] * any(each.condition == "f" for each in claims)
        inputs = [calling.receiver, *(calling.constructor or ()), *calling.inputs]
        sources = dict.fromkeys(each.source for each in inputs if each and each.source)
        guessed = [each for each in sources if each not in ("its annotation", "its stub")]
        lines = [
            *[f"# Types guessed from {' and '.join(guessed)}."] * bool(guessed),
            *(self._decorator(each, stem) for each in claims),
            f"def checked_{stem}({self._parameters(narrowed=True)}) -> {self.returns.python()}:",
            f"    return list({call})" if self.is_lazy else f"    return {call}",
        ]
        own = [top + f" as {alias}" * (alias != top), *(each.partner for each in claims)]
        imports = [f"from {candidate.module.name} import {name}" for name in own if name]
        imports += self._imports([*calling.types.values(), self.returns])
        if _SIZE in self._parameters(narrowed=True):
            imports += ["from annotated_types import Lt", "from typing import Annotated"]
        return Paste(tuple(imports), "\n\n\n".join([*helpers, "\n".join(lines)]))

    def _parameters(self, *, narrowed: bool = False) -> str:
        def annotation(found: PyType) -> str:
            is_size = narrowed and found.python() == "int" and _SIZES.search(self.candidate.code)
            return _SIZE if is_size else found.python()

        return ", ".join(f"{name}: {annotation(each)}" for name, each in self.calling.types.items())

    def _call(self, top: str) -> str:
        def arguments(inputs: Iterable[Input]) -> str:
            return f"({', '.join(each.argument for each in inputs)})"

        candidate, calling = self.candidate, self.calling
        if calling.receiver:
            top = calling.receiver.name
        elif calling.constructor is not None:
            top += arguments(calling.constructor)
        callee = f"{top}.{candidate.node.name}" if candidate.owner else top
        is_property = any(each.endswith("property") for each in candidate.marks)
        return callee if is_property else callee + arguments(calling.inputs)

    def _idempotence(self, stem: str) -> str:
        first, *others = self.calling.types
        named = {each.name for each in self.calling.inputs if each.passing == "="}
        rest = "".join(f", {name}={name}" if name in named else f", {name}" for name in others)
        return (
            f"def {stem}_is_idempotent(f, {self._parameters()}) -> bool:\n"
            f"    once = f({first}{rest})\n"
            f"    return f(once{rest}) == once"
        )

    def _decorator(self, claim: Claim, stem: str) -> str:
        if claim.in_words:
            return _call_text("@proves", [f'"{claim.name}"', repr(claim.condition)])
        said = f"{stem}_is_idempotent" if claim.condition == "f" else self._lambda(claim.condition)
        parts = [f'"{claim.name}"', said]
        if claim.assuming:
            parts.append(f"assuming={self._lambda(' and '.join(claim.assuming))}")
        if names := [each.__name__ for each in self.raises]:
            parts.append(f"raises=({', '.join(names)})" if names[1:] else f"raises={names[0]}")
        why = f"# The agent: {claim.reason}\n" * claim.by_agent
        return why + _call_text("@proves", parts)

    def _lambda(self, condition: str) -> str:
        used = names_in(condition)
        names = ", ".join(name for name in (*self.calling.types, "result") if name in used)
        return f"lambda {names or 'result'}: {condition}"

    def _imports(self, types: Iterable[PyType]) -> list[str]:
        types = list(types)
        within = (each for top in types for each in top.walk() if isinstance(each, Declared))
        words = set(re.findall(r"\w+", " ".join(each.python() for each in types)))
        classes = [cls for each in within if (cls := getattr(each, "cls", None))]
        classes = [*(cls for cls in classes if cls.__name__ in words), *self.raises]
        homes = [(cls.__module__, cls.__name__) for cls in classes if cls.__module__ != "builtins"]
        homes += [(home, name) for home, names in _HOMES.items() for name in names if name in words]
        return [_PROVES, *(f"from {home} import {name}" for home, name in homes)]


def _call_text(name: str, arguments: Sequence[str]) -> str:
    line = f"{name}({', '.join(arguments)})"
    if len(line) <= _WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {each}," for each in arguments), ")"])
