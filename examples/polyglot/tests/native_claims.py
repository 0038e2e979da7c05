"""Claims about native/ranges.rs."""

from typing import Annotated

from annotated_types import Interval

from pytest_leanproof import proves

U64 = Annotated[int, Interval(ge=0, lt=2**64)]


@proves(
    "within_file",
    lambda size, result: 0 <= result[0] <= result[1] <= size,
    raises=ValueError,
    command=["{build}/serve"],
    build=["rustc", "--edition=2021", "native/serve.rs", "--out-dir", "{build}"],
    sources=["native/*.rs"],
)
@proves(
    "whole_request",
    lambda offset, length, result: result == (offset, offset + length),
    assuming=lambda size, offset, length: offset + length <= size,
)
def byte_range(size: U64, offset: U64, length: U64) -> tuple[int, int]:
    # This body never runs. `pytest --reprove` makes the model from it.
    if offset > size:
        raise ValueError
    return offset, min(offset + length, size)
