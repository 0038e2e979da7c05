"""Gets each item its verdict: from the cache, from threads, or from the gate's own process."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.gate import Gate
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.plugin.items import ClaimsFile, FunctionItem
from pytest_leanproof.plugin.progress import Progress
from pytest_leanproof.source.claims import Declaration

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pytest_leanproof.gate.aside import Aside
    from pytest_leanproof.reprove.agent.run import AgentRun

# Seconds until a slow item first shows a sign of life.
TICK = 10.0


class Runner:
    def __init__(self, config: pytest.Config, gate: Gate, agent: "AgentRun | None") -> None:
        self.config, self.gate, self.agent = config, gate, agent
        self._started: dict[FunctionItem, Future[Verdict]] = {}
        self._cached: dict[FunctionItem, Verdict | None] = {}
        self._aside: Aside | None = None
        self._is_worker = hasattr(config, "workerinput")

    def collectors(
        self, session: pytest.Session, declarations: Sequence[Declaration]
    ) -> Iterator[ClaimsFile]:
        for path, group in itertools.groupby(declarations, lambda each: each.path):
            shown = Path(os.path.relpath(path, self.config.rootpath)).as_posix()
            collector = ClaimsFile.from_parent(session, path=path, name=shown)
            collector.judge, collector.declarations = self.verdict, list(group)
            yield collector

    def follow_moves(
        self, declarations: Sequence[Declaration], selected: Sequence[Declaration]
    ) -> list[str]:
        from pytest_leanproof.reprove.moving import evident_moves, move

        done = []
        for name, declaration in evident_moves(self.gate, declarations):
            if declaration in selected:
                try:
                    move(self.gate.folder(name), self.gate.folder(declaration.name), declaration)
                except LeanProofError as error:
                    raise pytest.UsageError(str(error)) from error
                done.append(f"{declaration.name}: took over the proofs of {name}")
        return done

    def begin(self, session: pytest.Session) -> None:
        """Before the first test, which might change or patch what the gate relies on."""
        option = self.config.option
        ours = [each for each in session.items if isinstance(each, FunctionItem)]
        if not ours or option.collectonly or option.setuponly:
            return
        self._progress = Progress(self.config)
        self.gate.prepare()
        if option.reprove or self._is_worker:
            return
        self._cached = {each: self.gate.cached(each.declaration) for each in ours}
        waiting = [each for each in ours if not self._cached[each] and each.declaration.node]
        stops = session.testsfailed and not option.continue_on_collection_errors
        # A search for a given time must not share that time with tests.
        if waiting and not stops and not option.leanproof_seconds:
            before = session.items[: session.items.index(waiting[-1])]
            if not all(isinstance(each, FunctionItem) for each in before):
                from pytest_leanproof.gate.aside import Aside

                self._aside = Aside(self.gate, [each.declaration for each in waiting])

    def verdict(self, item: FunctionItem) -> Verdict:
        if cached := self._cached.get(item):
            return cached
        if (aside := self._aside) and item.declaration in aside:
            if not aside.was_asked(item.declaration):
                aside.ask([each.declaration for each in self._following(item)])
            self._wait(item, lambda seconds: aside.wait(item.declaration, seconds))
            if verdict := aside.verdict(item.declaration):
                return verdict
        from concurrent.futures import wait

        if item not in self._started:
            for each in self._following(item):
                if not (aside and aside.will_answer(each.declaration)) or each is item:
                    self._started[each] = self.gate.pool.submit(self._judge, each)
        future = self._started.pop(item)
        self._wait(item, lambda seconds: bool(wait([future], seconds).done))
        return future.result()

    def _wait(self, item: FunctionItem, finishes_in: Callable[[float], bool]) -> None:
        """Says that it is still at work after 10, 20 and 40 seconds, and then once a minute."""
        self._progress.is_mid_line = True
        for ticks in itertools.count(1):
            if finishes_in(TICK):
                return
            if ticks in (1, 2, 4) or ticks % 6 == 0:
                doing = "reproving" if self.config.option.reprove else "checking"
                latest = f" ({item.actions[-1]})" if item.actions else ""
                name = item.declaration.name
                self._progress(f"{name}: still {doing} after {ticks * TICK:.0f} s{latest}")

    def _following(self, item: FunctionItem) -> list[FunctionItem]:
        """The gate's items up to the next ordinary test, which must not run beside them."""
        items = item.session.items
        if self._is_worker or item not in items:
            return [item]
        run = itertools.takewhile(
            lambda each: isinstance(each, FunctionItem), items[items.index(item) :]
        )
        return [
            each
            for each in run
            if isinstance(each, FunctionItem)
            if each not in self._started and not self._cached.get(each)
        ]

    def _judge(self, item: FunctionItem) -> Verdict:
        if not self.config.option.reprove:
            return self.gate.judge(item.declaration)
        from pytest_leanproof.reprove.ladder import reprove

        rungs = []
        if self.agent:
            from pytest_leanproof.reprove.agent.rung import ask_agent

            rungs.append(functools.partial(ask_agent, self.agent))
        return reprove(self.gate, item.declaration, rungs, item.actions.append)

    def attach(self, item: pytest.Item, report: pytest.TestReport) -> None:
        """As plain data, so that it reaches xdist's controller."""
        if isinstance(item, FunctionItem) and item.verdict:
            declaration = item.declaration
            place = {
                "nodeid": item.nodeid,
                "path": self.gate.project.shown(declaration.path),
                "line": declaration.line,
                "claims": {claim.name: claim.line for claim in declaration.claims},
            }
            data = {"verdict": item.verdict.as_data(), "place": place, "actions": item.actions}
            if self.agent and (effort := self.agent.efforts.get(declaration.name)):
                data["effort"] = dataclasses.asdict(effort)
            vars(report)["leanproof"] = data

    def close(self) -> None:
        if self.agent:
            self.agent.budget.interrupt()
        if self._aside:
            self._aside.close()
        self.gate.close()
