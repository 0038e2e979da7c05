"""Seeded random functions in the subset, thick with jumps, exceptions and shared objects."""

import random
import re
import warnings

from comparing import signature_of

from pytest_leanproof.reprove.translate.model import FAULT, translate_function
from pytest_leanproof.reprove.translate.refusal import Declined

HEAD = """\
def program(
    a: int, b: int, s: str, xs: list[int], o: int | None
) -> tuple[int, int, str, list[int], list[int], list[list[int]], dict[int, int], int | None]:
    c, t, ys, rows, d = 1, "ab", [2, 0], [[1], [3, 4]], {1: 2}
    g = iter([5])
"""
HELPERS = """\
def clip(n, limit=9):
    if n > limit:
        return limit
    return n


def push(items, n):
    if n % 3:
        items.append(n)
    return len(items)


def same(items):
    return items


def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item


def shares(items):
    for item in items:
        yield 12 // item


def down(n):
    return 0 if n <= 0 or n > 30 else n + down(n - 2)


"""
RETURN = "return a, c, s + t, list(xs), list(ys), [list(row) for row in rows], d, o"
# A capital stands for any expression of a type, and a capital after `$` for a variable of it.
FORMS = {
    "I": """
        I + I; I - I; I * I % 17; I // I; I % I; I // 3; -I; I & I; I ^ 5; I >> 1; len(S); len(L)
        L[I]; L[-1]; d[I]; d.get(I, I); sum(L); max(I, I); min(L); max(L, default=I); abs(I); int(S)
        (I if B else I); (o or I); (I if o is None else o); o + 1; S.find(S); L.count(I); L.index(I)
        clip(I); clip(I, limit=I); push($L, I); $L.pop(); down(I); int(B); rows[I % 2][0]; (I and I)
        sum(x + I for x in L if B); next((x for x in L if x > I), I); (lambda x: x - a)(I)
        sum(shares(L)); (c := I); len(set(L)); ord(S[0]); divmod(I, I)[1]
    """,
    "B": """
        I < I; I == I; I <= I < I; I != I; not B; (B and B); (B or B); I in L; I not in d; S in S
        o is None; (o is not None and o > I); bool(L); S < S; L == L; S.startswith(S); S.isdigit()
        any(x > I for x in L); all(I // x for x in L); o == I; I in (1, I)
    """,
    "S": """
        S + S; S[I:]; S[:I]; S[I:I]; S[I]; S[::-1]; S.strip(); S.upper(); str(I); f'{I}-{$S}'
        S.replace(S, S)[:9]; '-'.join(S.split()); (S if B else S); (S or S); S * 2
        ''.join(k for k in S if k != S); S.partition('a')[0]
    """,
    "L": """
        L + L; L[I:]; L[:I]; [I, I]; []; list(L); sorted(L); list(range(I % 5)); rows[I % 2]
        [x + I for x in L]; [x for x in L if x > I]; (L if B else L); same(L); list(evens(L))
        list(d); list(d.values()); [y for row in rows for y in row]; (L or L); [*L, I]
        list(map(clip, L)); [i + x for i, x in enumerate(L)]; sorted(L, key=lambda x: -x)
    """,
    "simple": """
        $I = I; $I = I; $I += I; $I, $I = I, I; $S = (S)[:9]; $L = (L)[:9]; $L = L; o = I; o = None
        $L.append(I); $L.extend(L[:2]); $L += L[:2]; $L[I] = I; $L.insert(I, I); $L.sort()
        d[I] = I; d[I] += 1; d.pop(I, 0); $L.clear(); del $L[I]; rows.append(L)
        rows[I % 2].append(I)
        rows[0] = L; rows[0][0] += I; $I, *$L = L; assert B; $L, $L = $L, $L; push($L, I)
        rows = [L] * 2; rows = [L, L]; g = (x + a for x in $L); $L = list(g); $L.reverse()
        $I = I; $I -= I; $S += (S)[:2]; $L = list(L); $L = [I]; d[I] = I; u = I; $I += u
    """,
}
LEAVES = {
    "I": ["0", "1", "2", "-1", "7"],
    "B": ["a < b", "c > 0", "bool(xs)"],
    "S": ["''", "'a'", "'1'"],
}
VARIABLES = {"I": "abc", "S": "st", "L": ["xs", "ys"]}
CAUGHT = ["IndexError", "ZeroDivisionError", "LookupError", "(ValueError, TypeError)", "Exception"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.forms = {name: re.split(r"\s*[;\n]\s*", text.strip()) for name, text in FORMS.items()}

    def filled(self, form, depth=2):
        def fill(hole):
            kind = hole[2]
            if hole[1]:
                return self.random.choice(VARIABLES[kind])
            if depth <= 0 or self.random.random() < 0.45:
                leaves = [*VARIABLES.get(kind, ()), *LEAVES.get(kind, ())]
                return f"({self.random.choice(leaves)})"
            return f"({self.filled(self.random.choice(self.forms[kind]), depth - 1)})"

        return re.sub(r"(\$?)\b([IBSL])\b", fill, form)

    def block(self, depth, in_loop):
        lines = [
            line
            for _ in range(self.random.randint(1, 2))
            for line in self.statement(depth, in_loop)
        ]
        if self.random.random() < 0.25:
            jumps = [RETURN, "raise ValueError(a)", *["break", "continue"] * 2 * in_loop]
            lines += [self.filled("if B:"), f"    {self.random.choice(jumps)}"]
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        def part(head, *, loops=in_loop):
            return [self.filled(head), *self.block(depth - 1, loops)]

        def perhaps(head):
            return part(head) if self.random.random() < 0.35 else []

        match self.random.randrange(11) if depth else -1:
            case 0 | 1:
                return part("if B:") + perhaps("elif B:") + perhaps("else:")
            case 2 | 3:
                heads = [
                    "for $I in L:",
                    *["for $I in list(L):"] * 4,
                    "for $I in range(I % 4):",
                    "for $I, $S in enumerate(S):",
                ]
                heads += [
                    "for $L in rows:",
                    "for $I in shares(L):",
                    "for $I, $I in zip(L[:], L[1:]):",
                ]
                return part(self.random.choice(heads), loops=True) + perhaps("else:")
            case 4:
                count = f"n{depth}"
                head, *body = part(f"while {count} < 4 and B:", loops=True)
                return [f"{count} = 0", head, f"    {count} += 1", *body, *perhaps("else:")]
            case 5 | 6:
                handler = part(f"except {self.random.choice(CAUGHT)}:")
                return (
                    part("try:")
                    + handler
                    + perhaps("except KeyError:")
                    + perhaps("else:")
                    + ["finally:", "    " + self.filled("$I += I")] * (self.random.random() < 0.3)
                )
            case 7:
                cases = part("case 0 | 1:") + perhaps("case None:") + perhaps("case int(b) if B:")
                return [
                    self.filled(self.random.choice(["match o:", "match I:"])),
                    *(f"    {line}" for line in cases),
                ]
        return [self.filled(self.random.choice(self.forms["simple"]))]


def random_program(seed, folder):
    """The function and its source, grown by the statements that the translator accepts.

    Those that it declines are dropped, so what is left is full of near misses.
    """
    writer, kept = Writer(seed), []
    for attempt in range(100):
        statement = writer.statement(2, False)
        source = HEAD + "".join(f"    {line}\n" for line in [*kept, *statement, RETURN])
        path = folder / f"program_{seed}_{attempt}.py"
        path.write_text(HELPERS + source)
        scope = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(compile(HELPERS + source, str(path), "exec"), scope)
            translate_function(scope["program"], signature_of(scope["program"]))
        except SyntaxError:
            continue
        except Declined as declined:
            if FAULT in declined.construct:
                raise AssertionError(source) from declined
            continue
        kept += statement
        if len(kept) > 12:
            return scope["program"], source
    raise AssertionError(f"seed {seed} gave nothing that translates")
