"""Swaps instrumented code into live functions, and collects what it reports."""

import __future__

import ast
import builtins
import copy
import functools
import gc
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from pytest_leanproof.differential.messages import Distance
from pytest_leanproof.differential.worker import instrument
from pytest_leanproof.differential.worker.instrument import Code, Instrumenter, Site
from pytest_leanproof.differential.worker.limits import Meter
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import Function, Module

Key = tuple[object, ...]

_Cached = type(functools.cache(len))
_real = functools.cache(os.path.realpath)
_POSTPONED = __future__.annotations.compiler_flag
_NUMBERS = (int, float)
_SMALL_COLLECTIONS = (tuple, list, set, frozenset, dict, range)


@dataclass(frozen=True)
class Covered:
    """An outermost function or lambda. It owns the sites and comparisons in `numbers`."""

    module: Module
    node: Code
    numbers: range
    rewritten: ast.AST


class Probes:
    def __init__(self, index: Index, meter: Meter) -> None:
        self.index = index
        self.sites: list[Site | None] = []
        self.covered: dict[Code, Covered] = {}
        self.hits: set[int] = set()
        self.distances: dict[int, Distance] = {}
        self.measuring = False
        self._left: dict[int, Any] = {}
        self._stale: dict[ast.stmt, Module] = {}
        self._codes: dict[Key, CodeType] = {}
        self._swaps: list[tuple[FunctionType, CodeType, CodeType]] = []
        self._caches: list[Any] = []
        self._modules = 0
        vars(builtins).update(
            {
                instrument.HIT: self.hits.add,
                instrument.STEP: meter.step,
                instrument.TURN: meter.turn,
                instrument.TRUTH: self._truth,
                instrument.LEFT: self._left_operand,
                instrument.RIGHT: self._right_operand,
            }
        )

    def cover(self, path: Path, first: int, last: int, *, decorators: bool) -> list[Covered]:
        """Instrument the functions on these lines, and on request the lambdas in decorators."""
        module, found = self.index.module(path), []
        for top in module.tree.body if module else ():
            if _overlaps(top, first, last):
                assert module
                for node in _outermost(top, decorators=decorators):
                    if _overlaps(node, first, last):
                        found.append(self.covered.get(node) or self._rewrite(module, top, node))
        return found

    def _rewrite(self, module: Module, top: ast.stmt, node: Code) -> Covered:
        start = len(self.sites)
        rewritten = Instrumenter(self.sites).rewrite(node)
        self.covered[node] = Covered(module, node, range(start, len(self.sites)), rewritten)
        self._stale[top] = module
        return self.covered[node]

    @property
    def is_behind(self) -> bool:
        """There is more to instrument, or a late import may have made more functions."""
        return bool(self._stale) or len(sys.modules) != self._modules

    @contextmanager
    def installed(self) -> Iterator[None]:
        if self.is_behind:
            self._compile()
        self._swap(instrumented=True)
        try:
            yield
        finally:
            self._swap(instrumented=False)

    def _swap(self, *, instrumented: bool) -> None:
        for function, plain, probed in self._swaps:
            function.__code__ = probed if instrumented else plain
        for cache in self._caches:  # neither copy may answer for the other
            cache.cache_clear()

    def _compile(self) -> None:
        for top, module in self._stale.items():
            self._codes.update((_key(code), code) for code in _within(self._compiled(top, module)))
        self._stale.clear()
        self._modules = len(sys.modules)
        self._swaps = [(each, each.__code__, code) for each, code in _counterparts(self._codes)]
        functions = (function for function, *_ in self._swaps)
        self._caches = [each for each in gc.get_referrers(*functions) if type(each) is _Cached]

    def _compiled(self, top: ast.stmt, module: Module) -> CodeType:
        """The whole statement, so that closures and private names come out as they were."""
        replaced: dict[int, Any] = {}
        for node in reversed(list(_outermost(top, decorators=True))):
            if covered := self.covered.get(node):
                replaced[id(node)] = new = copy.copy(covered.rewritten)
                if isinstance(new, Function) and isinstance(node, Function):
                    new.decorator_list = copy.deepcopy(node.decorator_list, replaced)
        tree = ast.Module([copy.deepcopy(top, replaced)], [])
        code: CodeType = compile(tree, str(module.path), "exec", _POSTPONED, dont_inherit=True)
        return code

    def _truth(self, yes: int, no: int, number: int, value: Any) -> Any:
        self.hits.add(yes if value else no)
        if self.measuring and type(value) is int:
            self._measure(number, value, 0)
        return value

    def _left_operand(self, number: int, value: Any) -> Any:
        self._left[number] = value
        return value

    def _right_operand(self, number: int, within: bool, value: Any) -> Any:
        if self.measuring:
            left = self._left.get(number)
            if not within:
                self._measure(number, left, value)
            elif type(value) in _SMALL_COLLECTIONS and value:
                members = (value[0], value[-1]) if type(value) is range else value
                for member in members if len(members) <= 32 else ():
                    self._measure(number, left, member)
        return value

    def _measure(self, number: int, left: Any, right: Any) -> None:
        """Keeps the closest that the comparison came in this call."""
        if type(left) is str and type(right) is str:
            if left != right and len(left) + len(right) < 200:
                self.distances.setdefault(number, (left, right))
        elif type(left) in _NUMBERS and type(right) in _NUMBERS and abs(left) < 1e300 > abs(right):
            distance, closest = left - right, self.distances.get(number, math.inf)
            if isinstance(closest, tuple) or abs(distance) < abs(closest):
                self.distances[number] = distance


def replace_code(module: Module) -> None:
    """Gives the module's live functions the code of its text, which must keep their lines."""
    compiled = compile(module.tree, str(module.path), "exec", _POSTPONED, dont_inherit=True)
    for function, code in _counterparts({_key(code): code for code in _within(compiled)}):
        function.__code__ = code


def _counterparts(codes: dict[Key, CodeType]) -> Iterator[tuple[FunctionType, CodeType]]:
    names = {key[1] for key in codes}
    for each in gc.get_objects():
        if type(each) is FunctionType and each.__code__.co_qualname in names:
            code = codes.get(_key(each.__code__))
            if code and code.co_freevars == each.__code__.co_freevars:
                yield each, code


def _overlaps(node: ast.stmt | ast.expr, first: int, last: int) -> bool:
    start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return start <= last and first <= (node.end_lineno or start)


def _outermost(node: ast.AST, *, decorators: bool) -> Iterator[Code]:
    if isinstance(node, Code):
        yield node
        inner = getattr(node, "decorator_list", []) if decorators else []
    else:
        inner = list(ast.iter_child_nodes(node))
    for child in inner:
        yield from _outermost(child, decorators=decorators)


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)


def _key(code: CodeType) -> Key:
    """The same for a function and its instrumented copy. Lambdas may share a line."""
    places = code.co_positions() if code.co_name == "<lambda>" else ()
    end = max(((line or 0, column) for _, line, _, column in places if column), default=None)
    return _real(code.co_filename), code.co_qualname, code.co_firstlineno, end
