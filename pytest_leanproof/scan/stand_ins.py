"""Objects that stand for a module's names, made from its syntax tree without running any of it.

A function is an empty one that points at the real source, which is all that the translator reads.
"""

import ast
import builtins
import collections
import dataclasses
import enum
import functools
import importlib
import linecache
import logging
import operator
import re
import types
import typing
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.scan.sources import defaults_of
from pytest_leanproof.source.index import Index, Target
from pytest_leanproof.source.module import Module, Unit, dotted_parts, first_line, own_scope

# Only these are imported. Importing some other standard modules starts a program.
IMPORTED = {
    *("abc", "base64", "binascii", "bisect", "builtins", "calendar", "codecs", "collections"),
    *("collections.abc", "colorsys", "contextlib", "copy", "dataclasses", "datetime", "decimal"),
    *("enum", "fnmatch", "fractions", "functools", "hashlib", "heapq", "html", "io", "itertools"),
    *("json", "keyword", "logging", "math", "numbers", "operator", "os", "pathlib", "posixpath"),
    *("re", "shlex", "statistics", "string", "struct", "sys", "textwrap", "types", "typing"),
    *("unicodedata", "urllib.parse", "warnings", "zlib"),
}
_MAKERS = (
    *(frozenset, set, tuple, list, dict, range, object, float, int, len, ord, chr, sorted, zip),
    *(str.maketrans, collections.namedtuple, functools.partial, enum.auto, dataclasses.field),
    *(operator.itemgetter, operator.attrgetter, typing.NewType, typing.TypeVar),
)
_SAME_FOR_ANY_ARGUMENT: dict[object, Callable[[], object]] = {
    re.compile: lambda: re.compile(""),
    logging.getLogger: logging.getLogger,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
}
_TRANSPARENT = {"proves", "cache", "lru_cache", "staticmethod", "classmethod", "property", "final"}
_EXCERPT = " <at line> "
_LARGEST = 10_000
_EMPTY_CODE = (lambda *_, **__: None).__code__


class Unknown(Declined):
    """Only running the code would tell."""


class _Globals(dict[str, Any]):
    def __init__(self, stand_ins: "StandIns", module: Module) -> None:
        super().__init__()
        self._stand_ins, self._module = stand_ins, module

    def __contains__(self, name: object) -> bool:
        return name in self._module.units or not hasattr(builtins, str(name))

    def __missing__(self, name: str) -> Any:
        return self._stand_ins.named(self._module, (name,))


class _Namespace(types.ModuleType):
    def __init__(self, lookup: Callable[[str], Any]) -> None:
        super().__init__("a module")
        self.__lookup = lookup

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__lookup(name)


class StandIns:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._named: dict[tuple[Module, tuple[str, ...]], Any] = {}
        self._made: dict[Unit, Any] = {}

    def named(self, module: Module, parts: tuple[str, ...]) -> Any:
        """What the dotted name means at the top of the module. Raises Unknown."""
        if (module, parts) not in self._named:
            self._named[module, parts] = self._resolve(module, parts)
        return self._named[module, parts]

    def _resolve(self, module: Module, parts: tuple[str, ...]) -> Any:
        if parts[0] not in module.units and hasattr(builtins, parts[0]):
            return getattr(builtins, parts[0])
        # What a name leads to comes after the imports that it passes through.
        targets: list[Target] = self._index.resolve(module, parts)[::-1]
        for target in sorted(targets, key=lambda each: not isinstance(each, str)):
            with suppress(Unknown):
                if isinstance(target, str):
                    return _standard(target)
                if isinstance(target, Module):
                    return _Namespace(lambda name: self.named(module, (*parts, name)))
                return self._unit(target)
        raise Unknown(f"{'.'.join(parts)}, which is known only once the module runs")

    def _unit(self, unit: Unit) -> Any:
        if unit not in self._made:
            self._made[unit] = Unknown  # for a definition that leads back to itself
            for node in reversed(list(own_scope(unit.nodes))):
                if _binds(node, unit.name):
                    self._made[unit] = self._definition(unit.module, node)
                    break
        if self._made[unit] is Unknown:
            raise Unknown(unit.name)
        return self._made[unit]

    def _definition(self, module: Module, node: Any) -> Any:
        if isinstance(node, ast.FunctionDef):
            return self.function(module, node)
        if isinstance(node, ast.ClassDef):
            return self._class(module, node)
        return self.value(module, node.value)

    def function(self, module: Module, node: ast.FunctionDef) -> types.FunctionType:
        for decorator in node.decorator_list:
            parts = dotted_parts(getattr(decorator, "func", decorator))
            if not parts or parts[-1] not in _TRANSPARENT:
                raise Unknown(f"what the decorator {'.'.join(parts)} makes of {node.name}")
        code = _EMPTY_CODE.replace(
            co_name=node.name,
            co_qualname=node.name,
            co_filename=_excerpt(module, node),
            co_firstlineno=first_line(node),
        )
        function = types.FunctionType(code, _Globals(self, module))
        defaults = {name: self._or_object(module, each) for name, each in defaults_of(node).items()}
        by_name = {each.arg for each in node.args.kwonlyargs}
        function.__defaults__ = tuple(v for n, v in defaults.items() if n not in by_name)[::-1]
        function.__kwdefaults__ = {n: v for n, v in defaults.items() if n in by_name}
        return function

    def _or_object(self, module: Module, node: ast.expr) -> Any:
        try:
            return self.value(module, node)
        except Unknown:
            return object()

    def _class(self, module: Module, node: ast.ClassDef) -> type:
        bases = [self._or_object(module, each) for each in node.bases]
        bases = [
            b for b in bases if isinstance(b, type) or b in (typing.NamedTuple, typing.TypedDict)
        ]
        makers = [ast.unparse(each) for each in node.decorator_list]
        is_dataclass = any("dataclass" in each for each in makers)

        def fill(namespace: dict[str, Any]) -> None:
            namespace["__module__"], annotations = module.name, {}
            for each in node.body:
                with suppress(Unknown):
                    if isinstance(each, ast.FunctionDef):
                        namespace[each.name] = self._method(module, each)
                    elif isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name):
                        annotations[each.target.id] = object
                        annotations[each.target.id] = self.annotation(module, each.annotation)
                        if each.value:
                            namespace[each.target.id] = self.value(module, each.value)
                    elif isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name):
                        namespace[each.targets[0].id] = self.value(module, each.value)
            namespace["__annotations__"] = annotations

        try:
            cls = types.new_class(node.name, tuple(bases), exec_body=fill)
            frozen = any("frozen=True" in each for each in makers)
            return dataclasses.dataclass(cls, frozen=frozen) if is_dataclass else cls
        except Exception as error:  # whatever a metaclass has against empty methods
            raise Unknown(f"the class {node.name}") from error

    def _method(self, module: Module, node: ast.FunctionDef) -> Any:
        method: Any = self.function(module, node)
        for name in map(ast.unparse, node.decorator_list):
            if name in ("staticmethod", "classmethod", "property"):
                method = getattr(builtins, name)(method)
        return method

    def annotation(self, module: Module, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str(text)):
                try:
                    return self.annotation(module, ast.parse(text.strip(), mode="eval").body)
                except (SyntaxError, ValueError) as error:
                    raise Unknown(text) from error
            case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                members = tuple(self._or_opaque(module, each) for each in (left, right))
                return _attempt(node, operator.getitem, typing.Union, members)
            case ast.Subscript(value=value, slice=inner):
                generic = self.value(module, value)
                items = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                if generic is typing.Annotated:
                    return self.annotation(module, items[0])
                if getattr(generic, "__name__", "") == "Callable":
                    return collections.abc.Callable
                read = self.value if generic is typing.Literal else self._or_opaque
                arguments = tuple(read(module, each) for each in items)
                key = arguments if arguments[1:] else arguments[0] if arguments else ()
                return _attempt(node, operator.getitem, generic, key)
        return self.value(module, node)

    def _or_opaque(self, module: Module, node: ast.expr) -> Any:
        try:
            return self.annotation(module, node)
        except Unknown:
            return type(ast.unparse(node).replace("\0", ""), (), {})

    def value(self, module: Module, node: ast.expr) -> Any:
        """A constant expression. Raises Unknown for any other."""

        def each(nodes: typing.Iterable[ast.expr | None]) -> list[Any]:
            return [self.value(module, one or ast.Starred(node)) for one in nodes]

        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self.named(module, (name,))
            case ast.Attribute(value=owner, attr=name) if not name.startswith("__"):
                return _attempt(node, getattr, self.value(module, owner), name)
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                return _attempt(node, getattr(builtins, type(node).__name__.lower()), each(items))
            case ast.Dict(keys=keys, values=values):
                return _attempt(node, dict, zip(each(keys), each(values), strict=True))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return _attempt(node, operator.neg, self.value(module, operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                operands = each([left, right])
                if not isinstance(op, ast.Mult | ast.Pow | ast.LShift) or _is_small(op, *operands):
                    return _attempt(node, _OPERATORS[type(op)], *operands)
            case ast.Subscript():
                return self.annotation(module, node)
            case ast.Call(func=func, args=arguments, keywords=keywords):
                maker = self.value(module, func)
                for known, make in _SAME_FOR_ANY_ARGUMENT.items():
                    if maker is known:
                        return make()
                if any(maker is one for one in _MAKERS) or _is_plain_record(maker):
                    named = {str(one.arg): self.value(module, one.value) for one in keywords}
                    if maker is not sorted or "key" not in named:
                        made = _attempt(node, functools.partial(maker, **named), *each(arguments))
                        if not (isinstance(made, range) and made[_LARGEST:]):
                            return made
        raise Unknown("a value that is known only once the module runs")


def _excerpt(module: Module, node: ast.FunctionDef) -> str:
    """The name of a text with only this function, on its own lines: it is quicker to parse."""
    start, name = first_line(node) - 1, f"{module.path}{_EXCERPT}{node.lineno}"
    above = ["\n"] * start
    if node.col_offset:
        above[:1] = ["if True:\n"]
    lines = [f"{line}\n" for line in module.text.split("\n")[start : node.end_lineno]]
    linecache.cache[name] = (0, None, above + lines, name)
    return name


def real_file(name: str) -> str:
    return name.partition(_EXCERPT)[0]


def _is_plain_record(maker: object) -> bool:
    return isinstance(maker, type) and (
        dataclasses.is_dataclass(maker) or hasattr(maker, "_fields")
    )


def _is_small(op: ast.operator, left: Any, right: Any) -> bool:
    if not all(isinstance(each, int | float) and abs(each) < 2**256 for each in (left, right)):
        return False
    return isinstance(op, ast.Mult) or right <= 256


def _attempt(node: ast.expr, operation: Callable[..., Any], *operands: Any) -> Any:
    try:
        return operation(*operands)
    except Exception as error:  # the module would fail in the same way, or is cleverer
        raise Unknown(f"the value on line {node.lineno}") from error


def _binds(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name == name
    if isinstance(node, ast.Assign):
        return any(dotted_parts(each) == [name] for each in node.targets)
    return (
        isinstance(node, ast.AnnAssign) and bool(node.value) and dotted_parts(node.target) == [name]
    )


def _standard(dotted: str) -> Any:
    parts = dotted.replace("typing_extensions", "typing").split(".")
    for length in (2, 1):
        if (name := ".".join(parts[:length])) in IMPORTED:
            with suppress(AttributeError):
                return functools.reduce(getattr, parts[length:], importlib.import_module(name))
    raise Unknown(dotted)
