"""A claim in Python as a Lean statement."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from pytest_leanproof.differential.signature import Parameter, Signature
from pytest_leanproof.differential.types import PyType, containers, narrowed
from pytest_leanproof.differential.worker.claims import LiveClaim
from pytest_leanproof.differential.worker.conditions import parameter_names
from pytest_leanproof.reprove.translate.calls import Subject
from pytest_leanproof.reprove.translate.conditions import truthy
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.frames import VALUE, Jump
from pytest_leanproof.reprove.translate.functions import bind_arguments, callee_of, open_frame
from pytest_leanproof.reprove.translate.kinds import kind_of_type
from pytest_leanproof.reprove.translate.literals import field_of, static
from pytest_leanproof.reprove.translate.model import refusing
from pytest_leanproof.reprove.translate.propositions import conclude, demand, proposition
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.results import conform
from pytest_leanproof.reprove.translate.sharing import CONSTANT
from pytest_leanproof.reprove.translate.sources import body_of, is_generator
from pytest_leanproof.reprove.translate.statements import block
from pytest_leanproof.reprove.translate.text import indent, is_short, scoped
from pytest_leanproof.reprove.translate.tree import (
    LISTED_EXCEPTIONS,
    Done,
    Hole,
    Let,
    Throw,
    Unmodelled,
    holes,
)
from pytest_leanproof.reprove.translate.values import ATOM, OR, Raised, Static, Term, Value, prop


def translate_claim(claim: LiveClaim, signature: Signature) -> str:
    """The body of `def Claim.NAME (f : Sig) : Prop`. Raises Declined, with its `refusal` set."""
    assert claim.check
    with refusing(claim.check):
        cx = Context(signature.declared(), self_contained=True)
        inputs = (claim.info.arguments or signature.arguments).parameters
        variables = {each.name: cx.variable(each.name, kind_of_type(each.type)) for each in inputs}
        given = {name: each.shared(CONSTANT) for name, each in variables.items()}
        premises = [premise for each in inputs for premise in domain(each.type, given[each.name])]
        if claim.assuming:
            assuming = claim.assuming
            premises.append(proposition(cx, lambda: holds(cx, assuming, given)).at(OR))
        premises = [as_test(each, variables.values()) for each in premises]
        subject = cx.names.new("f", None)
        conclusion = _conclusion(cx, claim, signature, subject, given)
        if cx.definitions.own_types:
            raise Declined(
                f"{cx.definitions.own_types[0].name}, a type that is not in the signature"
            )
        tokens = [each.code for each in variables.values()]
        binders = " ".join(f"({each.code} : {each.kind.lean()})" for each in variables.values())
        body = " → ".join([*premises, conclusion])
        if not is_short(f"{binders} {body}"):
            body = "\n" + indent(" →\n".join([*premises, conclusion]))
        text = f"∀ {binders}, {scoped(tokens, body)}" if tokens else body
        resolved = cx.names.resolve(scoped([subject], text), keep=[subject, *tokens])
        return "\n".join(line.rstrip() for line in resolved.strip().split("\n"))


def as_test(premise: str, inputs: Iterable[Term]) -> str:
    """From `x = ...` or `x ∈ ...` the checker would compute `x`, which then is no input."""
    names = "|".join(re.escape(each.code) for each in inputs)
    defines = re.search(rf"^({names})($| [=∈] )| = some ({names})$", premise)
    return f"decide ({premise})" if defines else premise


def domain(declared: PyType, variable: Term) -> Iterator[str]:
    """What is true of every input that Python can pass, but not of every value of its Lean type."""
    name = variable.code
    if isinstance(declared, containers.DictType):
        yield f"(Py.Dict.keys {name}).Nodup"
    elif isinstance(declared, containers.SetType):
        yield f"List.Nodup {name}"
    elif isinstance(declared, narrowed.Listed) and declared.closed:
        yield f"{name} ∈ [{', '.join(map(declared.lean_value, declared.values))}]"
    elif isinstance(declared, narrowed.Constrained):
        yield from domain(declared.base, variable)
        if variable.kind.name in ("int", "str", "bytes", "list", "dict", "set"):
            size = name if variable.kind.name == "int" else f"Py.len {name}"
            yield from [f"{declared.low} ≤ {size}"] * (declared.low is not None)
            yield from [f"{size} ≤ {declared.high}"] * (declared.high is not None)
            yield from [f"{size} % {declared.step} = 0"] * (declared.step > 1)


def _conclusion(
    cx: Context, claim: LiveClaim, signature: Signature, subject: str, given: Mapping[str, Value]
) -> str:
    assert claim.check
    check = claim.check
    allowed = allowed_by(claim)

    def call_subject(arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        values = in_order(cx, signature.parameters, arguments, keywords)
        result = kind_of_type(signature.result())
        raises = (*LISTED_EXCEPTIONS, *allowed, Unmodelled)
        return cx.bind(" ".join([subject, *values]), result, *raises, name="result").shared(
            CONSTANT
        )

    def about_one_call() -> None:
        hole = cx.path.hole
        result = call_subject(list(given.values()), {})
        assert isinstance(hole.node, Let)
        assert isinstance(result, Term)
        hole.node.allowed = allowed
        holds(
            cx,
            check,
            {"result": field_of(result, "result") if signature.changed else result, **given},
        )

    def about_several() -> None:
        if signature.changed:
            raise Declined("a claim about several calls of a function that changes its arguments")
        root = cx.path.hole
        holds(cx, check, {"f": Static(Subject(call_subject)), **given}, whole=bool(allowed))
        _allow(root, allowed)

    return proposition(cx, about_several if claim.info.arguments else about_one_call).code


def allowed_by(claim: LiveClaim) -> Raised:
    """A class that Lean does not list is allowed only if named, since subclasses come and go."""
    listed = (cls for cls in LISTED_EXCEPTIONS if issubclass(cls, claim.raises))
    return frozenset({*claim.raises, *listed})


def _allow(root: Hole, allowed: Raised) -> None:
    for hole in holes(root):
        if isinstance(hole.node, Let):
            hole.node.allowed = hole.node.raises & allowed
        elif isinstance(hole.node, Throw) and hole.node.raises <= allowed:
            hole.node = Done(prop("True", ATOM))


def in_order(
    cx: Context,
    parameters: Sequence[Parameter],
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
) -> list[str]:
    given = dict(zip((each.name for each in parameters), arguments, strict=False))
    fits = len(arguments) <= len(parameters) and not given.keys() & keywords.keys()
    given.update(keywords)
    codes = []
    for each in parameters:
        if each.name in given and (isinstance(given[each.name], Term) or not each.variadic):
            codes.append(conform(cx, given.pop(each.name), each.type).argument)
        elif each.default:
            codes.append(each.type.lean_value(each.default[0]))
    if given or not fits or len(codes) < len(parameters):
        raise Declined("a call whose arguments do not fit its parameters")
    return codes


def holds(
    cx: Context, function: Callable[..., Any], values: Mapping[str, Value], *, whole: bool = False
) -> None:
    """End the current path in the condition that the function returns something true.

    If `whole`, the condition is not split into parts, since an exception in one excuses the rest.
    """
    names = (
        list(values)
        if "f" in values and isinstance(values["f"], Static)
        else parameter_names(function)
    )
    keywords = {name: values[name] for name in names}
    callee = callee_of(cx, function) if isinstance(function, FunctionType) else None
    if callee is None or is_generator(callee.node) or hasattr(function, "__wrapped__"):
        raise Declined("a claim that is not a plain lambda or function")
    frame = open_frame(cx, callee, bind_arguments(callee, [], keywords))
    *first, last = body_of(callee.node)
    final = last.value if isinstance(last, ast.Return) and not whole else None
    with cx.inside(frame):
        ends = block(cx, first if final else [*first, last], [cx.path])
        cx.each(ends, lambda: demand(cx, final) if final else conclude(cx, static(False)))
        returned = frame.take_exits(0, Jump.RETURN)
        cx.each(returned, lambda: conclude(cx, truthy(cx, cx.env.pop(VALUE))))
