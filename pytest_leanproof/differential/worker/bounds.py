"""Lists the cases of a claim that is declared with `bounded=`."""

import dataclasses
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from pytest_leanproof.differential.signature import Arguments, Signature
from pytest_leanproof.differential.types import OutsideDomain, Wire
from pytest_leanproof.differential.worker.target import encode_example
from pytest_leanproof.errors import LeanProofError

MOST_CASES = 100_000


def cases_within(bound: Any, arguments: Arguments, signature: Signature) -> list[Wire]:
    """`arguments` are the claim's inputs, as pytest's process describes them."""
    live = {repr((kind.python(), kind.shape())): kind for kind in signature.arguments.walk()}
    arguments = Arguments(
        [
            dataclasses.replace(
                each, type=live.get(repr((each.type.python(), each.type.shape())), each.type)
            )
            for each in arguments.parameters
        ]
    )
    try:
        cases = list(itertools.islice(_cases(bound, arguments), MOST_CASES + 1))
    except OutsideDomain as error:
        raise LeanProofError(
            f"bounded={bound} needs inputs with a size, and {error}. List the cases."
        ) from error
    if not 0 < len(cases) <= MOST_CASES:
        raise LeanProofError(f"bounded= must give between 1 and {MOST_CASES:,} cases")
    return cases


def _cases(bound: Any, arguments: Arguments) -> Iterable[Wire]:
    names = [parameter.name for parameter in arguments.parameters]
    if type(bound) is int:
        return arguments.upto(bound)
    if isinstance(bound, Mapping):
        if set(bound) != set(names):
            raise LeanProofError(
                f"bounded= must give values for exactly these inputs: {', '.join(names)}"
            )
        bound = itertools.product(
            *(itertools.islice(bound[name], MOST_CASES + 1) for name in names)
        )
    if isinstance(bound, str) or not isinstance(bound, Iterable):
        raise LeanProofError(
            f"bounded is {bound!r}, not a size, a dict of values or a list of cases"
        )
    return (encode_example(arguments, case) for case in bound)
