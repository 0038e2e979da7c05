"""`await` and locks. One call runs at a time, so neither changes what it does."""

import ast
import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass

from pytest_leanproof.reprove.translate.context import EXPRESSIONS, FUNCTIONS, Context
from pytest_leanproof.reprove.translate.literals import static
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Static, Value, describe


class Coroutine:
    """A call of an `async def`, whose body runs when it is awaited."""

    def __init__(self, run: Callable[[], Value]) -> None:
        self.run = run


def awaited(value: Value) -> Value:
    if not isinstance(value, Static) or not isinstance(value.value, Coroutine):
        raise Declined(f"await of {describe(value)}")
    return value.value.run()


@EXPRESSIONS(ast.Await)
def _await(cx: Context, node: ast.Await) -> Value:
    if not isinstance(node.value, ast.Call):
        raise Declined("await of anything but a call")
    return awaited(cx.eval(node.value))


@FUNCTIONS(asyncio.sleep)
def _sleep(cx: Context, delay: Value, /) -> Value:
    if not isinstance(delay, Static) or delay.value != 0:
        raise Declined("asyncio.sleep() of anything but 0")
    return Static(Coroutine(lambda: static(None)))


@dataclass(eq=False)
class Lock:
    is_reentrant: bool = False
    is_async: bool = False
    is_held: bool = False


FUNCTIONS[threading.Lock] = lambda cx: Static(Lock())
FUNCTIONS[threading.RLock] = lambda cx: Static(Lock(is_reentrant=True))
FUNCTIONS[asyncio.Lock] = lambda cx: Static(Lock(is_async=True))
