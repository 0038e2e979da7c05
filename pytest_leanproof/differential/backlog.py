"""Lets the model trail behind the search, so that Lean and Python work at the same time."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from pytest_leanproof.checker.client import NoAnswer
from pytest_leanproof.differential.types import Wire

T = TypeVar("T")
Model = Callable[[Sequence[Wire]], list[Wire]]

_BATCH = 300
_MOST_OWED = 20_000


class Backlog(Generic[T]):
    """Asks on a thread of its own. After the model fails on an input, all later are skipped."""

    def __init__(self, model: Model, seconds: float) -> None:
        """The `seconds` count from the first answer, before which Lean may still be loading."""
        self._model, self._seconds, self._deadline = model, seconds, math.inf
        self._thread = ThreadPoolExecutor(1, "leanproof-model")
        self._labels: list[T] = []
        self._unsent: list[Wire] = []
        self._answers: list[Future[list[Wire]]] = []
        self.has_stalled = False

    @property
    def is_due(self) -> bool:
        return self.has_stalled or len(self._labels) >= _MOST_OWED

    def add(self, case: Wire, label: T) -> None:
        self._labels.append(label)
        self._unsent.append(case)
        if len(self._unsent) >= _BATCH:
            self._send()

    def ask_now(self, cases: Sequence[Wire]) -> list[Wire]:
        return self._thread.submit(self._model, cases).result() if cases else []

    def answers(self) -> Iterator[tuple[T, Wire]]:
        """Waits for all that is owed, and gives each label with the model's outcome."""
        self._send()
        answers = [answer for batch in self._answers for answer in batch.result()]
        labels, self._labels, self._answers = self._labels, [], []
        return zip(labels, answers, strict=True)

    def close(self) -> None:
        """Returns when the checker is free for others."""
        self._thread.shutdown(cancel_futures=True)

    def _send(self) -> None:
        cases, self._unsent = self._unsent, []
        if cases:
            self._answers.append(self._thread.submit(self._ask, cases))

    def _ask(self, cases: list[Wire]) -> list[Wire]:
        if self.has_stalled or time.monotonic() > self._deadline:
            self.has_stalled = True
            return [NoAnswer("skipped")] * len(cases)
        last: Wire = NoAnswer("crashed")
        try:
            answers = self._model(cases)
            last = answers[-1]
            self._deadline = min(self._deadline, time.monotonic() + self._seconds)
            return answers
        finally:
            self.has_stalled = type(last) is NoAnswer and last.kind != "panic"
