"""The search finds edits that change few results, and raises no alarm over equivalent ones."""

import tomllib
from hashlib import sha1
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EDITS = tomllib.loads((HERE.parents[1] / "benchmarks/search/edits.toml").read_text())["case"]
REWRITES = tomllib.loads((HERE / "rewrites.toml").read_text())["case"]


def pinned(project, sources):
    """The translator writes the models. The claim says nothing, so that only drift can fail."""
    for name, source in sources.items():
        claim = '@proves("holds", lambda: True, raises=Exception)\n'
        project.module(f"{name}.py", source.replace("def f(", f"{claim}def f("))
    run = project.pytest("--reprove", cases=2000)
    assert set(run.statuses.values()) == {"verified"}, run.out


@pytest.fixture(scope="module")
def edited(new_project):
    project = new_project()
    pinned(project, {case["name"]: case["before"] for case in EDITS})
    for case in EDITS:
        project.edit(f"{case['name']}.py", case["old"], case["new"])
    return project.pytest(cases=None)


@pytest.mark.parametrize("name", [case["name"] for case in EDITS])
@pytest.mark.slow
def test_an_edit_is_drift_on_a_concrete_input(edited, name):
    edited.expect("drift", "The model", name=f"{name}.f")


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("a_square", "f(side=1234)"),
        ("special_case_removed", "f(user=615385, price=1)"),
        ("two_conditions_at_once", "f(a=51234, b=48766)"),
        ("a_count_within_a_loop", "f(lines=[''] * 40)"),
        ("replaces_only_twice", "f(path='../../../')"),
    ],
)
def test_the_input_is_the_smallest(edited, name, call):
    assert edited.functions[f"{name}.f"]["details"][0]["call"] == call


@pytest.mark.slow
def test_equivalent_rewrites_are_revalidated(project):
    pinned(project, {f"m{number}": case["before"] for number, case in enumerate(REWRITES)})
    for turn in range(3):
        for number, case in enumerate(REWRITES):
            head = project.read(f"m{number}.py").partition(":\n    ")[0]
            (project.root / f"m{number}.py").write_text(f"{head}:\n{case['bodies'][turn]}")
        run = project.pytest(f"--leanproof-seed={turn}", cases=2000 if turn else None)
        assert list(run.statuses.values()) == ["revalidated"] * len(REWRITES), run.out


WAYS = {
    "return x if x == x else -1": "`-1` was never evaluated",
    "return x + (x != x and x > 0)": "`x > 0` was never evaluated",
    "return x if x > 0 or x != x or x <= 0 else x": "`x != x` was never true",
    "return sum(y for y in [x] if y == x)": "`y == x` was never false",
    "if x == x:\n        return x": "`x == x` was never false",
    "try:\n        return x\n    except KeyError:\n        return 0": "`return 0` never ran",
    "return {False: lambda: 0, True: lambda: x}[x == x]()": "`0` was never evaluated",
}


def test_every_way_through_the_code_must_be_taken(project):
    for number, body in enumerate(WAYS):
        project.module(f"m{number}.py", f"@proves('holds')\ndef f(x: int) -> int:\n    {body}\n")
        project.modelled(f"m{number}.f", "Int → Py.Result Int", ".ok")
    run = project.pytest(cases=200)
    for number, phrase in enumerate(WAYS.values()):
        assert "unexercised" in run.functions[f"m{number}.f"]["problems"]
        assert phrase in run.says(f"m{number}.f")


def test_examples_strategies_and_hooks_supply_inputs_that_no_search_would_find(project):
    project.write(
        "conftest.py",
        """
        from hypothesis import strategies as st

        def pytest_leanproof_inputs(name):
            return [{"word": "second secret"}] if name == "m.hooked" else None

        def pytest_leanproof_type(annotation, reader):
            if getattr(annotation, "__name__", "") == "Word":
                return reader.drawn(annotation, st.sampled_from(["plain", "third secret"]))
        """,
    )
    functions = {
        "given": (", examples=[('first secret',)]", "str", "first secret"),
        "hooked": ("", "str", "second secret"),
        "drawn": ("", "Word", "third secret"),
        "unaided": ("", "str", "fourth secret"),
    }
    source = "from hashlib import sha1\nfrom typing import NewType\nWord = NewType('Word', str)\n"
    for name, (examples, annotation, secret) in functions.items():
        source += (
            f"@proves('holds'{examples})\ndef {name}(word: {annotation}) -> int:\n"
            f"    if sha1(word.encode()).hexdigest() == {sha1(secret.encode()).hexdigest()!r}:\n"
            "        return 1\n    return 0\n"
        )
        project.modelled(f"m.{name}", "String → Py.Result Int", "fun _ => .ok 0")
    project.module("m.py", source)
    run = project.pytest(cases=200)
    for name, (*_, secret) in functions.items():
        assert (secret in run.says(f"m.{name}")) == (name != "unaided")
    assert "`return 1` never ran" in run.says("m.unaided")


HIDDEN = {
    "in_a_pattern": (
        *("(x: str) -> str", r"return re.sub(r'&(nbsp|ensp);\d{3}', '', x)", "String"),
        "x='&",
    ),
    "behind_a_lookbehind": (
        *("(x: str) -> str", r"return re.sub(r'(?<=Mrs\.) ', '', x)", "String", "x='Mrs. '"),
    ),
    "past_the_budget": (
        *("(x: int) -> int", "return min(x, 0) + sum(1 for _ in range(min(x, 50_000)))", "Int"),
        "x=50001",
    ),
    "in_a_small_domain": (
        "(x: Annotated[int, Interval(ge=0, le=900)]) -> int",
        *("return x + (x == 310)", "Int", "returned"),
    ),
}


def test_differences_that_no_branch_shows(project):
    source = "import re\nfrom typing import Annotated\nfrom annotated_types import Interval\n"
    for name, (signature, body, lean, _) in HIDDEN.items():
        source += f"@proves('holds')\ndef {name}{signature}:\n    {body}\n"
        project.modelled(f"m.{name}", f"{lean} → Py.Result {lean}", ".ok")
    project.module("m.py", source)
    run = project.pytest(cases=2000)
    for name, (*_, phrase) in HIDDEN.items():
        assert "drift" in run.functions[f"m.{name}"]["problems"], name
        assert phrase in run.says(f"m.{name}")
    assert run.functions["m.in_a_small_domain"]["cases"] == 901


@pytest.mark.slow
def test_a_seed_gives_the_same_run_again(shop):
    first, again, other = (
        shop.pytest("--leanproof-no-cache", f"--leanproof-seed={seed}").only["claims"]
        for seed in (7, 7, 8)
    )
    assert first == again
    assert first != other


@pytest.mark.slow
def test_strength_tells_a_tight_link_from_a_strong_claim(shop):
    shop.edit("src/shop/money.py", "min(x, hi)", "x if x < hi else hi")
    run = shop.leanproof("strength")
    assert run.code == 0
    assert "7 mutants" in run.out, run.out
    not_caught, _, unobjected = run.out.partition("Caught, but no claim objects")
    assert "+    return max(lo, x if x <= hi else hi)" in not_caught
    assert "+    return lo" in unobjected
    assert "catches 6 (86%)" in run.out


@pytest.mark.slow
def test_inputs_behind_one_that_stops_the_model_are_still_compared(project):
    project.module(
        "m.py",
        """
        @proves("holds", examples=[10**6, 7919 * 104729])
        def f(x: int) -> int:
            return 0 if x % 104729 == 0 == x % 7919 else x
        """,
    )
    project.modelled(
        "m.f",
        "Int → Py.Result Int",
        "fun x => .ok (if x = 1000 * 1000 then deep (x.toNat ^ 2) else x)",
        helpers="def deep : Nat → Int | 0 => 0 | n + 1 => deep n * 2",
    )
    run = project.pytest(cases=20)
    assert "drift" in run.only["problems"]
    assert "829348951" in run.says()
    assert run.only["cases"] == 20
