"""Rewrites a function so that it reports the ways it takes and how close its comparisons were."""

import ast
import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from pytest_leanproof.source.canonical import is_filler
from pytest_leanproof.source.module import Function

# The probes, as builtins. Two trailing underscores keep a class from mangling the names.
HIT, STEP, TURN, TRUTH, LEFT, RIGHT = (
    f"__leanproof_{n}__" for n in ("hit", "step", "turn", "truth", "left", "right")
)

Code = Function | ast.Lambda
Comprehension = TypeVar("Comprehension", ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


@dataclass(frozen=True)
class Site:
    """A way through the code. `after` is the site that must be passed to get here."""

    what: str
    line: int
    after: int | None
    owner: ast.AST  # the innermost function or lambda
    # The code that stays untested if this is unreached, and the conditions that lead to it.
    nodes: Sequence[ast.AST]


class Instrumenter(ast.NodeTransformer):
    """Numbers sites by their place in `sites`, and comparisons from the same sequence."""

    def __init__(self, sites: list[Site | None]) -> None:
        self.sites = sites
        self._after: int | None = None
        self._guards: list[ast.AST] = []
        self._owners: list[ast.AST] = []
        self._original: dict[ast.AST, ast.AST] = {}

    def rewrite(self, node: Code) -> ast.AST:
        clone = copy.deepcopy(node)
        self._original = dict(zip(ast.walk(clone), ast.walk(node), strict=True))
        return ast.fix_missing_locations(self._function(clone))

    def _site(self, what: str, *nodes: ast.AST) -> int:
        originals = [self._original[node] for node in (*nodes, *self._guards)]
        self.sites.append(
            Site(
                what,
                getattr(nodes[0], "lineno", 0),
                self._after,
                self._original[self._owners[-1]],
                originals,
            )
        )
        return len(self.sites) - 1

    def _number(self) -> int:
        self.sites.append(None)
        return len(self.sites) - 1

    @contextmanager
    def _under(self, *guards: ast.AST) -> Iterator[None]:
        after, count = self._after, len(self._guards)
        self._guards.extend(guards)
        yield
        self._after = after
        del self._guards[count:]

    def _block(self, body: list[ast.stmt], *guards: ast.AST, steps: bool = False) -> list[ast.stmt]:
        rewritten: list[ast.stmt] = [_statement(STEP, body[0])] if steps else []
        with self._under(*guards):
            for at, statement in enumerate(body):
                if not is_filler(statement) or len(body) == 1:
                    self._after = self._site("never ran", *body[at:])
                    rewritten.append(_statement(HIT, statement, self._after))
                # An `if` may return, so its test guards what follows.
                tests = [statement.test] if isinstance(statement, ast.If) else []
                rewritten.append(self.visit(statement))
                self._guards += tests
        return rewritten

    def _reached(self, node: ast.expr, *guards: ast.AST, steps: bool = False) -> ast.expr:
        with self._under(*guards):
            self._after = self._site("was never evaluated", node)
            probes = [_call(STEP, node)] if steps else []
            values = [*probes, _call(HIT, node, self._after), self.visit(node)]
        return ast.copy_location(ast.BoolOp(ast.Or(), values), node)

    def _tested(self, node: ast.expr, *, true: bool, false: bool) -> ast.expr:
        """`true` and `false` say which values must be seen."""
        if isinstance(node, ast.Constant):
            return node
        yes = self._site("was never true", node) if true else -1
        no = self._site("was never false", node) if false else -1
        inner = (
            self._operands(node, tested=True) if isinstance(node, ast.BoolOp) else self.visit(node)
        )
        return _call(TRUTH, node, yes, no, self._number(), inner)

    def _operands(self, node: ast.BoolOp, *, tested: bool) -> ast.expr:
        is_or, operands = isinstance(node.op, ast.Or), list(node.values)
        with self._under():
            for at, operand in enumerate(operands):
                probes = []
                if at:
                    self._after = self._site("was never evaluated", operand)
                    probes.append(_call(HIT, operand, self._after))
                # An operand that never decides the result is as untested as a branch never taken.
                if tested or operand is not operands[-1] or isinstance(operand, ast.Compare):
                    value = self._tested(operand, true=is_or, false=not is_or)
                else:
                    value = self.visit(operand)
                node.values[at] = ast.BoolOp(ast.Or(), [*probes, value]) if probes else value
                self._guards.append(operand)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        return self._operands(node, tested=False)

    def _function(self, node: Code) -> ast.AST:
        self._owners.append(node)
        if isinstance(node, ast.Lambda):
            node.body = self._reached(node.body, steps=True)
        else:
            node.body = self._block(node.body, steps=True)
        self._owners.pop()
        return node

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = _function

    def visit_If(self, node: ast.If) -> ast.AST:
        test = node.test
        node.test = self._tested(test, true=False, false=not node.orelse)
        node.body = self._block(node.body, test)
        node.orelse = self._block(node.orelse, test)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        test = node.test
        node.test = self._tested(test, true=False, false=False)
        node.body, node.orelse = self._reached(node.body, test), self._reached(node.orelse, test)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        test = node.test
        node.test = self._tested(test, true=False, false=False)
        node.body = [_statement(TURN, node.body[0]), *self._block(node.body, test)]
        node.orelse = self._block(node.orelse, test)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        items = node.iter
        node.iter = self.visit(items)
        node.body, node.orelse = (
            self._block(node.body, items, steps=True),
            self._block(node.orelse, items),
        )
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        node.items = [self.visit(item) for item in node.items]
        node.body = self._block(node.body)
        return node

    def visit_Try(self, node: ast.Try | ast.TryStar) -> ast.AST:
        attempted = list(node.body)
        node.body = self._block(attempted)
        for handler in node.handlers:
            handler.body = self._block(handler.body, *filter(None, [handler.type]), *attempted)
        node.orelse, node.finalbody = self._block(node.orelse), self._block(node.finalbody)
        return node

    visit_TryStar = visit_Try

    def visit_Match(self, node: ast.Match) -> ast.AST:
        guards: list[ast.AST] = [node.subject]
        node.subject = self.visit(node.subject)
        for case in node.cases:
            guards += filter(None, (case.pattern, case.guard))
            case.guard = case.guard and self._tested(case.guard, true=False, false=True)
            case.body = self._block(case.body, *guards)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return node  # it is meant never to fail

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def _comprehension(self, node: Comprehension) -> Comprehension:
        with self._under():
            for generator in node.generators:
                self._guards.append(generator.iter)
                generator.iter = self.visit(generator.iter)
                filters, generator.ifs = generator.ifs, [ast.UnaryOp(ast.Not(), _call(STEP, node))]
                for condition in filters:
                    generator.ifs.append(self._tested(condition, true=False, false=True))
                    self._guards.append(condition)
            if isinstance(node, ast.DictComp):
                node.key, node.value = (
                    self._reached(node.key),
                    node.value and self.visit(node.value),
                )
            elif isinstance(node.elt, ast.Starred):
                node.elt.value = self._reached(node.elt.value)
            else:
                node.elt = self._reached(node.elt)
        return node

    visit_ListComp = visit_SetComp = visit_GeneratorExp = visit_DictComp = _comprehension

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        operands = [self.visit(operand) for operand in (node.left, *node.comparators)]
        for at, operator in enumerate(node.ops):
            if not isinstance(operator, ast.Is | ast.IsNot):
                number, within = self._number(), isinstance(operator, ast.In | ast.NotIn)
                operands[at] = _call(LEFT, operands[at], number, operands[at])
                operands[at + 1] = _call(RIGHT, operands[at + 1], number, within, operands[at + 1])
        node.left, *node.comparators = operands
        return node


def _call(probe: str, place: ast.AST, *arguments: int | ast.expr) -> ast.expr:
    values = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.copy_location(ast.Call(ast.Name(probe, ast.Load()), values, []), place)


def _statement(probe: str, place: ast.stmt, *arguments: int) -> ast.stmt:
    return ast.copy_location(ast.Expr(_call(probe, place, *arguments)), place)
