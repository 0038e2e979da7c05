"""What a branch does to the promises of its base. The pins' digests decide, never their texts."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate import promise_texts as texts
from pytest_leanproof.gate.verdict import Verdict
from pytest_leanproof.source.claims import Declaration, DeclaredClaim
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import Definition, own_scope
from pytest_leanproof.store.baseline import Baseline
from pytest_leanproof.store.folder import Folder
from pytest_leanproof.store.pin import Approval, Pin

KINDS = ("dropped", "changed", "unreached", "added", "moved", "repinned")


@dataclass(frozen=True)
class Change:
    """`kind` is one of KINDS. `weakens` says that it may take something from the base."""

    kind: str
    function: str
    claim: str | None
    text: str
    weakens: bool = False
    accepted: bool = False
    # Unified diffs of the real files.
    diff: str = ""
    path: str | None = None
    line: int | None = None

    @property
    def name(self) -> str:
        return f"{self.function}::{self.claim}" if self.claim else self.function

    @property
    def fails(self) -> bool:
        return self.weakens and not self.accepted


@dataclass(frozen=True)
class Comparison:
    ref: str
    commit: str
    changes: tuple[Change, ...]

    @property
    def failing(self) -> list[Change]:
        return [change for change in self.changes if change.fails]


def with_accepted(changes: Sequence[Change], names: Sequence[str]) -> tuple[Change, ...]:
    return tuple(
        replace(each, accepted=each.weakens and bool({"all", each.function, each.name} & {*names}))
        for each in changes
    )


def changed_promises(
    base: Baseline,
    index: Index,
    declarations: Sequence[Declaration],
    verdicts: Mapping[str, Verdict],
) -> list[Change]:
    """Covers every function, judged in this run or not. The gate ties each pin to its source."""
    living = {
        each.name: _Function(base, index, each) for each in declarations if not each.is_orphan
    }
    earlier = {name: _earlier_pin(base, name) for name in base.folders}
    gone = {name: pin for name, pin in earlier.items() if name not in living}
    changes: list[Change] = []
    newcomers = [each for name, each in living.items() if name not in earlier]
    # One that keeps its name has the first right to a function that is gone.
    for keeps_name in (True, False):
        for function in newcomers:
            function.take_over(gone, keeps_name=keeps_name)
    for name, function in living.items():
        changes += function.changes(earlier.get(function.was, Pin()), verdicts.get(name))
    for name, pin in gone.items():
        if pin is None:
            changes.append(Change("dropped", name, None, texts.UNREADABLE_BASE, weakens=True))
        for claim, approval in (pin or Pin()).approvals.items():
            changes.append(Change("dropped", name, claim, approval.claim, weakens=True))
    return sorted(changes, key=lambda each: (KINDS.index(each.kind), each.name))


def _earlier_pin(base: Baseline, name: str) -> Pin | None:
    try:
        return base.pin(name)
    except LeanProofError:
        return None


def _digests(approval: Approval) -> tuple[str, str]:
    return approval.meaning, approval.python


class _Function:
    """A function that the source has now. `was` is its name in the base."""

    def __init__(self, base: Baseline, index: Index, declaration: Declaration) -> None:
        self.base, self.index, self.declaration = base, index, declaration
        self.was = declaration.name
        self.folder = Folder(index.project.root, index.project.proofs, declaration.name)
        self.claims = {claim.name: claim for claim in declaration.claims}
        self.damage, self.spec, self.pin = declaration.error, "", Pin()
        try:
            files = self.folder.read()
            self.spec, self.pin = files.spec or "", self.folder.pin_in(files)
        except LeanProofError as error:
            self.damage = str(error)

    def take_over(self, gone: dict[str, Pin | None], *, keeps_name: bool) -> None:
        """A move keeps the name or the model, and leaves no function behind without its claims."""
        if self.damage or self.was != self.declaration.name:
            return
        own = self.was.rpartition(".")[2]
        for name, pin in gone.items():
            if pin and pin.approvals.keys() & self.claims.keys():
                same_model = bool(pin.model) and pin.model == self.pin.model
                alike = name.endswith(f".{own}") if keeps_name else same_model
                if alike and not self._is_defined(name):
                    self.was = name
                    del gone[name]
                    return

    def _is_defined(self, name: str) -> bool:
        units = self.index.unit_named(self.declaration.module(self.index), name)
        return any(
            isinstance(node, Definition | ast.Lambda)
            for unit in units
            for node in own_scope(unit.nodes)
            if getattr(node, "name", None) in (None, name.rpartition(".")[2])
        )

    def _change(
        self, kind: str, claim: str | None, text: str, *, weakens: bool = False, diff: str = ""
    ) -> Change:
        declaration = self.declaration
        line = self.claims[claim].line if claim in self.claims else declaration.line
        path = self.folder.shown(declaration.path)
        return Change(kind, declaration.name, claim, text, weakens, False, diff, path, line)

    def changes(self, old: Pin | None, verdict: Verdict | None) -> Iterator[Change]:
        if old is None or (self.damage and old.approvals):
            why = texts.UNREADABLE_BASE if old is None else f"cannot be compared: {self.damage}"
            yield self._change("changed", None, why, weakens=True)
            return
        if self.was != self.declaration.name:
            yield self._change("moved", None, f"from {self.was}")
        problems = verdict.problems if verdict else ()
        waiting = {each.claim for each in problems if each.status == "unapproved"}
        found = list(self._claim_changes(old, waiting))
        yield from self._with_lean_diff(found)
        for key in sorted(self.pin.unreached.keys() - old.unreached.keys()):
            text = f"accepted without a test: {self.pin.unreached[key]}"
            yield self._change("unreached", None, text, weakens=bool(old.approvals))
        edited = (old.code, old.model) != (self.pin.code, self.pin.model)
        if edited and old.model and not found and self.was == self.declaration.name:
            yield self._change("repinned", None, "other code or another model, the same promises")

    def _claim_changes(self, old: Pin, waiting: set[str | None]) -> Iterator[Change]:
        dropped = {name: each for name, each in old.approvals.items() if name not in self.claims}
        for name, claim in self.claims.items():
            before, now = old.approvals.get(name), self.pin.approvals.get(name)
            now = None if name in waiting else now
            if before is None:
                same = (n for n, each in dropped.items() if now and _digests(each) == _digests(now))
                if former := next(same, None):
                    del dropped[former]
                    yield self._change("moved", name, f"from claim {former}")
                else:
                    yield self._change("added", name, texts.described(claim))
            elif why := self._difference(claim, before, now):
                diff = texts.python_diff(self.base, self.index, self.declaration, claim, before)
                yield self._change("changed", name, why, weakens=True, diff=diff)
        for name, approval in dropped.items():
            yield self._change("dropped", name, approval.claim, weakens=True)

    def _difference(self, claim: DeclaredClaim, before: Approval, now: Approval | None) -> str:
        if now is None:
            return "it is not approved as it stands"
        if _digests(now) != _digests(before):
            return texts.difference(claim, before, now)
        # Later comparisons and `leanproof approve` show these texts as what was promised.
        forged = now.claim not in (before.claim, claim.text()) or (
            now.statement != before.statement
            and not all(line.strip() in self.spec for line in now.statement.splitlines())
        )
        return "the pin's text for it was edited, and is not that of the files" * forged

    def _with_lean_diff(self, found: list[Change]) -> list[Change]:
        """Spec.lean holds all of a function's statements, so its diff is given once."""
        for kind in ("changed", "added"):
            for position, change in enumerate(found):
                if change.kind == kind:
                    lean = texts.lean_diff(self.base, self.was, self.folder, self.spec)
                    found[position] = replace(change, diff=f"{change.diff}\n{lean}".strip("\n"))
                    return found
        return found
