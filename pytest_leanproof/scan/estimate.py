"""Whether the translator can take a function: it is asked, about a stand-in."""

import ast
import contextlib
from collections import abc
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pytest_leanproof.differential.types.records import Declared
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.calls import attribute, call, call_method
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.functions import Spread
from pytest_leanproof.reprove.translate.literals import kind_of, term_of
from pytest_leanproof.reprove.translate.merging import giving
from pytest_leanproof.reprove.translate.model import with_restarts
from pytest_leanproof.reprove.translate.places import Evaluated
from pytest_leanproof.reprove.translate.refusal import Declined, Refusal
from pytest_leanproof.reprove.translate.tree import NOT_PYTHON, by_name, raised_by
from pytest_leanproof.reprove.translate.values import Static, Value
from pytest_leanproof.reprove.translate.variables import stored
from pytest_leanproof.scan.calling import Calling, Input
from pytest_leanproof.scan.sources import Candidate
from pytest_leanproof.scan.stand_ins import IMPORTED, StandIns, Unknown, real_file

_MOST_STEPS = 5000


@dataclass(frozen=True)
class Estimate:
    """`answer` is "yes", "no" or "unknown". A yes has the result's type and what may be raised."""

    answer: str
    refusal: Refusal | None = None
    result: kinds.Kind | None = None
    raises: tuple[type[BaseException], ...] = ()
    # The file and line of the project's first branch that the types of the call rule out.
    ruled_out: tuple[str, int] | None = None

    @property
    def is_mistyped(self) -> bool:
        """These exceptions mostly mean that a guessed type is wrong."""
        return self.result == kinds.NEVER or AttributeError in self.raises


class _Reading(Context):
    """Gives up early, and imports nothing of the project."""

    def __init__(self, declared: abc.Iterable[Declared]) -> None:
        super().__init__(declared)
        self.steps = 0
        self.read: dict[ast.AST, str] = {}

    def first_unread(self) -> tuple[str, int] | None:
        for node, file in self.read.items():
            if isinstance(node, ast.If | ast.Try) and real_file(file) != file:
                others = [each.body for each in getattr(node, "handlers", ())]
                for arm in filter(None, (node.body, *others, node.orelse)):
                    if arm[0] not in self.read:
                        return real_file(file), arm[0].lineno
        return None

    @contextlib.contextmanager
    def located(self, node: ast.expr | ast.stmt | ast.pattern) -> Iterator[None]:
        self.steps += 1
        self.read[node] = self.frame.source.file
        with super().located(node):
            if self.steps > _MOST_STEPS:
                raise Unknown("this much code in a scan")
            if isinstance(node, ast.Import | ast.ImportFrom) and not _is_standard(node):
                raise Unknown("an import inside a function")
            yield


def _is_standard(node: ast.Import | ast.ImportFrom) -> bool:
    if isinstance(node, ast.ImportFrom):
        return not node.level and node.module in IMPORTED
    return all(each.name in IMPORTED for each in node.names)


def estimate(stand_ins: StandIns, candidate: Candidate, calling: Calling) -> Estimate:
    place = str(candidate.module.path), candidate.node.lineno
    try:
        return with_restarts(lambda _, unbound: _translate(stand_ins, candidate, calling, unbound))
    except Declined as declined:
        answer = "unknown" if isinstance(declined, Unknown) else "no"
        refusal = declined.refusal or Refusal(declined.construct, *place)
        return Estimate(answer, replace(refusal, file=real_file(refusal.file)))
    except Exception:  # a stand-in is not the real thing, and may lack what is asked of it
        return Estimate("unknown", Refusal("this without running it", *place))


def _translate(
    stand_ins: StandIns, candidate: Candidate, calling: Calling, perhaps_unbound: frozenset[str]
) -> Estimate:
    within = (each for top in calling.types.values() for each in top.walk())
    cx = _Reading({each for each in within if isinstance(each, Declared)})
    cx.perhaps_unbound, root = perhaps_unbound, cx.path.hole
    values = {
        name: stored(cx, name, cx.variable(name, kinds.kind_of_type(found), temporary=True))
        for name, found in calling.types.items()
    }

    def passed(inputs: tuple[Input, ...]) -> tuple[list[Value], dict[str, Value]]:
        def value(each: Input) -> Value:
            found = values[each.name] if each.type else Static(each.fixed)
            return Static(Spread(term_of(found))) if each.passing == "*" else found

        named = {each.name: value(each) for each in inputs if each.passing == "="}
        return [value(each) for each in inputs if each.passing != "="], named

    def result() -> Value:
        module, node = candidate.module, candidate.node
        function = stand_ins.function(module, node)
        if candidate.owner is None:
            return call(cx, Static(function), *passed(calling.inputs))
        cls = stand_ins.named(module, (candidate.owner.name,))
        if not candidate.takes_self:
            return call(cx, Static(getattr(cls, node.name)), *passed(calling.inputs))
        if calling.receiver:
            receiver = values[calling.receiver.name]
        else:
            receiver = call(cx, Static(cls), *passed(calling.constructor or ()))
        if "property" in candidate.marks:
            return attribute(cx, receiver, node.name, None)
        return call_method(cx, Evaluated(receiver, 0), node.name, *passed(calling.inputs))

    def drained() -> Value:
        value = result()
        if not kind_of(value).is_view:
            return value
        return term_of(call(cx, Static(list), [value])).retyped(
            kinds.list_of(kind_of(value).item, abc.Iterator)
        )

    ends: list[Path] = cx.each([cx.path], giving(cx, drained))
    kind = kinds.union(kind_of(end.env[VALUE]) for end in ends)
    raised = tuple(each for each in by_name(raised_by(root)) if each not in NOT_PYTHON)
    return Estimate("yes", None, kind, raised, cx.first_unread())
