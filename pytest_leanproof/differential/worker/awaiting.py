"""Runs coroutines to their end, on one event loop."""

import functools
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import asyncio


@functools.cache
def _loop() -> "asyncio.AbstractEventLoop":
    import asyncio  # slow to import, and few functions need it

    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    return loop


def finished(pending: Awaitable[Any]) -> Any:
    return _loop().run_until_complete(pending)


def at_once(pending: Coroutine[Any, Any, Any]) -> Any:
    """The result of a coroutine that never waits, with no event loop."""
    try:
        pending.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError("it has nothing to wait for")


def cancel_leftovers() -> None:
    """A task that one input started must not run during the next."""
    import asyncio

    if tasks := asyncio.all_tasks(_loop()):
        for task in tasks:
            task.cancel()
        finished(asyncio.gather(*tasks, return_exceptions=True))


def awaiting(function: Callable[..., Awaitable[Any]]) -> Callable[..., Any]:
    """An async function as a plain one."""
    _loop()

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return finished(function(*args, **kwargs))
        finally:
            cancel_leftovers()

    return call
