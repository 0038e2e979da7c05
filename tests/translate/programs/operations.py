"""One small function for each operation of the library."""

import collections
import functools
import itertools
import math
import operator


def int_arithmetic(a: int, b: int) -> tuple[int, int, int, int, int]:
    return a + b, a - b, a * b, -a, ~b


def int_division(a: int, b: int) -> tuple[int, int, int, int, tuple[int, int]]:
    return a // b, a % b, a // 7, a % -3, divmod(a, b)


def int_bits(a: int, b: int) -> tuple[int, int, int, int, int, int]:
    return a & b, a | b, a ^ b, a & 255, a.bit_length(), a.bit_count()


def int_shifts(a: int, b: int) -> tuple[int, int, int, int]:
    return a << (b % 70 - 3), a >> (b % 70 - 3), a << 3, a >> 2


def int_powers(a: int, b: int) -> tuple[int, int, int]:
    return a ** (b % 9), a**2, (a % 3 - 1) ** abs(b % 1000)


def int_functions(a: int, b: int) -> tuple[int, int, int, int, int, int]:
    return abs(a), min(a, b, 3), max(a, b), math.gcd(a, b), math.lcm(a, b), math.isqrt(a)


def int_factorial(a: int, xs: list[int]) -> tuple[int, int]:
    return math.factorial(a % 30 - 2), math.prod(xs[:9])


def bools(a: bool, b: bool, n: int) -> tuple[int, bool, bool, bool, int, bool]:
    return a + b, a & b, a ^ b, a == n, int(a) * n, a < b


def float_division(a: int, b: int) -> tuple[float, float, int, int]:
    return a / b, float(a), round(a / b), math.ceil(a / b)


def float_arithmetic(x: float, y: float, n: int) -> tuple[float, float, float, float, float]:
    return x + y, x * n, x / y, -x, max(abs(x), 0.1)


def float_rounding(x: float) -> tuple[int, int, int, int]:
    return math.floor(x), math.ceil(x), int(x), round(x)


def float_tests(x: float, n: int) -> tuple[bool, bool, bool, bool, bool, bool]:
    return x < n, n <= x, x == n, bool(x), math.isnan(x), math.isfinite(x) or math.isinf(x)


def ranges(a: int, b: int, c: int) -> tuple[list[int], list[int], bool]:
    return list(range(a % 9 - 4, b % 9)), list(range(a % 20, b % 20, c % 7 - 3)), a in range(9)


def indices(xs: list[int], s: str, b: bytes, i: int) -> tuple[int, str, int]:
    return xs[i % 9 - 4], s[i % 5 - 2], b[-1]


def slices(xs: list[int], s: str, i: int, j: int) -> tuple[list[int], str, str, str, list[int]]:
    return xs[i:j], s[i:], s[:j], s[::-1], xs[:]


def stepped(s: str, i: int | None, j: int | None, k: int) -> tuple[str, str, str]:
    return s[i : j : k % 7 - 3], s[::2], s[i:j]


def repeats(xs: list[int], s: str, n: int) -> tuple[list[int], str]:
    return xs * (n % 5 - 1), (n % 4) * s


def orders(s: str, t: str, xs: list[int], ys: list[int]) -> tuple[bool, bool, bool, bool, str]:
    return s < t, s >= t, xs <= ys, (s, xs) > (t, ys), max(s, t)


def list_changes(xs: list[int], i: int, j: int) -> tuple[list[int], int]:
    ys = xs.copy()
    ys.insert(i, j)
    ys[i % 5 - 2] = 7
    ys[i:j] = [1, 2]
    ys.remove(1)
    ys.extend(xs)
    ys.reverse()
    del ys[:1]
    popped = ys.pop(j % 5 - 2)
    return ys, popped


def list_searches(xs: list[int], x: int) -> tuple[bool, int, int, int, int]:
    return x in xs, xs.count(x), sum(xs, 2), max(xs) - min(xs), xs.index(xs[-1])


def sorting(xs: list[int], words: list[str]) -> tuple[list[int], list[str], list[str], list[int]]:
    words = sorted(words * 19, key=len, reverse=True)
    return sorted(xs * 17), sorted(words), words, sorted(xs, key=lambda x: (9 // x, x))


def extremes(words: list[str]) -> tuple[str, str, str | None]:
    return min(words, key=len, default=""), max(words, key=len), min(words, default=None)


def iterables(xs: list[int], s: str) -> tuple[list[tuple[int, str]], list[int], list[int]]:
    pairs = list(enumerate(s, 1)) + list(zip(xs, s, strict=False))
    gaps = [b - a for a, b in itertools.pairwise(xs)]
    return pairs, list(itertools.chain(reversed(xs), gaps)), list(itertools.accumulate(xs))


def selections(xs: list[int]) -> tuple[list[int], list[int], list[int], list[int]]:
    return (
        list(filter(None, xs)),
        list(itertools.takewhile(lambda x: x > 0, xs)),
        list(itertools.dropwhile(lambda x: x > 0, xs)),
        list(itertools.chain.from_iterable(map(lambda x: [x, x], xs))),
    )


def strict_zip(xs: list[int], ys: list[int]) -> list[int]:
    return [x * y for x, y in zip(xs, ys, strict=True)]


def stripping(s: str, t: str) -> tuple[str, ...]:
    return s.strip(), s.lstrip(), s.rstrip(), s.strip(t), s.lstrip(t), s.rstrip(t)


def affixes(s: str, t: str) -> tuple[bool, bool, bool, str, str]:
    return s.startswith(t), s.endswith((t, "a")), t in s, s.removeprefix(t), s.removesuffix(t)


def finding(s: str, t: str, i: int, j: int) -> tuple[int, ...]:
    t = t[:2]
    return s.find(t), s.rfind(t), s.find(t, i), s.find(t, i, j), s.rfind(t, i, j), s.count(t)


def must_find(s: str, t: str) -> tuple[int, int]:
    return s.index(t[:1]), s.rindex(t[:1])


def splitting(s: str, t: str, n: int) -> tuple[list[str], ...]:
    t, n = t[:2], n % 5 - 1
    return s.split(t), s.split(t, n), s.rsplit(t, n), list(s.partition(t)), list(s.rpartition(t))


def by_space(s: str, n: int) -> tuple[list[str], ...]:
    n = n % 4 - 1
    return s.split(), s.split(None, n), s.rsplit(maxsplit=n), s.splitlines(), s.splitlines(True)


def replacing(s: str, t: str, u: str, n: int) -> tuple[str, str, str, str]:
    table = str.maketrans("ab", "ba", "c")
    return s.replace(t[:2], u), s.replace(t[:1], u, n % 5 - 1), t.join(s), s.translate(table)


def padding(s: str, n: int, fill: str) -> tuple[str, ...]:
    n = n % 14 - 2
    return s.ljust(n), s.rjust(n, "."), s.center(n, fill[:1]), s.zfill(n), f"-{s}".zfill(n)


def cases(s: str) -> tuple[str, ...]:
    return s.lower(), s.upper(), s.title(), s.capitalize(), s.swapcase(), s.casefold()


def classes(s: str) -> list[tuple[bool, ...]]:
    return [
        (
            *(t.isalpha(), t.isdigit(), t.isdecimal(), t.isnumeric(), t.isalnum(), t.isspace()),
            *(t.islower(), t.isupper(), t.istitle(), t.isascii(), t.isprintable()),
            t.isidentifier(),
        )
        for t in [s, *s]
    ]


def bytes_methods(b: bytes, c: bytes) -> tuple[list[bytes], list[bytes], bytes, str, list[bool]]:
    tests = [b.isalpha(), b.isdigit(), b.isspace(), b.isupper(), b.isascii(), c in b, 97 in b]
    changed = b.strip().upper() + b.replace(c[:1], b"--").lower() + b",".join([b, c])
    return b.split() + b.split(b"a"), b.splitlines(), changed, b.hex(), tests


def encoding(s: str) -> tuple[bytes, ...]:
    lossy = s.encode("ascii", "replace") + s.encode("ascii", "ignore")
    return s.encode(), s.encode("utf-16-le"), s.encode("utf-16-be"), lossy


def strict_encoding(s: str) -> bytes:
    return s.encode("latin-1")


def decoding(b: bytes, n: int) -> tuple[str, ...]:
    b = b[n % 2 : len(b) - n % 3]
    return b.decode(errors="replace"), b.decode("utf-8", "ignore"), b.decode("latin-1")


def strict_decoding(b: bytes) -> str:
    return b.decode()


def code_points(s: str, n: int) -> tuple[list[int], str, int]:
    return [ord(c) for c in s], chr(n % 0xD000 - 9), ord(s[:2])


def int_bytes(n: int, b: bytes) -> tuple[int, int, bytes, bytes]:
    numbers = int.from_bytes(b), int.from_bytes(b, "little")
    return *numbers, n.to_bytes(len(b), "little"), bytes(x + n % 3 for x in [0, 254])


def printing(n: int, s: str, flag: bool | None) -> tuple[str, ...]:
    return str(n), hex(n), bin(n), oct(n), repr(s), f"{flag}", f"{s!r:>9}"


def formats(n: int, s: str) -> tuple[str, ...]:
    return (
        f"{n:05d}|{n:,}|{n:+x}|{n:#06X}|{n:_b}|{n:*^8}|{n:<4}|{n: }|{n:=+7}",
        f"{s:>5}|{s:.2}|{s:-^6}|{s:{n % 9}}",
        "{} {:03} {name}".format(s, n, name=s),
        "%s %d%% %5d %-5d|%04x %r %+d" % (s, n, n, n, n, s, n),
    )


def parsing(s: str, n: int) -> tuple[int, int]:
    return int(f" {n:_}\n"), int(s.strip("ab_-+"))


def parsing_hex(s: str) -> int:
    return int(s.removeprefix("0x_"), 16)


def dicts(d: dict[str, int], k: str) -> tuple[dict[str, int], int | None, int, list[str], bool]:
    e = dict(d)
    e[k] = e.get(k, 0) + 1
    e.update({"a": 1})
    e.setdefault("b", 2)
    gone = e.pop("c", -1)
    return e | d, d.get(k), gone + sum(d.values()), list(e.keys()), e == d


def dict_errors(d: dict[str, int], k: str) -> tuple[int, dict[str, int]]:
    e = {**d, "a": 0}
    del e[k]
    return d[k], e


def counting(words: list[str]) -> tuple[dict[str, int], int, list[str]]:
    counts = collections.Counter(words)
    return dict(counts), counts["a"], list(dict.fromkeys(words))


def sets(a: set[int], b: set[int]) -> tuple[list[set[int]], list[bool]]:
    return [a | b, a & b, a - b, a ^ b], [a <= b, a > b, a == b, a.isdisjoint(b), a.issubset(b)]


def set_changes(xs: list[int], x: int) -> tuple[set[int], list[int], int]:
    s = set(xs)
    s.add(x)
    s.discard(0)
    s |= {1, 2}
    s.remove(abs(x) % 4)
    return s, sorted(s), len(s)


def queues(xs: list[int]) -> list[int]:
    queue = collections.deque(xs)
    queue.appendleft(1)
    queue.append(queue.popleft() + queue.pop())
    return list(queue)


def more_iterables(xs: list[int], s: str, n: int) -> tuple[list[int], list[tuple[int, ...]], int]:
    first = [*itertools.islice(xs, n % 5 - 1), *itertools.islice(xs, 1, None)]
    pairs = [*itertools.zip_longest(xs, first, fillvalue=0), *itertools.product(xs[:3], first[:3])]
    chosen = list(itertools.combinations(xs[:6], n % 4))
    total = functools.reduce(operator.add, itertools.repeat(n, len(s)), 1)
    return first, [*pairs, *chosen], functools.reduce(lambda a, b: a - b, xs) + total


def more_numbers(n: int, k: int) -> tuple[int, int]:
    return math.comb(n % 30 - 1, k % 12 - 1), math.perm(n % 30, k % 12)


def fixed_point(x: float, n: int) -> tuple[str, float, float]:
    return f"{x:.2f}|{x:,.0f}|{x:>9.1f}|{n:.1f}" + "%.3f" % x, round(x, 2), round(x, 0)


def ranking(words: list[str], s: str, n: int) -> tuple[list[tuple[str, int]], bool, bool]:
    top = collections.Counter(s).most_common(n % 5 - 1)
    return sorted(top, key=operator.itemgetter(1)), s.startswith(s[1:2], n), s.endswith("", n)


def set_methods(a: set[int], xs: list[int]) -> tuple[list[set[int]], bool]:
    changed = [a.copy() for _ in range(5)]
    changed[0].update(xs)
    changed[1].intersection_update(xs)
    changed[2].difference_update(xs)
    changed[3].symmetric_difference_update(xs)
    changed[4].clear()
    made = [a.union(xs), a.intersection(xs), a.difference(xs), a.symmetric_difference(xs)]
    return changed + made, a.issuperset(xs)


def dict_items(d: dict[str, int]) -> list[tuple[int, str]]:
    return [(value, key) for key, value in d.items()]


def optional_bounds(s: str, start: int | None, stop: int | None) -> tuple[str, str, str]:
    return s[start:stop], s[1:stop], s[start:]


def reordering(d: dict[int, int], key: int) -> tuple[list[int], tuple[int, int], tuple[int, int]]:
    ordered = collections.OrderedDict(d)
    ordered.setdefault(key, 0)
    ordered.move_to_end(key, last=False)
    ordered.move_to_end(min(ordered))
    return list(ordered), ordered.popitem(last=False), dict(d).popitem()
