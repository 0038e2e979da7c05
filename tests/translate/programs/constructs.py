"""Functions that between them use each statement and each kind of call."""

import collections
import contextlib
import dataclasses
import enum
import functools
import logging
from collections.abc import Iterator
from typing import NamedTuple, NotRequired, TypedDict

LOG = logging.getLogger(__name__)
LIMIT = 10
NAMES = {1: "one", 2: "two"}
VOWELS = frozenset("aeiou")


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"
    BLUE = "b"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5


class Span(NamedTuple):
    start: int
    end: int = 0


@dataclasses.dataclass
class Account:
    balance: int
    history: list[int] = dataclasses.field(default_factory=list)

    @property
    def is_overdrawn(self) -> bool:
        return self.balance < 0

    def deposit(self, amount: int) -> None:
        self.balance += amount
        self.history.append(amount)


class Row(TypedDict):
    size: int
    label: NotRequired[str]


class Refused(ValueError):
    pass


def branches(a: int, b: int) -> int:
    if a > b:
        a, b = b, a
    elif a == b:
        b += 1
    if a < 0:
        if b < 0:
            return -1
        a = 0
    total = a + b
    return total if 0 <= total < LIMIT else LIMIT


def chained(a: int, xs: list[int]) -> bool:
    return 0 <= a < len(xs) <= xs[a] or not xs


def either(name: str | None, fallback: str, n: int) -> tuple[str, int | str]:
    return name or fallback, n and fallback


def narrowing(low: int | None, high: int | None, x: int) -> int:
    if low is not None and x < low:
        return low
    if high is None:
        high = x
    return min(x, high)


def unchecked_none(a: int | None, s: str | None) -> int:
    return a + len(s.strip())


def unions(value: int | str | list[int] | None) -> str:
    if isinstance(value, int | str):
        return str(value)
    return "none" if value is None else ",".join(map(str, value))


def first_negative(xs: list[int]) -> int:
    for i, x in enumerate(xs):
        if x < 0:
            return i
    return -1


def break_and_else(xs: list[int], stop: int) -> int:
    total = 0
    for x in reversed(xs):
        if x == stop:
            break
        if x % 2:
            continue
        if x > 100:
            return x
        total += 10 // x
    else:
        total = -total
    return total


def nested_loops(xs: list[int], target: int) -> tuple[int, int] | None:
    for i in range(len(xs)):
        for j in range(i + 1, len(xs)):
            if xs[i] + xs[j] == target:
                return i, j
    return None


def best_so_far(words: list[str]) -> str | None:
    best = None
    for word in words:
        if best is None or len(word) > len(best):
            best = word
    return best


def bisect(xs: list[int], x: int) -> int:
    lo, hi = 0, len(xs)
    while lo < hi:
        mid = (lo + hi) // 2
        if xs[mid] < x:
            lo = mid + 1
        else:
            hi = mid
    return lo


def endless_until(n: int) -> list[int]:
    digits = []
    n = abs(n)
    while True:
        n, digit = divmod(n, 7)
        digits.append(digit)
        if not n:
            break
    return [digit, *digits]


def gcd(a: int, b: int) -> int:
    return abs(a) if b == 0 else gcd(b, a % b)


def subsets(xs: list[int]) -> list[list[int]]:
    def of(rest):
        if not rest:
            return [[]]
        later = of(rest[1:])
        return later + [[rest[0], *each] for each in later]

    return of(xs[:4])


def _is_even(n):
    return n == 0 or _is_odd(n - 1)


def _is_odd(n):
    return n != 0 and _is_even(n - 1)


def mutual(n: int) -> bool:
    return _is_even(n % 40)


def raising(n: int) -> int:
    assert n != 3, f"{n} is three"
    if n < 0:
        raise Refused(f"{n!r} is negative") from None
    return n


def catching(xs: list[int], s: str) -> int:
    step = 0
    try:
        step = 1
        first = raising(xs[0])
        step = 2
        number = int(s) // first
    except (IndexError, ZeroDivisionError):
        return step
    except ValueError:
        if step == 2:
            raise
        number = -1
    else:
        number += 1
    return number


def skipping(words: list[str]) -> list[int]:
    found = []
    for word in words:
        try:
            found.append(int(word))
        except ValueError:
            continue
    return found


def unpacking(s: str, xs: list[int]) -> tuple[str, int, list[int]]:
    key, value = s.split("=")
    first, *rest, last = xs
    return value + key, first - last, rest


def comprehensions(rows: list[list[int]], xs: list[int | None]) -> tuple[list[int], dict[int, int]]:
    flat = [x * 2 for row in rows if row for x in row if x > 0]
    present = [x + 1 for x in xs if x is not None]
    return flat + present, {x: 12 // x for x in present}


def quantifiers(xs: list[int]) -> tuple[bool, bool, bool, int]:
    early = any(10 // x > 1 for x in xs)
    first = next((x for x in xs if x > 2), -1)
    return early, all(x < y for x in xs for y in xs if y > 5), any(xs), first


def chunks(xs: list[int], size: int) -> Iterator[list[int]]:
    if size < 1:
        raise ValueError(size)
    chunk = []
    for x in xs:
        chunk.append(x)
        if len(chunk) == size:
            yield chunk
            chunk = []
    if chunk:
        yield chunk


def reading_a_generator(xs: list[int], size: int) -> list[int]:
    return [sum(chunk) for chunk in chunks(xs, size)]


def iterators(xs: list[int]) -> int:
    rest = iter(xs)
    best = next(rest)
    for x in rest:
        best = max(best, x)
    return best


def grouping(words: list[str]) -> tuple[dict[int, list[str]], dict[str, list[int]]]:
    by_length = collections.defaultdict(list)
    places = {}
    for at, word in enumerate(words):
        by_length[len(word)].append(word)
        places.setdefault(word, []).append(at)
    return dict(by_length), places


def table(a: str, b: str) -> int:
    best = [[0] * (len(b) + 1) for _ in range(len(a[:9]) + 1)]
    for i, x in enumerate(a[:9]):
        for j, y in enumerate(b):
            best[i + 1][j + 1] = best[i][j] + 1 if x == y else max(best[i][j + 1], best[i + 1][j])
    return best[-1][-1]


def two_names(xs: list[int]) -> list[int]:
    a = b = list(xs)
    add = b.append
    add(1)
    b += [2]
    return a


def _push(stack, x):
    if x > 0:
        stack.append(x)


def changes_its_argument(xs: list[int], x: int) -> int:
    _push(xs, x)
    xs.sort()
    return len(xs)


def closures(xs: list[int], k: int) -> int:
    count = 0

    def note(x, weight=2):
        nonlocal count
        count += weight * x * k

    for x in xs:
        note(x)
    k += 1
    note(1, weight=1)
    return count


def _logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


@_logged
@functools.cache
def _name_of(n, *, default="many"):
    return NAMES.get(n, default)


def decorated(n: int, s: str) -> str:
    return _name_of(n, default=s) + "".join(c for c in s if c not in VOWELS)


def variadic(first: int, *rest: int, scale: int = 2) -> int:
    return (first + sum(rest)) * scale


def enums(colour: Colour, level: Level, code: str) -> tuple[str, bool, Colour]:
    other = Colour.RED if colour is Colour.BLUE else Colour(code[:1] or "g")
    return colour.name + other.value, level > 2, other


def records(account: Account, amount: int) -> tuple[bool, Account]:
    account.deposit(amount)
    return account.is_overdrawn, dataclasses.replace(Account(0), balance=amount)


def local_record(a: int, b: int) -> int:
    span = Span(a)._replace(end=b)
    start, _ = span
    return span.end - start + span[0]


def typed_dicts(row: Row) -> tuple[int, str, str]:
    return row["size"], row.get("label", "?"), row["label"]


def patterns(value: int | str | None, xs: list[int], span: Span, colour: Colour) -> str:
    match value, colour:
        case None, _:
            return "nothing"
        case 0 | 1, Colour.RED:
            return "small"
        case str() as text, _ if text:
            return text
    match xs:
        case []:
            return "empty"
        case [0, *rest]:
            return str(len(rest))
    match span:
        case Span(0, end=end):
            return str(end)
        case _:
            return "other"


def walrus(d: dict[str, int], key: str) -> int:
    if (found := d.get(key)) is not None:
        return found + 1
    return 0


def awkward_names(end: int, fun: int, max: int, _model: int) -> int:
    at = end - fun
    some = at * max
    return some + _model + len('-/ "\\ \x01 /-')


def cleaning_up(xs: list[int], n: int) -> list[int]:
    notes = []
    for x in xs:
        with contextlib.suppress(ZeroDivisionError):
            try:
                if x < 0:
                    return notes
                if x == 1:
                    continue
                notes.append(n // x)
            finally:
                notes.append(0)
    LOG.debug("%d notes", len(notes))
    return notes


def mixed_tuple(n: int, s: str) -> bool:
    return any(isinstance(each, str) and each for each in (n, s, None))


def perhaps_unbound(xs: list[int], n: int) -> int:
    if n > 0:
        step = 1
    for x in xs:
        if x > n:
            break
    return x + step if n > -3 else x


def int_or_float(n: int, xs: list[int]) -> tuple[str, int]:
    best = float("-inf")
    for x in [n, *xs]:
        best = max(best, x)
    while n >= 1024:
        n /= 1024
    return f"{n:.1f}", best


def keys_as_sets(a: dict[str, int], b: dict[str, int]) -> tuple[list[str], bool, bool]:
    return sorted(a.keys() | b.keys()), a.keys() <= b.keys(), a.keys() == set(b)


def query(s: str) -> dict[str, str]:
    return dict(part.split("=") for part in s.split("&") if part)


def list_of_iterators(xs: list[int]) -> list[list[int]]:
    halves = []
    for start in (0, 1):
        halves.append(iter(xs[start::2]))
    return [list(half) for half in halves]


def ordered_members(levels: list[Level]) -> tuple[Level, list[Level]]:
    return min(levels, default=Level.HIGH), sorted(levels, reverse=True)


@dataclasses.dataclass
class Setting:
    key: str
    value: int | None


def narrowed_fields(settings: list[Setting], last: Setting) -> tuple[dict[str, int], int]:
    found: dict[str, int] = {}
    for each in settings:
        if each.value is None:
            found.pop(each.key, None)
        else:
            found[each.key] = each.value
    if last.value is not None and last.value > 0:
        last = dataclasses.replace(last, value=None if last.value % 2 else 7)
        return found, -1 if last.value is None else last.value
    return found, last.value or 0
