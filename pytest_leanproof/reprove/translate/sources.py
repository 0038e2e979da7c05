"""Finds the syntax tree of a live function."""

import ast
import copy
import functools
import linecache
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import TypeAlias

from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.source.module import first_line

FunctionNode: TypeAlias = ast.FunctionDef | ast.Lambda
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass(frozen=True)
class Source:
    file: str
    lines: tuple[str, ...]

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip() if 0 < number <= len(self.lines) else ""


def find_source(function: FunctionType) -> tuple[Source, FunctionNode]:
    code = function.__code__
    file = code.co_filename
    if file.startswith("<frozen "):
        file = function.__globals__.get("__file__", file)
    try:
        with tokenize.open(file) as stream:
            text = stream.read()
    except (OSError, SyntaxError, UnicodeError):
        text = "".join(linecache.getlines(file, function.__globals__))
    found = [node for node in _functions(text) if _is_source_of(node, code)]
    if not found:
        raise Declined(f"{function.__qualname__}, whose source cannot be read")
    # Of lambdas within each other, the innermost that holds all the instructions is the one.
    node = max(found, key=lambda each: each.col_offset)
    if len(found) > 1 and not _spans(code):
        raise Declined("one of several lambdas on a line, as Python kept no columns for them")
    return Source(file, tuple(text.split("\n"))), node


@functools.lru_cache(maxsize=32)
def _functions(text: str) -> list[FunctionNode]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(text)
        except SyntaxError:
            return []
    for node in ast.walk(tree):
        _without_unpacking(node)
    nodes = (_as_plain(n) if isinstance(n, ast.AsyncFunctionDef) else n for n in ast.walk(tree))
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _without_unpacking(node: ast.AST) -> None:
    """`*xs for ...` is one more clause, over `xs`. `**d for ...` is one over its items."""
    place: ast.expr
    match node:
        case ast.DictComp(key=place, value=None):
            node.key, node.value = ast.Name("key__"), ast.Name("value__")
            target: ast.expr = ast.Tuple([node.key, node.value])
            items: ast.expr = ast.Call(ast.Attribute(place, "items"), [], [])
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() if type(node.elt) is ast.Starred:
            place = items = node.elt.value
            target = node.elt = ast.Name("item__")
        case _:
            return
    stored = copy.deepcopy(target)
    for root, context in ((stored, ast.Store()), (target, ast.Load()), (items, ast.Load())):
        for each in ast.walk(root):
            if isinstance(each, ast.expr) and not hasattr(each, "lineno"):
                vars(ast.copy_location(each, place))["ctx"] = context
    node.generators.append(ast.comprehension(stored, items, [], 0))


def _as_plain(node: ast.AsyncFunctionDef) -> ast.FunctionDef:
    """The live function says that it is async."""
    return ast.FunctionDef(**vars(node))


def _spans(code: CodeType) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    return [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]


def _is_source_of(node: FunctionNode, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name and first_line(node) == code.co_firstlineno
    if code.co_name != "<lambda>" or node.lineno != code.co_firstlineno:
        return False
    end = (node.end_lineno or 0, node.end_col_offset or 0)
    start = (node.lineno, node.col_offset)
    names = {each.arg for each in parameters(node)}
    return names == set(code.co_varnames[: len(names)]) and all(
        start <= first and last <= end for first, last in _spans(code)
    )


def parameters(node: FunctionNode) -> list[ast.arg]:
    given = node.args
    every = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
    return [each for each in every if each]


def body_of(node: FunctionNode) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    return node.body


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All within a function but the insides of the functions and classes that it defines."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, _SCOPES):
            yield from own_nodes(child)


def is_generator(node: FunctionNode) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(node))


def local_names(node: FunctionNode) -> frozenset[str]:
    names = {each.arg for each in parameters(node)}
    outer: set[str] = set()
    of_comprehensions: set[ast.AST] = set()
    for each in own_nodes(node):
        match each:
            case ast.comprehension(target=target):
                of_comprehensions.update(ast.walk(target))
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) if each not in of_comprehensions:
                names.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.ExceptHandler(name=str(bound)) | ast.MatchAs(name=str(bound)):
                names.add(bound)
            case ast.MatchStar(name=str(bound)):
                names.add(bound)
            case ast.alias():
                names.add(each.asname or each.name.partition(".")[0])
            case ast.Nonlocal() | ast.Global():
                outer.update(each.names)
    return frozenset(names - outer)


def names_in(node: ast.AST) -> list[str]:
    return list(dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name)))


def last_reads(node: ast.AST) -> dict[str, float]:
    """For each name, the last line after which nothing in `node` can read it."""
    found: dict[str, float] = {}

    def visit(each: ast.AST, until: float) -> None:
        if isinstance(each, ast.For | ast.While):
            until = max(until, each.end_lineno or each.lineno)
        elif each is not node and isinstance(each, (*_SCOPES, ast.GeneratorExp)):
            until = float("inf")
        elif isinstance(each, ast.Try | ast.With):
            until = max(until, each.end_lineno or each.lineno)
        read = each.target if isinstance(each, ast.AugAssign) else each
        if isinstance(read, ast.Name) and (read is not each or isinstance(read.ctx, ast.Load)):
            found[read.id] = max(found.get(read.id, 0), until, read.lineno)
        for child in ast.iter_child_nodes(each):
            visit(child, until)

    visit(node, 0)
    return found
