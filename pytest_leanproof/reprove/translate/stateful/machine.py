"""A class as a Lean model: `State`, `init`, a definition for each method, `step` and `view`."""

import contextlib
import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.differential.signature import Parameter
from pytest_leanproof.differential.stateful.types import HandleType, Method
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.differential.worker.stateful.view import Entry, attribute_hints
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context, Ended
from pytest_leanproof.reprove.translate.definitions import Definition
from pytest_leanproof.reprove.translate.frames import VALUE, Path
from pytest_leanproof.reprove.translate.functions import callee_of, open_frame
from pytest_leanproof.reprove.translate.kinds import FLOAT, INT, kind_of_type
from pytest_leanproof.reprove.translate.merging import choose, giving, is_changed
from pytest_leanproof.reprove.translate.model import Model, passed, refusing, run, with_restarts
from pytest_leanproof.reprove.translate.objects import attribute_key, followed, is_attribute
from pytest_leanproof.reprove.translate.operators import as_float
from pytest_leanproof.reprove.translate.refusal import Declined, Refusal
from pytest_leanproof.reprove.translate.results import conform
from pytest_leanproof.reprove.translate.stateful.state import NOW, State
from pytest_leanproof.reprove.translate.stateful.subject import Subject
from pytest_leanproof.reprove.translate.text import after, indent, is_short, scoped, tokens_in
from pytest_leanproof.reprove.translate.tree import (
    NOT_PYTHON,
    Done,
    Hole,
    Let,
    Throw,
    exception_code,
    holes,
    raised_by,
    raising,
    render,
)
from pytest_leanproof.reprove.translate.values import ATOM, PRODUCT, Env, Static, Term, Value
from pytest_leanproof.reprove.translate.variables import read, stored

OWN_NAMES = ("init", "step", "view")
_MAX_PASSES = 12


@dataclasses.dataclass(frozen=True)
class Machine:
    model: Model
    state: State


def translate_class(driver: Driver) -> list[Machine]:
    """Models to try, the best first. Raises Declined, with its `refusal` set.

    A clock shows whole seconds. Where no other float comes in, its readings can be ints, about
    which far more can be proved. That is right only until a float would round.
    """
    found = []
    types = [*driver.signature.arguments.walk(), *driver.signature.returns.walk()]
    reads_floats = any("float" in source for source in driver.clock.sources.values())
    if reads_floats and all(each.shape() != "Float" for each in types):
        with contextlib.suppress(Declined):
            whole = _machine(driver, whole_floats=True)
            texts = [whole.model.text, *(each.text for each in whole.model.helpers)]
            if not any("Float" in text for text in texts):
                found.append(whole)
    try:
        return [*found, _machine(driver, whole_floats=False)]
    except Declined:
        if not found:
            raise
        return found


def _machine(driver: Driver, *, whole_floats: bool) -> Machine:
    with _about_class(driver.cls), refusing(driver.maker):
        types = [*driver.signature.arguments.walk(), *driver.signature.returns.walk()]
        if opaque := next((each for each in types if isinstance(each, HandleType)), None):
            raise Declined(f"{opaque.name}, an opaque value")
        if driver.signature.making.manages:
            raise Declined("a factory that yields")
        state = State(driver.signature)
        for _ in range(_MAX_PASSES):
            known = dict(state.fields)
            try:
                found = with_restarts(functools.partial(_translate, driver, state, whole_floats))
            except Declined:
                # What is declined of a list that is still empty may be fine once it has items.
                if state.fields == known:
                    raise
            else:
                if state.fields == known:
                    return found
        raise Declined("an attribute whose type keeps growing")


@contextlib.contextmanager
def _about_class(cls: type) -> Iterator[None]:
    try:
        yield
    except Declined as declined:
        if declined.refusal and declined.refusal.file in ("?", "<string>"):
            with contextlib.suppress(OSError, TypeError):
                place = inspect.getfile(cls), inspect.getsourcelines(cls)[1]
                declined.refusal = Refusal(declined.construct, *place)
        raise


def _translate(
    driver: Driver, state: State, whole_floats: bool, inline: bool, perhaps_unbound: frozenset[str]
) -> Machine:
    cx = Context(driver.signature.declared())
    cx.perhaps_unbound, cx.whole_floats = perhaps_unbound, whole_floats
    cx.names.reserved.update((state.name, *OWN_NAMES))
    return Machine(_Translation(cx, driver, state, inline).model(), state)


class _Translation:
    def __init__(self, cx: Context, driver: Driver, state: State, inline: bool) -> None:
        self.cx, self.driver, self.state, self.inline = cx, driver, state, inline
        self.subject, self.signature = Subject(driver.cls), driver.signature
        self.outcome = f"Py.Result {self.signature.trace.reply.lean()} × {state.name}"
        for reader, source in driver.clock.sources.items():
            cx.stand_ins[reader] = functools.partial(self._reading, source)
        cx.stand_ins[driver.cls] = self._made

    def model(self) -> Model:
        cx, signature = self.cx, self.signature
        parts = [self._init()]
        arms, declined = [], []
        for method in self.driver.methods:  # each has something to teach, whatever the others do
            try:
                arms.append(self._arm(method))
            except Declined as error:
                declined.append(error)
        if declined:
            raise declined[0]
        head = f"def step (self : {self.state.name}) : {signature.calls.call.lean()} →"
        parts += ["\n".join([f"{head} {self.outcome}", *map(indent, arms)]), self._view()]
        names = [cx.names.new(each.name, None) for each in signature.made_with.parameters]
        start = f"fun {' '.join(names)} => Py.run (init {' '.join(names)})"
        parts.append(
            f"def model : Sig := {scoped(names, start) if names else 'Py.run init'} step view"
        )
        helpers, text = cx.definitions.finish("\n\n".join(map(cx.names.resolve, parts)))
        state = Definition(self.state.name, self.state.declaration())
        loops = list(cx.log.loops.values())
        return Model(text, [state, *helpers], cx.definitions.own_types, (), loops)

    def _reading(self, source: str, arguments: Sequence[Value], _: Mapping[str, Value]) -> Value:
        now = read(self.cx, attribute_key(NOW))
        assert isinstance(now, Term)
        if arguments:
            raise Declined("a clock that is given arguments")
        if "float" in source and not self.cx.whole_floats:
            return as_float(self.cx, now)
        return Term(f"{now.argument} * 1000000000", INT, PRODUCT) if "10**9" in source else now

    def _made(self, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        """A call of the class, within a factory."""
        cx = self.cx
        made = giving(cx, lambda: self.subject.itself(cx))
        return choose(cx, lambda: cx.each(self.subject.make(cx, arguments, keywords), made))

    def _start(self) -> Hole:
        cx = self.cx
        cx.path, cx.calls = Path(Hole(), {}), []
        # As within `try`, what is changed before an exception can be seen after it.
        cx.try_depth = 1
        cx.frame = open_frame(cx, callee_of(cx, _outside), {})  # type: ignore[arg-type]
        return cx.path.hole

    def _given(self, parameters: Sequence[Parameter]) -> tuple[list[Term], list[Value]]:
        cx = self.cx
        variables = [cx.variable(p.name, kind_of_type(p.type), temporary=True) for p in parameters]
        pairs = zip(parameters, variables, strict=True)
        return variables, [stored(cx, each.name, variable) for each, variable in pairs]

    def _signed(self, variables: Sequence[Term], type_: str, body: str) -> str:
        binders = "".join(f" ({each.code} : {each.kind.lean()})" for each in variables)
        tokens = [each.code for each in variables]
        return scoped(tokens, f"{binders} : {type_} :=\n{indent(body)}")

    def _init(self) -> str:
        cx, driver, state = self.cx, self.driver, self.state
        root, parameters = self._start(), self.signature.made_with.parameters
        if driver.clock.is_used:
            cx.env[attribute_key(NOW)] = Term("Py.clockStart", INT, ATOM)
        variables, given = self._given(parameters)
        arguments, keywords = passed(parameters, given)
        keywords |= {name: Static(reader) for name, reader in driver.clock.arguments.items()}
        self.subject.is_being_made, cx.try_depth = True, 0
        with refusing(driver.cls.__init__ if driver.maker is driver.cls else driver.maker):  # type: ignore[misc]
            if driver.maker is driver.cls:
                ends = cx.each([cx.path], lambda: self.subject.make(cx, arguments, keywords))
            else:
                ends = run(cx, driver.maker, arguments, keywords, inline=True)
                if any(followed(end.env[VALUE]) is not self.subject for end in ends):
                    raise Declined("a factory that does not make its object itself")
            self.subject.is_being_made = False
            state.fixed.clear()
            for key, value in (each for end in ends for each in end.env.items()):
                if is_attribute(key):
                    state.add(key[1], value)
            for end in ends:
                state.learn(end.env, {})
            self._read_annotations()
            for end in ends:
                end.hole.node = Done(Term(state.closed(end.env, {}), state.kind, ATOM))
        body = render(root, as_result=True)
        return "def init" + self._signed(variables, f"Py.Result {state.name}", body)

    def _read_annotations(self) -> None:
        """They give a type to what the constructor leaves empty, or None."""
        for name, hint in attribute_hints(self.driver.cls).items():
            field = self.state.fields.get(name)
            if field is None or not {kinds.NEVER, kinds.NONE} & {field.kind, *field.kind.of}:
                continue
            with contextlib.suppress(Declined):
                kind = self.cx.definitions.kind_of_annotation(hint)
                if kind.name == field.kind.name:
                    kind = field.kind.holding(*kind.of)
                if not (self.cx.whole_floats and FLOAT in kind.walk()):
                    self.state.widen(name, kind)

    def _enter(self) -> tuple[Hole, Term, Env]:
        """A new path, with the object in the state that a variable holds."""
        root, own = self._start(), self.cx.variable("self", self.state.kind)
        entry = self.state.opened(self.cx, own.code)
        self.cx.env.update(entry)
        self.subject.enter(self.cx)
        return root, own, entry

    def _function(self, name: str, style: str) -> Callable[..., Any]:
        member = self.subject.member(name)
        found = member
        if isinstance(member, property):
            found = member.fset if style == "set" else member.fget
        if not inspect.isfunction(found):
            raise Declined(f"{name}, a {type(member).__name__}")
        return found

    def _arm(self, method: Method) -> str:
        """The case of `step` for a method."""
        cx, state, label = self.cx, self.state, identifier(method.label)
        if method.style == "wait":
            field = state.fields[NOW] = dataclasses.replace(state.fields[NOW], changes=True)
            later = f"{'self with ' * (len(state.fields) > 1)}{field.label} :="
            return (
                f"| .{label} seconds => (.ok .{label}, {{ {later} self.{field.label} + seconds }})"
            )
        function = self._function(method.name, method.style)
        with refusing(function):
            root, own, entry = self._enter()
            variables, given = self._given(method.arguments.parameters)
            arguments, keywords = passed(method.arguments.parameters, given)
            arguments.insert(0, self.subject.itself(cx))
            ends = run(cx, function, arguments, keywords, inline=self.inline)
            replies: dict[Hole, tuple[str, Env]] = {}

            def reply() -> None:
                value = conform(cx, cx.env[VALUE], method.returns).argument
                code = f".ok (.{label} {value})" if method.has_result else f".ok .{label}"
                replies[cx.path.hole] = code, cx.env

            cx.each(ends, reply)
            for site in raising(root):
                if site.raises <= NOT_PYTHON.keys():  # the model has given up
                    site.env = entry
            for env in [*(env for _, env in replies.values()), *(s.env for s in raising(root))]:
                state.learn(env, entry)
            body = _as_outcome(root, replies, lambda env: state.closed(env, entry, own.code))
        reference = cx.definitions.add(
            method.label, self._signed([own, *variables], self.outcome, body)
        )
        names = [cx.names.new(each.name, None) for each in method.arguments.parameters]
        cx.names.reserved.add("self")
        try:
            bound = cx.names.resolve(scoped(names, "".join(f" {each}" for each in names)))
        finally:
            cx.names.reserved.remove("self")
        return f"| .{label}{bound} => {reference} self{bound}"

    def _view(self) -> str:
        view, own = self.signature.trace.view, self.cx.variable("self", self.state.kind)
        codes = [self._shown(each, own) for each in self.driver.entries]
        if len(view.fields) > len(codes):
            codes.append(f"{own.code}.{self.state.fields[NOW].label}")
        pairs = zip(view.fields, codes, strict=True)
        lines = [indent(after(f"{identifier(name)} :=", code)) for name, code in pairs]
        head = f"def view ({own.code} : {self.state.name}) : {view.lean()}"
        return scoped(
            [own.code], "\n".join([f"{head} where", *lines]) if lines else f"{head} := {{}}"
        )

    def _shown(self, entry: Entry, variable: Term) -> str:
        cx, name = self.cx, entry.attribute
        root, own, before = self._enter()
        is_computed = entry.is_called or isinstance(self.subject.member(name), property)
        function = self._function(name, "get") if is_computed else self.driver.cls.__init__  # type: ignore[misc]

        def finish() -> None:
            value = conform(cx, cx.env[VALUE], entry.type)
            if any(is_changed(cx.env[key], before[key]) for key in before):
                raise Declined(f"{name} in the view, though reading it changes the object")
            cx.path.hole.node = Done(value)

        with refusing(function), contextlib.suppress(Ended):
            if is_computed:
                ends = run(cx, function, [self.subject.itself(cx)], {}, inline=self.inline)
            else:
                ends = cx.each([cx.path], giving(cx, lambda: self.subject.attribute(cx, name)))
            cx.each(ends, finish)
        code = render(root, as_result=bool(raised_by(root)))
        if raised_by(root):  # the gate reports a view that raises, so any value will do
            type_ = kind_of_type(entry.type).lean_atom()
            code = f"(Except.toOption (\n{indent(code)} : Py.Result {type_})).getD default"
        return code.replace(own.code, variable.code)


def _outside() -> None:
    """The frame from which the object is called."""


def _as_outcome(
    root: Hole, replies: Mapping[Hole, tuple[str, Env]], state_in: Callable[[Env], str]
) -> str:
    """The tree as a pair: what the call returns or raises, and the state that it leaves."""

    def pair(reply: str, env: Env) -> str:
        return f"({reply}, {state_in(env)})"

    for hole in reversed(list(holes(root))):
        match hole.node:
            case None:
                code = pair(*replies[hole])
            case Throw(raises=raises, env=env):
                code = pair(f".error {exception_code(*raises)}", env)
            case Let() as let if let.raises:
                action = f"({let.value})" if is_short(let.value) else f"(\n{indent(let.value)})"
                rest = scoped(tokens_in(let.pattern), render(let.body, as_result=False))
                binder = f"({let.pattern} : {let.type})"
                code = f"Py.tryCall {state_in(let.env)} {action} fun {binder} =>\n{rest}"
            case _:
                continue
        hole.node = Done(Term(code, kinds.NONE))
    return render(root, as_result=False)
