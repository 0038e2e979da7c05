"""A claim about a class as a Lean statement about its traces."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import CodeType, FunctionType

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.differential.signature import Parameter, Signature
from pytest_leanproof.differential.stateful.types import Method
from pytest_leanproof.differential.types import PyType
from pytest_leanproof.differential.types.scalars import IntType
from pytest_leanproof.differential.worker.claims import LiveClaim
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.differential.worker.stateful.orders import Interleaving, Permuting
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.claims import allowed_by, as_test, domain, holds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.kinds import Tupled, kind_of_type
from pytest_leanproof.reprove.translate.literals import collection_term, static
from pytest_leanproof.reprove.translate.model import refusing
from pytest_leanproof.reprove.translate.objects import Followed
from pytest_leanproof.reprove.translate.propositions import proposition
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import CONSTANT
from pytest_leanproof.reprove.translate.stateful.machine import OWN_NAMES
from pytest_leanproof.reprove.translate.text import after, indent, listed, scoped
from pytest_leanproof.reprove.translate.tree import by_name, exception_code
from pytest_leanproof.reprove.translate.values import ATOM, OR, Static, Term, Value
from pytest_leanproof.reprove.translate.variables import resolved

Scope = Mapping[str, Value]
# What statements and their proofs call things. No input gets one of these names.
_BOUND = ("f", "e", "call", "trace", "again", "made", "past", "self", "ran", "reran", "chosen")
_BOUND_FOR_ORDERS = ("a", "b", "one", "other")


def input_names(signature: Signature, inputs: Sequence[Parameter]) -> list[str]:
    cx = Context(signature.declared())
    cx.names.reserved.update((*_BOUND, *_BOUND_FOR_ORDERS, *OWN_NAMES))
    tokens = [cx.names.new(each.name, None) for each in inputs]
    return cx.names.resolve(scoped(tokens, " ".join(tokens))).split()


def arguments_of(cx: Context, method: Method) -> dict[str, Term]:
    """New variables for a pattern."""
    if method.style == "wait":
        return {"seconds": Term(f"({cx.names.new('seconds', None)} : Int)", kinds.INT, ATOM)}
    parameters = method.arguments.parameters
    return {p.name: cx.variable(p.name, kind_of_type(p.type)).shared(CONSTANT) for p in parameters}


def _tokens(variables: Iterable[Term]) -> list[str]:
    return [each.code.removeprefix("(").removesuffix(" : Int)") for each in variables]


def _pattern(method: Method, variables: Iterable[Term]) -> str:
    return " ".join([f".{identifier(method.label)}", *_tokens(variables)])


def _match(subject: str, arms: Sequence[str]) -> str:
    return "\n".join([f"match {subject} with", *arms])


class Event:
    """One call in a history."""


class History(Followed):
    """`events` is Lean's list of them. Of each, it keeps only the fields that are `wanted`."""

    def __init__(self, driver: Driver, events: str, wanted: Iterable[str]) -> None:
        super().__init__(History)
        self.driver, self.events, self.wanted = driver, events, set(wanted)
        self._types: dict[str, Tupled] = {}

    def attribute(self, cx: Context, name: str) -> Value:
        method = next((each for each in self.driver.methods if each.label == name), None)
        if method is None:
            raise Declined(f"the attribute {name} of the history")
        view, given = self.driver.signature.trace.view, arguments_of(cx, method)
        result, index = cx.names.new("result", None), cx.names.new("index", None)
        fields: dict[str, tuple[PyType, str]] = {
            **{p.name: (p.type, given[p.name].code) for p in method.arguments.parameters},
            "result": (method.returns, result if method.has_result else "()"),
            "before": (view, "e.before"),
            "after": (view, "e.after"),
            "at": (IntType(), f"({index} : Int)"),
        }
        kept = {field: both for field, both in fields.items() if field in self.wanted}
        record = self._types.setdefault(name, Tupled(Event, "Event"))
        record.fields, record.items = list(kept), [item for item, _ in kept.values()]
        item = ", ".join(code for _, code in kept.values())
        reply = f"(.{identifier(name)} {result})" if result in item else "_"
        arm = f"| {_pattern(method, given.values())}, .ok {reply} => some ({item})"
        arms = [scoped([*_tokens(given.values()), result], arm), "| _, _ => none"]
        binder, source = "e", self.events
        if "at" in kept:
            binder, source = f"(e, {index})", f"(List.zipIdx {source})"
        body = scoped([index], f"fun {binder} => {_match('e.call, e.reply', arms)}")
        function = body.replace("\n", "\n  ")
        code = f"List.filterMap (β := {record.lean()}) ({function}) {source}"
        return Term(code, kinds.list_of(kind_of_type(record))).shared(CONSTANT)


def attributes_in(functions: Iterable[Callable[..., object] | None]) -> set[str]:
    """The names that these read of anything, with those of the functions that they mention."""
    waiting = [(each.__code__, getattr(each, "__globals__", {})) for each in functions if each]
    seen: set[CodeType] = set()
    for code, scope in waiting:
        if code not in seen:
            seen.add(code)
            waiting += [(each, scope) for each in code.co_consts if isinstance(each, CodeType)]
            named = (resolved(scope.get(name)) for name in code.co_names)
            waiting += [(f.__code__, f.__globals__) for f in named if isinstance(f, FunctionType)]
    return {name for code in seen for name in code.co_names}


class Statement:
    """The parts of a statement, in names that its proof can use too."""

    def __init__(self, claim: LiveClaim) -> None:
        assert claim.rule
        self.claim, self.rule, self.driver = claim, claim.rule, claim.rule.driver
        signature = self.signature = self.driver.signature
        cx = self.cx = Context(signature.declared(), self_contained=True)
        cx.names.reserved.update((*_BOUND, *OWN_NAMES))
        self.inputs = (claim.info.arguments or signature.arguments).parameters
        self.names = input_names(signature, self.inputs)
        cx.names.reserved.update(self.names)
        self.count = len(signature.made_with.parameters)
        self.made_with = {
            each.name: self._input(at) for at, each in enumerate(self.inputs[: self.count])
        }
        self.wanted = attributes_in([self.rule.given.check, self.rule.given.assuming])
        self.calls = self.names[self.count]
        if isinstance(claim.check, Interleaving):
            self.calls = f"(Py.interleave {self.names[-1]} {self._threads(claim.check)})"

    def _input(self, at: int) -> Term:
        return Term(self.names[at], kind_of_type(self.inputs[at].type), ATOM).shared(CONSTANT)

    def _threads(self, orders: Interleaving) -> str:
        def call(method: Method, slots: Mapping[str, int]) -> str:
            given = (self.names[self.count + slots[p.name]] for p in method.arguments.parameters)
            return " ".join([f".{identifier(method.label)}", *given])

        pairs = zip(orders.threads, orders.slots, strict=True)
        methods = self.driver.methods
        return listed(listed(call(methods[tag], slots) for tag in tags) for tags, slots in pairs)

    def view(self, code: str) -> Term:
        return Term(code, kind_of_type(self.signature.trace.view), ATOM).shared(CONSTANT)

    def history(self, events: str) -> Value:
        return Static(History(self.driver, events, self.wanted))

    def resolved(self, text: str) -> str:
        return "\n".join(line.rstrip() for line in self.cx.names.resolve(text).split("\n"))

    def _says(self, function: Callable[..., object], scope: Scope) -> Term:
        return proposition(self.cx, lambda: holds(self.cx, function, {**self.made_with, **scope}))

    def assumed(self, scope: Scope, conclusion: str) -> str:
        if (assuming := self.rule.given.assuming) is None:
            return conclusion
        premise = as_test(self._says(assuming, scope).at(OR), self.made_with.values())
        return after(f"{premise} →", conclusion)

    def condition(self, scope: Scope) -> str:
        assert self.rule.given.check
        return self.assumed(scope, self._says(self.rule.given.check, scope).code)

    def premises(self) -> list[str]:
        """What is true of all inputs that Python can pass. One about the calls comes last."""
        is_interleaved = isinstance(self.claim.check, Interleaving)
        plain = range(len(self.inputs) - 1 if is_interleaved else self.count)
        plain_inputs = {at: self._input(at) for at in plain if not self._is_natural(at)}
        found = [
            as_test(premise, plain_inputs.values())
            for at, term in plain_inputs.items()
            for premise in domain(self.inputs[at].type, term)
        ]
        return found if is_interleaved else [*found, *self._about_calls()]

    def _is_natural(self, at: int) -> bool:
        return self.inputs[at].type.lean() == "Nat"

    def _about_calls(self) -> list[str]:
        methods, orders = self.driver.methods, self.claim.check
        chosen = [methods[tag] for tag in orders.tags] if isinstance(orders, Permuting) else methods
        arms, others = [], "True" if len(set(map(id, chosen))) == len(methods) else "False"
        for method in (each for each in methods if any(each is one for one in chosen)):
            given = arguments_of(self.cx, method)
            facts = [f for p in method.arguments.parameters for f in domain(p.type, given[p.name])]
            if facts or others == "False":
                arm = f"| {_pattern(method, given.values())} => {' ∧ '.join(facts) or 'True'}"
                arms.append(scoped(_tokens(given.values()), arm))
        if not arms:
            return []
        arms += [f"| _ => {others}"] * (len(arms) < len(methods))
        return [f"(∀ call ∈ {self.calls}, " + _match("call", arms).replace("\n", "\n  ") + ")"]

    def text(self) -> str:
        pairs = zip(self.names, self.inputs, strict=True)
        binders = " ".join(f"({name} : {_bare(each)})" for name, each in pairs)
        f = " ".join(["f", *self.names[: self.count]])
        lines = [f"∀ {binders},", *(f"{each} →" for each in self.premises())]
        lines.append(f"∀ trace, {f} {self.calls} = .ok trace →")
        if self.rule.kind == "permuting":
            lines.append(f"∀ again, {f} (Py.shuffle {self.names[-1]} {self.calls}) = .ok again →")
        lines.append(self._conclusion())
        if self.cx.definitions.own_types:
            name = self.cx.definitions.own_types[0].name
            raise Declined(f"{name}, a type that is not in the signature")
        return self.resolved("\n".join([lines[0], *map(indent, lines[1:])]))

    def _conclusion(self) -> str:
        events, last = f"(Py.events {self.calls} trace)", self.view("(Py.lastView trace)")
        around = {name: self.view(f"e.{name}") for name in ("before", "after")}
        match self.rule.kind:
            case "invariant":
                return after(
                    "∀ self ∈ Py.views trace,", self.condition({"self": self.view("self")})
                )
            case "change":
                return after(f"∀ e ∈ {events[1:-1]},", self.condition(around))
            case "method":
                return after(f"∀ e ∈ {events[1:-1]},", self._about_method(around))
        scope: dict[str, Value] = {"self": last, "history": self.history(events)}
        if isinstance(orders := self.claim.check, Interleaving):
            for name in orders.names:
                places = [self.count + slots[name] for slots in orders.slots if name in slots]
                values = [self._number(at) for at in places]
                kind = kinds.list_of(kinds.common((each.kind for each in values), "values"))
                scope[name] = collection_term(kind, values).shared(CONSTANT)
        elif self.rule.kind == "permuting":
            scope |= {"one": last, "other": self.view("(Py.lastView again)")}
        return self.condition(scope)

    def _number(self, at: int) -> Term:
        term = self._input(at)
        return (
            dataclasses.replace(term, code=f"({term.code} : Int)") if self._is_natural(at) else term
        )

    def _about_method(self, around: Scope) -> str:
        assert self.rule.given.check
        methods = self.driver.methods
        method, label = methods[self.rule.tag], identifier(methods[self.rule.tag].label)
        given = arguments_of(self.cx, method)
        result = self.cx.variable("result", kind_of_type(method.returns)).shared(CONSTANT)
        scope = {**given, **around, "self": around["before"]}
        scope["result"] = result if method.has_result else static(None)
        reply = f"(.{label} {result.code})" if method.has_result else f".{label}"
        returned = after(f"| .ok {reply} =>", self._says(self.rule.given.check, scope).code)
        excused = (
            f"| .error {exception_code(cls)} => True" for cls in by_name(allowed_by(self.claim))
        )
        outcome = _match("e.reply", [scoped([result.code], returned), *excused, "| _ => False"])
        arm = after(f"| {_pattern(method, given.values())} =>", self.assumed(scope, outcome))
        arms = [scoped(_tokens(given.values()), arm), *["| _ => True"] * (len(methods) > 1)]
        return _match("e.call", arms)


def _bare(parameter: Parameter) -> str:
    text = parameter.type.lean()
    return text[1:-1] if text.startswith("(") else text


def translate_rule(claim: LiveClaim) -> str:
    """The body of `def Claim.NAME (f : Sig) : Prop`. Raises Declined, with its `refusal` set."""
    assert claim.rule
    assert claim.rule.given.check
    with refusing(claim.rule.given.check):
        return Statement(claim).text()
