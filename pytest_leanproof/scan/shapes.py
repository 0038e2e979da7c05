"""Reads a function's body for what is known of its result.

It is a guess, for a claim that the gate then judges. It ignores aliases, for one thing.
"""

import ast
import dataclasses
from collections.abc import Sequence
from contextlib import suppress

from pytest_leanproof.scan.facts import NOTHING, Fact, Key, Known, either, literal, parameter
from pytest_leanproof.scan.operations import appended, binary, called, item_of, method, sliced
from pytest_leanproof.scan.sources import Candidate, body_of, defaults_of, given_parameters
from pytest_leanproof.source.module import Module, bound_names, dotted_parts

Variables = dict[str, Known]
_YIELDED = "<yielded>"
_DEEPEST = 2
_BY_SIGN = {ast.Lt: -1, ast.LtE: 0, ast.Gt: -1, ast.GtE: 0}
_NEGATED = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt}


def result_of(candidate: Candidate) -> Known:
    given = {each.arg: parameter(each.arg) for each in candidate.parameters}
    try:
        return _Reader(candidate.module, 0).run(candidate.node, given)
    except RecursionError:
        return NOTHING


def _joined(ways: Sequence[Variables | None]) -> Variables | None:
    open_ways = [each for each in ways if each is not None]
    if len(open_ways) < 2:
        return open_ways[0] if open_ways else None
    names = dict.fromkeys(name for way in open_ways for name in way)
    return {name: either(way[name] for way in open_ways if name in way) for name in names}


class _Reader:
    def __init__(self, module: Module, depth: int) -> None:
        self.module, self.depth = module, depth
        self.returned: list[tuple[Known, Known]] = []
        self.jumps: list[Variables] = []
        self.yields = False

    def run(self, node: ast.FunctionDef, given: Variables) -> Known:
        if (end := self._block(body_of(node), {**given, _YIELDED: literal([])})) is not None:
            self.returned.append((literal(None), end[_YIELDED]))
        return either(each[self.yields] for each in self.returned)

    def _block(self, body: Sequence[ast.stmt], known: Variables | None) -> Variables | None:
        for statement in body:
            if known is not None:
                known = self._statement(statement, known)
        return known

    def _statement(self, node: ast.stmt, known: Variables) -> Variables | None:
        match node:
            case ast.Return(value=value):
                result = self._value(value, known) if value else literal(None)
                self.returned.append((result, known[_YIELDED]))
                return None
            case ast.Raise():
                return None
            case ast.Break() | ast.Continue():
                self.jumps.append(known)
                return None
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                return known | {name: self._value(value, known)}
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                return known | {name: self._value(value, known)}
            case ast.AugAssign(target=ast.Name(id=name), op=op, value=value):
                return known | {
                    name: binary(op, known.get(name, NOTHING), self._value(value, known))
                }
            case ast.If(test=test, body=body, orelse=orelse):
                if (decided := self._decided(test, known)) is not None:
                    return self._block(body if decided else orelse, known)
                then = self._block(body, self._given(test, known, True))
                return _joined([then, self._block(orelse, self._given(test, known, False))])
            case ast.For() | ast.While():
                return self._block(node.orelse, self._loop(node, known))
            case ast.With(body=body):
                return self._block(body, known)
            case ast.Try(body=body, handlers=handlers, orelse=orelse, finalbody=final):
                tried = self._block(body, known)
                ends = [self._block(each.body, _joined([known, tried])) for each in handlers]
                return self._block(final, _joined([self._block(orelse, tried), *ends]))
            case ast.Match(cases=cases):
                ends = [self._block(each.body, known) for each in cases]
                is_total = isinstance(cases[-1].pattern, ast.MatchAs)
                return _joined([*ends, None if is_total else known])
            case ast.Expr(value=ast.Yield(value=value)):
                self.yields = True
                item = self._value(value, known) if value else NOTHING
                return known | {_YIELDED: appended(known[_YIELDED], item)}
            case ast.Expr(value=ast.YieldFrom(value=value)):
                self.yields = True
                more = self._value(value, known)
                return known | {_YIELDED: binary(ast.Add(), known[_YIELDED], more)}
            case ast.Expr(value=ast.Call(func=ast.Attribute(ast.Name(id=name), attr)) as call):
                return known | {name: self._changed(known.get(name, NOTHING), attr, call, known)}
            case ast.Pass() | ast.Assert() | ast.Import() | ast.ImportFrom():
                return known
        mentioned = [each for each in ast.walk(node) if isinstance(each, ast.Name | ast.Subscript)]
        stored = (
            e.value for e in mentioned if type(e) is ast.Subscript and type(e.ctx) is not ast.Load
        )
        names = bound_names(mentioned) | {name for each in stored for name in dotted_parts(each)}
        return known | dict.fromkeys(names, NOTHING)

    def _changed(self, old: Known, name: str, call: ast.Call, known: Variables) -> Known:
        if name == "append" and call.args:
            return appended(old, self._value(call.args[0], known))
        if name == "sort":
            return called("sorted", [old], [each.arg for each in call.keywords]) or NOTHING
        if name in ("pop", "remove", "discard", "popleft"):
            return old.only("len_le", "subset", "sorted", "distinct")
        return old.only("len_le", "len_ge", "subset") if name == "reverse" else NOTHING

    def _loop(self, node: ast.For | ast.While, before: Variables) -> Variables:
        source = self._value(node.iter, before) if isinstance(node, ast.For) else NOTHING
        outer, returned = self.jumps, len(self.returned)

        def one_pass(start: Variables) -> Variables | None:
            self.jumps = []
            del self.returned[returned:]
            if isinstance(node, ast.While):
                start = self._given(node.test, start, True)
            else:
                start = start | self._targets(node.target, source)
            return _joined([self._block(node.body, start), *self.jumps])

        first = one_pass(before)
        is_whole = not self.jumps and len(self.returned) == returned
        known, after = before, first
        for _ in range(3):
            wider = _joined([known, after]) or known
            wider = {name: _stable(known.get(name), each) for name, each in wider.items()}
            if wider == known:
                break
            known = wider
            after = one_pass(known)
        self.jumps = outer
        for name in before.keys() & (first or {}).keys():
            grown = _grown(before[name], (first or {})[name], source, is_whole=is_whole)
            known = known | {name: known[name].plus(grown)}
        return known

    def _targets(self, target: ast.expr, source: Known) -> Variables:
        if isinstance(target, ast.Name):
            return {target.id: item_of(source)}
        return dict.fromkeys(bound_names(ast.walk(target)), NOTHING)

    def _decided(self, test: ast.expr, known: Variables) -> bool | None:
        """For a helper that is called with a literal None."""
        match test:
            case ast.Compare(
                ast.Name(id=name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]
            ):
                if known.get(name, NOTHING).exactly == "None":
                    return isinstance(op, ast.Is)
        return None

    def _given(self, test: ast.expr, known: Variables, holds: bool) -> Variables:
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._given(operand, known, not holds)
            case ast.BoolOp(op=op, values=values) if isinstance(op, ast.And) == holds:
                for each in values:
                    known = self._given(each, known, holds)
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _BY_SIGN:
                sign = type(op) if holds else _NEGATED[type(op)]
                low, high = (left, right) if sign in (ast.Lt, ast.LtE) else (right, left)
                step = _BY_SIGN[sign]
                upper = self._value(high, known).moved(None, step)
                lower = self._value(low, known).moved(-step, None)
                known = _bounded(_bounded(known, low, upper), high, lower)
            case ast.Call(
                ast.Attribute(ast.Name(id=name), "startswith" | "endswith" as how), [part]
            ):
                if holds and name in known and (term := self._value(part, known).exactly):
                    fact = {(how.removesuffix("with"), term): Fact()}
                    return known | {name: known[name].plus(fact)}
        return known

    def _value(self, node: ast.expr, known: Variables) -> Known:
        match node:
            case ast.Constant(value=value):
                return literal(value)
            case ast.Name(id=name):
                return known[name] if name in known else self._constant(name)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value))):
                return literal(-value)
            case ast.List(elts=[]) | ast.Tuple(elts=[]):
                return literal([])
            case ast.IfExp(test=test, body=body, orelse=orelse):
                arms = ((body, True), (orelse, False))
                return either(self._value(arm, self._given(test, known, on)) for arm, on in arms)
            case ast.BinOp(left=left, op=op, right=right):
                return binary(op, self._value(left, known), self._value(right, known))
            case ast.JoinedStr(values=[first, *_] as parts):
                start, end = (self._value(each, known) for each in (first, parts[-1]))
                return start.only("starts").plus(end.only("ends").facts)
            case ast.Subscript(value=value, slice=ast.Slice(lower=lower, upper=upper, step=None)):
                stop = self._value(upper, known) if upper else None
                return sliced(self._value(value, known), from_start=not lower, stop=stop)
            case ast.Subscript(value=value, slice=ast.Slice()):
                return self._value(value, known).only("len_le", "subset", "lacks")
            case ast.Subscript(value=value, slice=index):
                return self._part(value, index, known)
            case ast.ListComp(elt=item, generators=[loop]) | ast.GeneratorExp(item, [loop]):
                return self._comprehension(item, loop, known)
            case ast.DictComp(generators=[loop]) | ast.SetComp(generators=[loop]):
                return self._value(loop.iter, known).only("len_le")
            case ast.Call():
                return self._call(node, known)
        return NOTHING

    def _part(self, whole: ast.expr, index: ast.expr, known: Variables) -> Known:
        match whole, self._value(index, known).exactly:
            case ast.Call(func=ast.Attribute(value=text, attr=name)), "0" | "-1" | "2" as at if (
                name in ("split", "rsplit", "partition", "rpartition") and whole.args
            ):
                edge = {"0": "prefix", "-1": "suffix"}.get(at, "suffix" * ("partition" in name))
                return self._value(text, known).only("len_le", "lacks", edge)
        return item_of(self._value(whole, known))

    def _comprehension(self, item: ast.expr, loop: ast.comprehension, known: Variables) -> Known:
        source = self._value(loop.iter, known)
        lengths = ("len_le",) if loop.ifs else ("len_le", "len_ge")
        if isinstance(item, ast.Name) and item.id == getattr(loop.target, "id", None):
            return source.only(*lengths, "subset", "sorted", "distinct")
        if isinstance(item, ast.Compare) or getattr(item, "value", None) == 1:
            return source.only(*lengths).plus({("counts", ""): Fact()})
        return source.only(*lengths)

    def _constant(self, name: str) -> Known:
        unit = self.module.units.get(name)
        match unit.nodes if unit else []:
            case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
                with suppress(ValueError, TypeError):
                    if isinstance(found := ast.literal_eval(value), int | str):
                        return literal(found)
        return NOTHING

    def _call(self, node: ast.Call, known: Variables) -> Known:
        if any(isinstance(each, ast.Starred) for each in node.args):
            return NOTHING
        arguments = [self._value(each, known) for each in node.args]
        parts, keywords = dotted_parts(node.func), [each.arg for each in node.keywords]
        if isinstance(node.func, ast.Attribute) and parts[:-1] not in (["itertools"], ["dict"]):
            return method(self._value(node.func.value, known), node.func.attr, arguments)
        if not parts or parts[0] in known:
            return NOTHING
        unit = self.module.units.get(parts[0])
        if not (unit and unit.nodes and isinstance(helper := unit.nodes[-1], ast.FunctionDef)):
            return called(parts[-1], arguments, keywords) or NOTHING
        if self.depth >= _DEEPEST or helper.args.vararg or len(helper.body) > 12:
            return NOTHING
        names = [each.arg for each in given_parameters(helper)]
        given = dict.fromkeys(names, NOTHING)
        given |= {name: self._value(each, {}) for name, each in defaults_of(helper).items()}
        given |= dict(zip(names, arguments, strict=False))
        given |= {each.arg: self._value(each.value, known) for each in node.keywords if each.arg}
        return _Reader(self.module, self.depth + 1).run(helper, given)


def _bounded(known: Variables, node: ast.expr, bound: Known) -> Variables:
    match node:
        case ast.Name(id=name) if name in known:
            return known | {name: known[name].plus(bound.facts)}
        case ast.Call(func=ast.Name(id="len"), args=[ast.Name(id=name)]) if name in known:
            lengths = bound.renamed({"le": "len_le", "ge": "len_ge"})
            return known | {name: known[name].plus(lengths.facts)}
    return known


def _stable(old: Known | None, new: Known) -> Known:
    """Without the bounds that a pass of the loop has moved."""
    if old is None or old is new:
        return new
    anchored = {kind for kind, term in old.facts if not term}
    kept = {
        key: fact
        for key, fact in new.facts.items()
        if (old.facts[key].slack == fact.slack if key in old.facts else fact.slack <= 0)
        and (key in old.facts or key[0] not in anchored or key[0] == "le")
    }
    return dataclasses.replace(new, facts=kept, among=old.among if old.among == new.among else None)


def _grown(before: Known, after: Known, source: Known, *, is_whole: bool) -> dict[Key, Fact]:
    """For a count or a list that a pass makes greater by one: bounds from the loop's length."""
    found = {}
    for prefix in ("", "len_"):
        (low, high), (next_low, next_high) = before.limits(prefix), after.limits(prefix)
        for (kind, term), fact in source.facts.items():
            if kind == "len_le" and high is not None and next_high == high + 1:
                found[f"{prefix}le", term] = fact.moved(high)
            if kind == "len_ge" and is_whole and low is not None and next_low == low + 1:
                found[f"{prefix}ge", term] = fact.moved(-low)
    return found
