"""What Python 3.15 added is translated faithfully, or declined."""

import sys

import pytest
from comparing import differences
from test_refusals import defined, refusal_of

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="older Pythons lack the syntax")

SOURCE = """
lazy import math
lazy from string import digits
TABLE = frozendict(a=1, b=2)

def unpacking(rows: list[list[int]]) -> tuple[list[int], int, bool, list[int]]:
    flat = [*[*row[:2] for _ in range(2)] for row in rows if row]
    return flat, sum(*r for r in rows), all(*r for r in rows), sorted({*r for r in rows})

def merging(ds: list[dict[str, int]]) -> list[tuple[str, int]]:
    return list({**d for d in ds}.items())

def lazily(n: int, s: str) -> tuple[int, bool]:
    return math.gcd(n, 12), s in digits

def frozen(d: frozendict[str, int], k: str) -> tuple[int, int, bool, bool]:
    more = frozendict(d, z=1)
    return d.get(k, 0), TABLE.get(k, len(more)), isinstance(d, dict), d == dict(d)

def thawed(d: frozendict[str, int], k: str) -> int:
    d[k] = 1
    return 0

def template(n: int) -> int:
    return len(t"{n}".strings)
"""


@pytest.mark.parametrize("name", ["unpacking", "merging", "lazily", "frozen"])
def test_it_agrees_with_python(checker, tmp_path, name):
    function = defined(tmp_path / "m.py", SOURCE)[name]
    assert differences(checker, function, count=100) == ([], 100)


@pytest.mark.parametrize(
    ("name", "construct"),
    [("thawed", "assignment to an item of frozendict[str, int]"), ("template", "a t-string")],
)
def test_it_is_declined(tmp_path, name, construct):
    assert refusal_of(defined(tmp_path / "m.py", SOURCE)[name]).construct == construct
