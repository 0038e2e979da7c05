"""Types for a function's parameters: from annotations, stubs, examples, defaults, use and names."""

import ast
import dataclasses
import functools
import math
import re
import warnings
from collections import abc
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pytest_leanproof.scan.annotations import concrete, supported, type_of
from pytest_leanproof.scan.calling import Calling, Input
from pytest_leanproof.scan.sources import Candidate, Sources, defaults_of
from pytest_leanproof.scan.stand_ins import StandIns, Unknown
from pytest_leanproof.source.module import Module, parse

_ONLY_TEXT = "|".join(sorted(set(dir(str)) - set(dir(list)) - set(dir(dict)) - {"format"}))
# `@` stands for the parameter.
_BY_USE: tuple[tuple[str, Any], ...] = (
    (r"@\(|\b(map|filter|takewhile|dropwhile|filterfalse)\(@,|\bkey=@", abc.Callable),
    (r"@\.(decode|hex)\(|@\.\w+\(b['\"]", bytes),
    (rf"@\.({_ONLY_TEXT})\(|@ (==|!=|\+) ['\"]|['\"] (\+|in|not in) @|isinstance\(@, str\)", str),
    (r"@\.(items|keys|values|get|setdefault)\(", dict[str, int]),
    (r"@\.(?!append|extend|pop|sort|index|count|insert|copy|bit_length)\w+", object),
    (r"\brange\([^()]*@|@ (//|%|-|\*\*|<<|>>|&) |(//|-|\*) @|@ [<>]=? -?\d|:@\]|\babs\(@", int),
    (r"\b(len|iter|sorted|list|tuple|set|sum|enumerate|zip|reversed)\(@|\bin @|@\[", list[int]),
)
_BY_NAME: tuple[tuple[str, Any], ...] = (
    (r"pred(icate)?|func(tion)?|fn|callback|cond(ition)?", abc.Callable),
    (r"(.*_)?(n|i|k|count|size|len|length|limit|width|index|num|number|step|offset)", int),
    (r"(.*_)?(lo|hi|low|high|lower|upper|min|max|start|stop|end|total|amount|cents|[xyab])", int),
    (r"(.*_)?(s|str|string|text|name|word|path|url|prefix|suffix|sep|line|label|key|host)", str),
    (r"(.*_)?(lines|words|names|parts|strings|paths)", list[str]),
    (r"(.*_)?(xs|ys|items|values|numbers|seq|sequence|iterable|src|data|list)", list[int]),
    (r"(is|has|use|allow)_.*|strict|flag|reverse", bool),
)
_SURE = ("", "its annotation", "its stub", "its default")
_CALLABLE_STAND_INS = {"pred": bool, "cond": bool, "key": abs, "func": abs, "fn": abs}


class NoCalling(Exception):
    """No typed call of the function could be made up. The message says what stands in the way."""


class Guesser:
    def __init__(self, stand_ins: StandIns, sources: Sources, candidate: Candidate) -> None:
        self.stand_ins, self.sources, self.candidate = stand_ins, sources, candidate
        self.defaults = defaults_of(candidate.node)

    def callings(self) -> Iterator[Calling]:
        """The likeliest first. Raises NoCalling."""
        whole, least = self._calling(optional=True), self._calling(optional=False)
        if not whole.types:
            raise NoCalling("it has no input of a type that Lean can hold")
        yield whole
        if least.types and len(least.inputs) < len(whole.inputs):
            yield least
        else:
            least = whole
        unsure = next((e for e in least.inputs if e.type and e.source not in _SURE), None)
        for other in filter(None, map(supported, (str, list[int], int))):
            if unsure and unsure.type and not unsure.passing and other.lean() != unsure.type.lean():
                changed = dataclasses.replace(unsure, type=other, source="its use")
                inputs = tuple(changed if each is unsure else each for each in least.inputs)
                yield dataclasses.replace(least, inputs=inputs)

    def _calling(self, *, optional: bool) -> Calling:
        inputs, left_out = self._inputs(optional=optional)
        calling, owner = Calling(inputs, left_out=left_out), self.candidate.owner
        if not (owner and self.candidate.takes_self):
            return calling
        with suppress(Unknown):
            if record := supported(self.stand_ins.named(self.candidate.module, (owner.name,))):
                name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", owner.name).lower().strip("_")
                name += "_" * (name in calling.types or name == owner.name)
                return dataclasses.replace(calling, receiver=Input(f"a_{name}", "", record))
        own = [n for n in owner.body if isinstance(n, ast.FunctionDef) and n.name == "__init__"]
        if not own:
            if owner.bases:
                raise NoCalling(f"it needs an object of the class {owner.name}")
            return dataclasses.replace(calling, constructor=())
        init = Candidate(self.candidate.module, own[-1], owner, ast.unparse(own[-1]))
        made, _ = Guesser(self.stand_ins, self.sources, init)._inputs(optional=False)
        if any(each.name in calling.types for each in made):
            raise NoCalling(f"it needs an object of the class {owner.name}")
        return dataclasses.replace(calling, constructor=made)

    def _inputs(self, *, optional: bool) -> tuple[tuple[Input, ...], tuple[ast.arg, ...]]:
        given, inputs, left_out = self.candidate.node.args, [], list[ast.arg]()
        for each in self.candidate.parameters:
            name, is_optional = each.arg, each.arg in self.defaults
            by_name = each in given.kwonlyargs or bool(left_out)
            passing = "*" if each is given.vararg else "=" * by_name
            if left_out and (passing == "*" or each in given.posonlyargs):
                left_out.append(each)
                continue
            annotation, source = self._guess(each) if optional or not is_optional else (None, "")
            if passing == "*" and annotation:
                annotation = tuple[annotation, ...]  # type: ignore[valid-type]
            fixed = next((f for key, f in _CALLABLE_STAND_INS.items() if key in name), None)
            if annotation and (found := supported(annotation)):
                inputs.append(Input(name, passing, found, source=source))
            elif is_optional:
                left_out.append(each)
            elif annotation is abc.Callable and fixed:
                inputs.append(Input(name, passing, fixed=fixed, source=source))
            else:
                said = f": {ast.unparse(each.annotation)}" if each.annotation else ""
                raise NoCalling(f"it needs a value for {name}{said}")
        return tuple(inputs), tuple(left_out)

    def _guess(self, parameter: ast.arg) -> tuple[Any, str]:
        default = self.defaults.get(parameter.arg)
        is_none = isinstance(default, ast.Constant) and default.value is None
        annotation, source = next(self._evidence(parameter), (None, ""))
        if annotation is object or annotation is None:
            return None, ""
        if is_none and source not in _SURE and "doctest" not in source:
            return None, ""  # None may stand for a function, or for anything else
        if default and not is_none and source and not isinstance(default, ast.Constant):
            with suppress(Unknown):
                if type(self.stand_ins.value(self.candidate.module, default)) is object:
                    return None, ""  # a sentinel
        return (annotation | None if is_none and supported(annotation) else annotation), source

    def _evidence(self, parameter: ast.arg) -> Iterator[tuple[Any, str]]:
        name, module = parameter.arg, self.candidate.module
        if parameter.annotation:
            found = self._read(module, parameter.annotation)
            as_it_is = supported(found) and "Iterator" not in repr(found)
            yield (found, "") if as_it_is else (concrete(found), "its annotation")
        for stub, node in self._stubs:
            for each in ast.walk(node.args):
                if isinstance(each, ast.arg) and each.arg == name and each.annotation:
                    yield concrete(self._read(stub, each.annotation)), "its stub"
        with suppress(Unknown, KeyError):
            default = self.stand_ins.value(module, self.defaults[name])
            if isinstance(default, float) and math.isinf(default):
                yield int, "its use"
            elif isinstance(default, int | float):
                yield type(default), "its default"
            elif default is not None:
                yield None, ""  # such as an encoding or a separator, which not any value can be
        if any(each is not None for each in self._in_doctests.get(name, ())):
            yield type_of(self._in_doctests[name]), "its doctests"
        named = next((found for words, found in _BY_NAME if re.fullmatch(words, name)), None)
        used = _type_by_use(name, self.candidate.code)
        if used:
            is_sized = used == list[int] and named in (str, list[str])
            yield named if is_sized else used, "its use"
        if named:
            yield named, "its name"
        if any(each is not None for each in self._in_calls.get(name, ())):
            yield type_of(self._in_calls[name]), "its callers"
        if name in ("value", "v", "val", "item", "obj"):
            yield int, "its name"

    def _read(self, module: Module, annotation: ast.expr) -> Any:
        try:
            return self.stand_ins.annotation(module, annotation)
        except Unknown:
            return type("unknown", (), {})

    def declared_result(self) -> tuple[Any, bool]:
        """The result's type as far as it is written down, and whether that is its own."""
        if returns := self.candidate.node.returns:
            found = self._read(self.candidate.module, returns)
            return (found, True) if supported(found) else (concrete(found), False)
        for stub, node in self._stubs:
            if node.returns:
                return concrete(self._read(stub, node.returns)), False
        if values := self._doctest_results():
            return type_of(values, inner=True), False
        return Unknown, False

    @functools.cached_property
    def _stubs(self) -> list[tuple[Module, ast.FunctionDef]]:
        path, owner = self.candidate.module.path.with_suffix(".pyi"), self.candidate.owner
        stub = self.sources.index.module(path) if path.is_file() else None
        unit = stub and stub.units.get(owner.name if owner else self.candidate.node.name)
        unit = unit.methods.get(self.candidate.node.name) if unit and owner else unit
        nodes = unit.nodes if unit else []
        return [(stub, each) for each in nodes if stub and isinstance(each, ast.FunctionDef)]

    def _doctest_results(self) -> list[Any]:
        call = rf"(?m)^\s*>>> (?:list\()?{self.candidate.node.name}\(.*\n(.*)"
        found = []
        for text in re.findall(call, self.candidate.docstring):
            with suppress(SyntaxError, ValueError, TypeError, RecursionError):
                found.append(_literal(text))
        return found if any(each is not None for each in found) else []

    @functools.cached_property
    def _in_doctests(self) -> dict[str, list[Any]]:
        return self._arguments(re.findall(r"(?m)^\s*>>> (.*)", self.candidate.docstring))

    @functools.cached_property
    def _in_calls(self) -> dict[str, list[Any]]:
        if self.candidate.owner:
            return {}
        sites = [
            site
            for in_product in (True, False)
            for site in self.sources.call_sites(self.candidate, in_product=in_product)[:5]
        ]
        return self._arguments(_call_in(site.text) for site in sites)

    def _arguments(self, lines: Iterable[str]) -> dict[str, list[Any]]:
        """The literals that these statements pass to the function, by parameter."""
        found: dict[str, list[Any]] = {}
        variables: dict[str, ast.expr] = {}
        names = [each.arg for each in self.candidate.parameters]
        for node in (node for line in lines for node in _nodes(line, self.candidate)):
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                variables[node.targets[0].id] = node.value
            elif isinstance(node, ast.Call) and _is_named(node.func, self.candidate.node.name):
                named = ((each.arg or "", each.value) for each in node.keywords)
                for name, value in (*zip(names, node.args, strict=False), *named):
                    value = variables.get(getattr(value, "id", ""), value)
                    with suppress(ValueError, TypeError):
                        is_range = _is_named(getattr(value, "func", value), "range")
                        literal = range(0) if is_range else ast.literal_eval(value)
                        found.setdefault(name, []).append(literal)
        return found


@functools.cache
def _uses() -> list[tuple[re.Pattern[str], Any]]:
    return [(re.compile(pattern), found) for pattern, found in _BY_USE]


def _type_by_use(name: str, code: str) -> Any:
    marked = re.sub(rf"(?<![\w.]){name}\b", "@", code.replace("@", " "))
    return next((found for pattern, found in _uses() if pattern.search(marked)), None)


def _is_named(node: ast.AST, name: str) -> bool:
    return name in (getattr(node, "id", None), getattr(node, "attr", None))


def _nodes(line: str, candidate: Candidate) -> Iterable[ast.AST]:
    try:
        return ast.walk(parse(line, candidate.module.path))
    except (SyntaxError, ValueError, RecursionError):
        return ()


def _call_in(text: str) -> str:
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == ")" and not depth:
            return text[: at + 1]
    return ""


def _literal(text: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # of escapes in another project's docstring
        return ast.literal_eval(text.strip())
