"""A class as one function: it makes a fresh object, calls it, and gives back the trace."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from pytest_leanproof.differential.messages import RAISED, RETURNED
from pytest_leanproof.differential.outcomes import exception_name, is_too_big
from pytest_leanproof.differential.stateful.script import CLOCK_START, StatefulSignature
from pytest_leanproof.differential.stateful.types import Encoded, HandleType, Method
from pytest_leanproof.differential.types import Mismatch, OutsideDomain, TooLarge, Wire
from pytest_leanproof.differential.worker.awaiting import at_once, cancel_leftovers, finished
from pytest_leanproof.differential.worker.stateful.clock import Clock
from pytest_leanproof.differential.worker.stateful.view import Entry

_LATEST = 1 << 40  # a float still tells fractions of a second apart
# These are about the test, not about what the object does.
_NOT_OUTCOMES = (Mismatch, TooLarge, MemoryError, RecursionError)


class Driver:
    def __init__(
        self,
        cls: type,
        maker: Callable[..., Any],
        signature: StatefulSignature,
        entries: Sequence[Entry],
        clock: Clock,
        handles: Sequence[HandleType],
    ) -> None:
        self.cls, self.maker, self.signature = cls, maker, signature
        self.entries, self.clock, self.handles = entries, clock, handles
        self.methods = signature.calls.call.methods
        # The class of each exception that a call has raised, by its name on the wire.
        self.exceptions: dict[str, type[BaseException]] = {}
        self._readers = [(entry.reader(), entry.type.encode) for entry in entries]
        self._shows_time = len(signature.trace.view.fields) > len(entries)
        self._copies = signature.made_with.is_mutable()
        self._awaits = signature.making.is_async or any(each.is_async for each in self.methods)
        self.__signature__ = signature.arguments.as_python()

    def __call__(self, *args: Any, **kwargs: Any) -> Encoded:
        calls = kwargs.pop(self.signature.parameters[-1].name)
        if self._copies:  # the object may keep an argument, and change it later
            args, kwargs = copy.deepcopy((args, kwargs))
        self.clock.now = CLOCK_START
        for handle in self.handles:
            handle.issued = []
        try:
            return Encoded(
                (finished if self._awaits else at_once)(self._trace(args, kwargs, calls))
            )
        finally:
            for handle in self.handles:
                handle.issued = None
            if self._awaits:
                cancel_leftovers()

    async def _trace(self, args: Any, kwargs: Any, calls: Sequence[Encoded]) -> Wire:
        """One coroutine for the whole sequence, since entering the event loop is dear."""
        making, made = self.signature.making, self.maker(*args, **kwargs, **self.clock.arguments)
        if not making.manages:
            return await self._follow(await made if making.is_async else made, calls)
        subject = await made.__aenter__() if making.is_async else made.__enter__()
        try:
            return await self._follow(subject, calls)
        finally:  # with no exception thrown in, what follows a bare `yield` runs too
            if making.is_async:
                await made.__aexit__(None, None, None)
            else:
                made.__exit__(None, None, None)

    async def _follow(self, subject: Any, calls: Sequence[Encoded]) -> Wire:
        if not isinstance(subject, self.cls):
            raise Mismatch(subject, f"a {self.cls.__name__}, from the factory")
        first = self._view(subject)
        return [first, [[await self._reply(subject, c.wire), self._view(subject)] for c in calls]]

    async def _reply(self, subject: Any, call: Wire) -> Wire:
        method = self.methods[call[0]]
        values = method.arguments.decode(call[1:])
        if method.style == "wait" and self.clock.now + values[0] > _LATEST:
            raise OutsideDomain("no clock runs that long")
        try:
            result = self._perform(subject, method, call[1:], values)
            encoded = method.returns.encode(await result if method.is_async else result)
        except _NOT_OUTCOMES:
            raise
        except Exception as error:
            if is_too_big(error):
                raise
            self.exceptions[name := exception_name(type(error))] = type(error)
            return [RAISED, name]
        return [RETURNED, [call[0], encoded] if method.has_result else [call[0]]]

    def _perform(self, subject: Any, method: Method, wires: Wire, values: list[Any]) -> Any:
        if method.style == "call":
            positional, named = method.arguments.as_passed(wires, values)
            return getattr(subject, method.name)(*positional, **named)
        if method.style == "get":
            return getattr(subject, method.name)
        if method.style == "set":
            return setattr(subject, method.name, *values)
        self.clock.now += values[0]
        return None

    def _view(self, subject: Any) -> Wire:
        wire: Wire = [0]
        try:
            for read, encode in self._readers:
                wire.append(encode(read(subject)))
        except (TooLarge, MemoryError, RecursionError):
            raise
        except Exception as error:
            spelling = self.signature.trace.view.spellings[len(wire) - 1]
            said = str(error) if isinstance(error, Mismatch) else f"{error!r}, and no value"
            mismatch = Mismatch(None, "")
            mismatch.args = (f"{said}, for {spelling} in its view",)
            raise mismatch from error
        return [*wire, self.clock.now] if self._shows_time else wire
