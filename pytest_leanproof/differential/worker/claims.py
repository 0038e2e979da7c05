"""Reads the arguments that `@proves` was given, and checks them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pytest_leanproof.differential.messages import ClaimInfo
from pytest_leanproof.differential.signature import Arguments, Signature, read_signature
from pytest_leanproof.differential.types.annotations import TypeReader
from pytest_leanproof.differential.worker.conditions import (
    check_names,
    names_given,
    parameter_names,
)
from pytest_leanproof.differential.worker.stateful.driver import Driver
from pytest_leanproof.differential.worker.stateful.orders import ORDERS
from pytest_leanproof.differential.worker.stateful.rules import Given, Rule, kind_of
from pytest_leanproof.errors import LeanProofError

EFFECTS = ("write", "process", "network")


@dataclass(frozen=True)
class LiveClaim:
    """`check` is the lambda, or the function of `f`. It is None for a claim in words."""

    info: ClaimInfo
    check: Callable[..., object] | None
    assuming: Callable[..., object] | None
    raises: tuple[type[BaseException], ...]
    bounded: Any
    examples: list[object]
    # The other functions of a contract.
    using: tuple[Callable[..., object], ...] = ()
    # For a claim about a class, what judges it.
    rule: Rule | None = None


def read_claim(
    given: Mapping[str, Any], signature: Signature, reader: TypeReader, *, starts_process: bool
) -> LiveClaim:
    claim = _with_options(given, starts_process=starts_process)
    names = [parameter.name for parameter in signature.parameters]
    if claim.check and parameter_names(claim.check)[:1] == ["f"] and "f" not in names:
        arguments = read_signature(claim.check, reader, bound=True).arguments
        names = [parameter.name for parameter in arguments.parameters]
        claim = _about_calls(claim, arguments)
    elif claim.check:
        if "result" in names and "result" in parameter_names(claim.check):
            raise LeanProofError(
                "`result` is ambiguous, since a parameter has that name. Rename it."
            )
        check_names("the lambda", claim.check, [*names, "result"])
    if claim.assuming:
        check_names("assuming", claim.assuming, names)
    return claim


def _about_calls(claim: LiveClaim, arguments: Arguments) -> LiveClaim:
    return replace(claim, info=replace(claim.info, form="calls", arguments=arguments))


def read_rule(given: Mapping[str, Any], driver: Driver, method: str | None) -> LiveClaim:
    claim = _with_options(given, starts_process=False)
    parts = Given(claim.check, claim.assuming, claim.raises, method)
    if claim.raises and not method:
        raise LeanProofError(
            "raises= is for a claim on a method. One on the class holds whatever its calls raise."
        )
    asked = [name for name in ORDERS if given[name] is not None]
    if not asked:
        return replace(claim, rule=Rule(driver, kind_of(parts), parts))
    if method or not claim.check or len(asked) > 1:
        raise LeanProofError(f"{asked[0]}= needs a lambda on the class, and no other kind of order")
    orders = ORDERS[asked[0]](driver, parts, given[asked[0]])
    return replace(
        _about_calls(claim, orders.arguments), check=orders, assuming=None, rule=orders.rule
    )


def _with_options(given: Mapping[str, Any], *, starts_process: bool) -> LiveClaim:
    claim, assuming, known_bug = given["claim"], given["assuming"], given["known_bug"]
    if not (callable(claim) or isinstance(claim, str | None)):
        raise LeanProofError(f"the claim is {claim!r}, not a sentence or a function")
    if assuming is not None and not callable(assuming):
        raise LeanProofError(f"assuming is {assuming!r}, not a lambda")
    raises = (
        tuple(given["raises"]) if isinstance(given["raises"], tuple | list) else (given["raises"],)
    )
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in raises):
        raise LeanProofError(f"raises is {given['raises']!r}, not a tuple of exception classes")
    if known_bug is not None and not (isinstance(known_bug, str) and known_bug):
        raise LeanProofError(f"known_bug is {known_bug!r}, not a sentence that describes the bug")
    effects = given["effects"]
    if not isinstance(effects, tuple | list | set | frozenset) or not set(effects) <= set(EFFECTS):
        raise LeanProofError(f"effects is {effects!r}, not a tuple of some of {EFFECTS}")
    info = ClaimInfo(
        "lambda" if callable(claim) else "words",
        known_bug,
        frozenset([*effects, *["process"] * starts_process]),
        is_bounded=given["bounded"] is not None,
        unchecked=names_given("unchecked", given["unchecked"]),
    )
    check = claim if callable(claim) else None
    examples, using = list(given["examples"]), partners_given(given)
    return LiveClaim(info, check, assuming, raises, given["bounded"], examples, using)


def partners_given(given: Mapping[str, Any]) -> tuple[Any, ...]:
    using = given["using"]
    if using and not callable(given["claim"]):
        raise LeanProofError("a claim with using= must be written in Python, so that it can be run")
    return tuple(using) if isinstance(using, list | tuple) else (using,)
