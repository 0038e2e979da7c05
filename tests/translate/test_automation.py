"""`--reprove` with no agent, on claims of many kinds. One run judges them all."""

import pytest

pytestmark = pytest.mark.slow

TRUE = {
    "ceiling": """
        @proves("c", lambda n, k, result: result * k >= n, assuming=lambda k: k > 0)
        def f(n: int, k: int) -> int:
            return (n + k - 1) // k
    """,
    "text": """
        MARK = "..."
        @proves("c", lambda limit, result: len(result) <= limit, assuming=lambda limit: limit >= 3)
        def f(text: str, limit: int) -> str:
            return text if len(text) <= limit else text[: limit - len(MARK)] + MARK
    """,
    "fold": """
        @proves("c", lambda xs, result: all(y in xs for y in result))
        def f(xs: list[int]) -> list[int]:
            out = []
            for x in xs:
                if x not in out:
                    out.append(x)
            return out
    """,
    "search": """
        @proves("c", lambda xs, x, result: x not in xs if result is None else xs[result] == x)
        def f(xs: list[int], x: int) -> int | None:
            for i, y in enumerate(xs):
                if y == x:
                    return i
            return None
    """,
    "measure": """
        @proves("c", lambda n, result: result >= n)
        def f(n: int) -> int:
            size = 1
            while size < n:
                size *= 2
            return size
    """,
    "recursion": """
        @proves("c", lambda result: result >= 0)
        def f(n: int) -> int:
            return 0 if n <= 0 else n + f(n - 1)
    """,
    "raising": """
        @proves("c", lambda xs, result: result in xs, raises=LookupError)
        def f(xs: list[int], i: int) -> int:
            return xs[i]
    """,
    "several": """
        def idempotent(f, text: str) -> bool:
            once = f(text)
            return f(text=once) == once
        @proves("c", idempotent)
        def f(text: str, limit: int = 4) -> str:
            return text.strip()
    """,
    "narrowed": """
        from typing import Annotated, Literal
        from annotated_types import Ge
        @proves("c", lambda result: result > 0)
        def f(n: Annotated[int, Ge(1)], unit: Literal[1, 60]) -> int:
            return n + unit - 1
    """,
    "member": """
        @proves("c", lambda result: result > 0, assuming=lambda xs, x: x in xs)
        def f(xs: list[int], x: int) -> int:
            return xs.count(x)
    """,
    "changing": """
        @proves("c", lambda xs, result: result == len(xs) + 1)
        def f(xs: list[int]) -> int:
            xs.append(0)
            return len(xs)
    """,
    "records": """
        import dataclasses, enum
        class Tier(enum.Enum):
            FREE = 0
            PAID = 10
        @dataclasses.dataclass(frozen=True)
        class User:
            tier: Tier
            extra: int | None
        @proves("c", lambda user, result: result >= user.tier.value)
        def f(user: User) -> int:
            return user.tier.value + max(user.extra or 0, 0)
    """,
    "bytes": """
        @proves("c", lambda cap, result: len(result.encode()) <= cap, assuming=lambda cap: cap >= 0)
        def f(text: str, cap: int) -> str:
            return text.encode()[:cap].decode(errors="ignore")
    """,
    "catching": """
        def refuses_zero(f, n: int) -> bool:
            remainder_of_a_long_expression = n % 1000 + n % 2000 + n % 3000 + n % 4000 + n % 5000
            try:
                f(remainder_of_a_long_expression)
            except ValueError:
                return remainder_of_a_long_expression == 0
            return remainder_of_a_long_expression != 0
        @proves("c", refuses_zero)
        def f(n: int) -> int:
            if n == 0:
                raise ValueError
            return n
    """,
}
FALSE = {
    "multibyte": """
        @proves("c", lambda cap, result: len(result.encode()) <= cap, assuming=lambda cap: cap >= 0)
        def f(text: str, cap: int) -> str:
            return text[:cap]
    """,
    "empty": """
        @proves("c", lambda result: result >= 0)
        def f(xs: list[int]) -> int:
            return max(xs) - min(xs)
    """,
    "long": """
        @proves("c", lambda result: len(result) <= 4096)
        def f(text: str) -> str:
            return text[:4096] + "…" if len(text) > 4096 else text
    """,
    "twice": """
        def idempotent(f, text: str) -> bool:
            return f(f(text)) == f(text)
        @proves("c", idempotent)
        def f(text: str) -> str:
            return text.removeprefix("a")
    """,
}
OTHERS = {
    "hard": """
        @proves("c", lambda result: result % 6 == 0)
        def f(n: int) -> int:
            return n**3 - n
    """,
    "declined": """
        import re
        @proves("c", lambda text, result: len(result) <= len(text))
        def f(text: str) -> str:
            return re.sub("a", "", text)
    """,
    "unstated": """
        import re
        @proves("c", lambda result: not re.match("a", result))
        def f(text: str) -> str:
            return text.lstrip("a")
    """,
    "endless": """
        @proves("c", lambda result: result >= 0, assuming=lambda n: n >= 0)
        def f(n: int) -> int:
            return 0 if n == 0 else f(n - 1)
    """,
}


@pytest.fixture(scope="module")
def judged(new_project):
    project = new_project()
    for name, source in {**TRUE, **FALSE, **OTHERS}.items():
        project.module(f"{name}_.py", source)
    return project, project.pytest("--reprove", cases=300)


@pytest.mark.parametrize("name", [*TRUE, "endless"])
def test_a_true_claim_is_proved(judged, name):
    project, run = judged
    run.expect("verified", name=f"{name}_.f")
    assert "Guess" not in project.read(f"proofs/{name}_/f/Proofs.lean")


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(judged, name):
    project, run = judged
    run.expect("counterexample", name=f"{name}_.f")
    assert run.functions[f"{name}_.f"]["claims"][0]["outcome"] == "falsified"
    assert "theorem bug_c : ¬ Claim.c model" in project.read(f"proofs/{name}_/f/Proofs.lean")


def test_the_saved_invariant_is_what_the_proof_needs(judged):
    proof = judged[0].read("proofs/fold_/f/Proofs.lean")
    assert "py_for (fun seen out => (∀ y ∈ out, y ∈ seen))" in proof


def test_code_without_loops_takes_one_call_of_grind(judged):
    assert "py_paths" not in judged[0].read("proofs/text_/f/Proofs.lean")


def test_a_statement_names_only_the_exceptions_that_its_claim_catches(judged):
    spec = judged[0].read("proofs/catching_/f/Spec.lean")
    assert ".ValueError" in spec
    assert ".KeyError" not in spec


def test_an_open_claim_shows_its_goal(judged):
    judged[1].expect("unproved", "⊢ (n ^ 3 - n) % 6 = 0", name="hard_.f")


def test_a_declined_function_names_the_line_and_still_gets_its_statement(judged):
    project, run = judged
    assert "declined_.py:6: cannot translate a regular expression" in run.out
    assert "Py.len result ≤ Py.len text" in project.read("proofs/declined_/f/Spec.lean")
    assert "unapproved" not in run.functions["declined_.f"]["problems"]


def test_a_claim_outside_the_subset_is_never_accepted_unseen(judged):
    _, run = judged
    run.expect("unapproved", name="unstated_.f")
    assert "claim c is tested, but a person or the agent must state it" in run.out
