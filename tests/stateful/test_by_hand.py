"""Classes whose Lean files are written by hand, as docs/classes.md describes them."""

import pytest

STACK = """
@proves("bounded", lambda self, capacity: len(self.items) <= capacity)
@proves("counts", "pushed is the number of pushes that returned", unchecked="one thread only")
class Stack:
    def __init__(self, capacity: int) -> None:
        if capacity < 0:
            raise ValueError
        self._capacity = capacity
        self.items: list[int] = []
        self.pushed = 0

    @proves("on_top", lambda x, after: after.items[0] == x, raises=OverflowError)
    def push(self, x: int) -> None:
        if len(self.items) >= self._capacity:
            raise OverflowError
        self.items.insert(0, x)
        self.pushed += 1

    def pop(self) -> int:
        return self.items.pop(0)
"""
STACK_LEAN = {
    "spec": """
    inductive Call where
      | pop
      | push (x : Int)
      deriving DecidableEq
    inductive Reply where
      | pop (result : Int)
      | push
      deriving DecidableEq
    structure View where
      items : List Int
      pushed : Int
    abbrev Sig := Int → List Call → Py.Result (Py.Trace Reply View)

    def Claim.bounded (f : Sig) : Prop :=
      ∀ capacity calls trace, f capacity calls = .ok trace →
        ∀ self ∈ Py.views trace, self.items.length ≤ capacity
    def Claim.on_top (f : Sig) : Prop :=
      ∀ capacity calls trace, f capacity calls = .ok trace → ∀ e ∈ Py.events calls trace,
        match e.call with
        | .push x => e.reply = .error .OverflowError ∨ e.after.items.head? = some x
        | _ => True
    def Claim.counts (f : Sig) : Prop :=
      ∀ capacity calls trace, f capacity calls = .ok trace →
        (Py.lastView trace).pushed = (Py.events calls trace).countP (·.reply = .ok .push)
    """,
    "model": """
    def step (capacity : Int) (s : View) : Call → Py.Result Reply × View
      | .push x =>
        if s.items.length ≥ capacity then (.error .OverflowError, s)
        else (.ok .push, ⟨x :: s.items, s.pushed + 1⟩)
      | .pop => match s.items with
        | [] => (.error .IndexError, s)
        | top :: items => (.ok (.pop top), { s with items })
    def model : Sig := fun capacity =>
      Py.run (if capacity < 0 then .error .ValueError else .ok ⟨[], 0⟩) (step capacity) id
    """,
    "proofs": """
    theorem bounded : Claim.bounded model := fun capacity _ _ ran =>
      Py.run_views ran (fun s => s.items.length ≤ capacity) (by grind)
        (by intro s call; cases call <;> grind [step]) (by simp)
    theorem on_top : Claim.on_top model := fun _ _ _ ran =>
      Py.run_events ran (fun _ => True) (by simp) (by simp) (by grind [step])
    theorem counts : Claim.counts model := by
      intro capacity calls trace ran
      obtain ⟨s, counted, shown⟩ := Py.run_history ran
        (fun past s => s.pushed = past.countP (·.reply = .ok .push)) (by grind)
        (by intro past s call; cases call <;> grind [step])
      rwa [shown]
    """,
}


@pytest.fixture
def stack(project):
    project.module("things.py", STACK)
    project.lean("things.Stack", **STACK_LEAN)
    return project


@pytest.mark.slow
def test_a_class_is_pinned_and_its_edits_are_judged(stack):
    run = stack.pin(cases=600)
    assert {claim["outcome"] for claim in run.only["claims"]} == {"proved"}
    assert run.only["cases"] == 600
    assert [c["unchecked"] for c in run.only["claims"] if c["name"] == "counts"] == [
        ["one thread only"]
    ]

    stack.edit("things.py", "self.items.pop(0)", "self.items.pop()")
    run = stack.pytest(cases=600).expect(
        "drift", "stack.pop()  # returned 0", "The model returns 1"
    )
    assert run.says().count("stack.push(") == 2

    stack.edit("things.py", ">= self._capacity", "> self._capacity")
    script = "from things import Stack\nstack = Stack(capacity=0)\nstack.push(x=0)\n# It returned"
    stack.pytest(cases=600).expect("counterexample", script)

    stack.edit("things.py", "one thread only", "any thread")
    assert "claim counts has changed in Python" in stack.pytest(cases=100).says()


@pytest.mark.slow
def test_a_rule_about_calls_that_never_happen_is_vacuous(stack):
    stack.edit("proofs/things/Stack/Spec.lean", "| .push x => e", "| .push x => x < x → e")
    stack.pytest(cases=300).expect("rejected", "claim on_top may be vacuous")


REGISTRY = """
@proves("none_lost", "two conversations that start at once are both saved", known_bug="a race")
class Registry:
    def __init__(self) -> None:
        self.saved: list[str] = []
        self._copies: dict[str, list[str]] = {}

    def read(self, name: str) -> None:
        self._copies[name] = list(self.saved)

    def write(self, name: str) -> None:
        self.saved = [name, *self._copies.get(name, [])]
"""


def test_the_shortest_bad_order_of_the_model_is_replayed_on_the_object(project):
    project.module("things.py", REGISTRY.replace(', known_bug="a race"', ""))
    project.lean(
        "things.Registry",
        spec="""
        inductive Call where
          | read (name : String)
          | write (name : String)
        inductive Reply where
          | read
          | write
        structure View where
          saved : List String
        abbrev Sig := List Call → Py.Result (Py.Trace Reply View)
        def Claim.none_lost (f : Sig) : Prop := ∀ a b schedule trace,
          f (Py.interleave schedule [[.read a, .write a], [.read b, .write b]]) = .ok trace →
            a ∈ (Py.lastView trace).saved ∧ b ∈ (Py.lastView trace).saved
        """,
        model="""
        abbrev State := List String × List (String × List String)
        def step (s : State) : Call → Py.Result Reply × State
          | .read name => (.ok .read, s.1, (name, s.1) :: s.2)
          | .write name => (.ok .write, name :: (s.2.lookup name).getD [], s.2)
        def model : Sig := Py.run (.ok ([], [])) step (⟨·.1⟩)
        """,
        proofs="",
    )
    run = project.approve_and_reprove(cases=300).expect("counterexample")
    steps = [line.partition("(")[0] for line in run.says().splitlines() if "registry." in line]
    assert steps[:4] == ["registry.read", "registry.read", "registry.write", "registry.write"]
    assert run.only["claims"][0]["outcome"] == "falsified"
    assert "theorem bug_none_lost" in project.read("proofs/things/Registry/Proofs.lean")
