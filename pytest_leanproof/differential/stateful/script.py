"""The signature of a class, which tells a list of calls as a script that can be pasted."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_leanproof.differential.messages import RETURNED
from pytest_leanproof.differential.signature import Arguments, Signature
from pytest_leanproof.differential.stateful.sequences import CallsType
from pytest_leanproof.differential.stateful.types import (
    HandleType,
    Method,
    ResultType,
    TraceType,
    last_view,
)
from pytest_leanproof.differential.types import PyType, Wire
from pytest_leanproof.differential.types.containers import DictType, ListType, TupleType
from pytest_leanproof.differential.types.records import RecordType, TypedDictType

CLOCK_START = 1_000_000_000  # `Py.clockStart`
_LONGEST_COMMENT = 60
_OPERATORS = {
    "__call__": "{0}({all})",
    "__contains__": "{1} in {0}",
    "__delitem__": "del {0}[{1}]",
    "__getitem__": "{0}[{1}]",
    "__iter__": "list({0})",
    "__len__": "len({0})",
    "__setitem__": "{0}[{1}] = {2}",
}


@dataclass(frozen=True)
class Making:
    """How a script gets its object. `maker` is source for the class or its factory."""

    maker: str = ""
    variable: str = ""
    imports: tuple[str, ...] = ()
    # The maker gives a context manager; it is asynchronous.
    manages: bool = False
    is_async: bool = False
    # Source for each clock: by the parameter that takes it, and by the name that is patched.
    clock_arguments: tuple[tuple[str, str], ...] = ()
    clock_patches: tuple[tuple[str, str], ...] = ()
    # Public methods that `methods=` leaves out.
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class StatefulSignature(Signature):
    making: Making = Making()

    @property
    def trace(self) -> TraceType:
        assert isinstance(self.returns, TraceType)
        return self.returns

    @property
    def calls(self) -> CallsType:
        calls = self.parameters[-1].type
        assert isinstance(calls, CallsType)
        return calls

    @property
    def made_with(self) -> Arguments:
        return Arguments(self.parameters[:-1])

    def say_result(self, value: Wire, *, past: bool) -> str:
        view = self.trace.view.show(last_view(value))
        if not value[1]:
            return f"{'started' if past else 'starts'} with {view or 'nothing in view'}"
        leaving = f", leaving {view}" * bool(view)
        return self._say_reply(value[1][-1][0], past=past) + leaving

    def _say_reply(self, reply: Wire, *, past: bool = True) -> str:
        verb = ("returned", "returns") if reply[0] == RETURNED else ("raised", "raises")
        return f"{verb[not past]} {ResultType(self.trace.reply).show(reply)}"

    def call_text(self, name: str, case: Wire, outcome: Wire = None) -> str:
        making, (*made_with, calls) = self.making, case
        done = outcome[1][1] if type(outcome) is list and outcome[0] == RETURNED else []
        if type(outcome) is list and outcome[0] != RETURNED:
            calls = []
        methods = [self.calls.call.methods[call[0]] for call in calls]
        named: set[str] = set()
        lines = [
            self._line(method, call[1:], done[at][0] if at < len(done) else None, named)
            for at, (method, call) in enumerate(zip(methods, calls, strict=True))
        ]
        clocks = (f"{parameter}={clock}" for parameter, clock in making.clock_arguments)
        given = ", ".join(filter(None, [self.made_with.show(made_with), *clocks]))
        made, body = f"{making.maker}({given})", "\n".join(lines)
        if making.manages:
            body = _within(f"{'async ' * making.is_async}with {made} as {making.variable}", body)
        else:
            body = f"{making.variable} = {'await ' * making.is_async}{made}\n{body}".rstrip()
        for target, clock in making.clock_patches:
            body = _within(f"with mock.patch({target!r}, {clock})", body)
        if making.clock_arguments or making.clock_patches:
            body = f"now = {CLOCK_START}\n{body}"
        imports = [*making.imports]
        if making.is_async or any(method.is_async for method in methods):
            body = f"{_within('async def main()', body)}\nasyncio.run(main())"
            imports.append("import asyncio")
        imports += ["import pytest"] * ("with pytest.raises(" in body)
        imports += ["from uuid import UUID"] * ("UUID('" in body)
        used = (each for each in imports if each.rpartition(" ")[2] in body)
        return "\n".join([*sorted(used, key=lambda line: (line[0] != "i", line)), body])

    def _line(self, method: Method, values: Wire, reply: Wire, named: set[str]) -> str:
        """`named` holds the opaque values that already have a variable."""
        shown = [kind.show(value) for kind, value in method.arguments.parts(values)]
        subject, every = self.making.variable, method.arguments.show(values)
        if method.style == "wait":
            return f"now += {shown[0]}"
        if method.style != "call":
            text = f"{subject}.{method.name}" + "".join(f" = {each}" for each in shown)
        elif method.name in _OPERATORS:
            text = _OPERATORS[method.name].format(subject, *shown, all=every)
        else:
            text = f"{subject}.{method.name}({every})"
        text = "await " * method.is_async + text
        if reply is None or (reply[0] == RETURNED and not method.has_result):
            return text
        comment = textwrap.shorten(self._say_reply(reply), _LONGEST_COMMENT, placeholder=" ...")
        if reply[0] != RETURNED:
            return f"with pytest.raises(Exception):  # {comment}\n    {text}"
        fresh = {v: path for v, path in _handles(method.returns, reply[1][1]) if v not in named}
        named.update(fresh)
        if list(fresh.values()) == ["result"]:
            return f"{next(iter(fresh))} = {text}"
        lines = (f"\n{variable} = {path}" for variable, path in fresh.items())
        return f"{'result = ' * bool(fresh)}{text}  # {comment}{''.join(lines)}"


def _within(head: str, body: str) -> str:
    return f"{head}:\n{textwrap.indent(body or 'pass', '    ')}"


def _handles(kind: PyType, wire: Wire, source: str = "result") -> Iterator[tuple[str, str]]:
    """Each opaque value within a result: its variable, and source that picks it out."""
    if isinstance(kind, HandleType) and wire >= 0:
        yield kind.variable(wire), source
    for at, (item, part) in enumerate(kind.parts(wire)):
        if isinstance(kind, RecordType):
            field = kind.fields[at]
            inner = source + (f"[{field!r}]" if isinstance(kind, TypedDictType) else f".{field}")
        elif isinstance(kind, DictType):
            inner = f"list({source}.items())[{at}]"
        else:
            inner = f"list({source})[{at}]" if isinstance(kind, ListType | TupleType) else source
        yield from _handles(item, part, inner)
