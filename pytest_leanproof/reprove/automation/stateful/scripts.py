"""The proofs that automation tries for a claim about a class, as Lean text."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from pytest_leanproof.reprove.automation.invariants import Invariant
from pytest_leanproof.reprove.automation.scripts import Goal, Plan, function_of
from pytest_leanproof.reprove.translate.text import indent

Form = Literal["views", "events", "history", "shuffled", "orders"]
_FORMS: dict[str, Form] = {
    r"Py\.shuffle": "shuffled",
    r"Py\.interleave": "orders",
    r"∀ \S+ ∈ Py\.views": "views",
    r"∀ \S+ ∈ Py\.events": "events",
}
# Namespaces of further facts for `grind`, each with what makes it of use.
_FACTS = {
    "Py.Erasing": "Py.Dict.erase",
    "Py.Defaults": ".getD",
    "Py.Popping": "Py.pop",
    "Py.Adding": "Py.Set.ofList",
}
# `grind` gets lost in how a list was drawn from the history.
_FORGETTING = "repeat (generalize List.filterMap _ past = items; fail_if_success clear items)"
_SPLIT_ON_OUTCOME = (
    "split <;> try (rename_i matched; refine Py.Leaves.matched matched ?_; clear matched)"
)
_HISTORY = (
    "List.filterMap_append, List.filterMap_cons, List.filterMap_nil, List.zipIdx_append,\n"
    "  List.zipIdx_cons, List.zipIdx_nil, List.map_append, List.filter_append, List.append_nil"
)
# The steps of `ClassGoal.direct`. One to which a person has added an invariant or a line is not.
ATTEMPT = (
    r"refine Py\.Leaves\.(orders |.*\(fun (_ |a b )+=> (True|a = b)\) ).*"
    r"(\s+(case' \w+ => intro |simp \[Py|simp only \[Py|all_goals (clear|simp only|repeat)"
    r"|open Py|List\.zipIdx|\| (with_reducible|split|omega|\(first)|repeat first).*)+"
)


def form_of(statement: str) -> Form:
    return next((form for sign, form in _FORMS.items() if re.search(sign, statement)), "history")


def premises_of(statement: str) -> list[str]:
    """A name for each assumption that comes before the call of `f`."""
    head = re.split(r"= \.ok \S+ →", statement.partition(": Prop :=")[2])[0]
    names, depth, start = [], 0, 0
    for sign in re.finditer(r'"(?:\\.|[^"\\])*"|[()→]', head):
        depth += {"(": 1, ")": -1}.get(sign[0], 0)
        if sign[0] == "→" and not depth:
            names.append("chosen" if "(∀ call ∈ " in head[start : sign.start()] else "_")
            start = sign.end()
    return names


def _first(tactics: Sequence[str]) -> str:
    return "first" + "".join(f"\n  | {indent(each).lstrip()}" for each in tactics)


@dataclass(frozen=True)
class ClassGoal(Goal):
    """Its first invariant is that of the object. Any others are for the loops of its methods."""

    patience: ClassVar[float] = 0.35

    form: Form = "views"
    premises: tuple[str, ...] = ()
    can_raise: bool = False  # whether the model uses `Py.tryCall`
    catches: bool = False
    has_floats: bool = False
    reads_history: bool = False
    facts: tuple[str, ...] = ()  # namespaces to open for `grind`

    @property
    def opening(self) -> tuple[str, ...]:
        later = ["again", "reran"] * (self.form == "shuffled")
        return (" ".join(["intro", *self.inputs, *self.premises, "trace", "ran", *later]),)

    @property
    def _unfolding(self) -> str:
        kept = ("model", *self.tables)
        return ", ".join(each for each in self.definitions[1:] if each not in kept)

    def _paths(self, loops: Sequence[str]) -> list[str]:
        """As `py_paths`, but it simplifies only after a step that can bring something new."""
        rules = [
            "Py.Leaves.pair",
            "↓Py.Leaves.branch",
            *["↓Py.Leaves.tried"] * self.can_raise,
            "and_imp",
        ]
        if self.reads_history:
            rules.append(_HISTORY)
        rules += ["view"] * bool(loops)
        plain = f"repeat first | simp only [{', '.join(rules)}] | py_simp"
        # Nothing is known of floats, but a claim may hold whatever they come to.
        steps = [*reversed(loops), *["with_reducible apply Py.Leaves.whatever"] * self.has_floats]
        steps.append(_SPLIT_ON_OUTCOME if self.catches else "split")
        choices = [
            "with_reducible first | assumption | intro _ | refine And.intro ?_ ?_",
            f"({_first(steps)}) <;>\n  {plain}" if steps != ["split"] else f"split <;> {plain}",
            "omega",
        ]
        return [
            f"all_goals {plain}",
            *[f"all_goals {_FORGETTING}"] * (self.form == "history"),
            f"all_goals repeat' {_first(choices)}",
        ]

    def at_once(self) -> str | None:
        return None

    def direct(self) -> Plan:
        return self.by_invariants([])

    def by_invariants(self, invariants: Sequence[Invariant], *, numbered: bool = False) -> Plan:
        numbers = itertools.count() if numbered else None
        functions = [function_of(each, numbers) for each in invariants]
        loops = [f"{each.tactic} {f}" for each, f in zip(invariants, functions, strict=True)][1:]
        chosen = "chosen" if "chosen" in self.premises else "(fun _ _ => trivial)"
        if self.form == "orders":
            steps = [
                "refine Py.Leaves.orders ran (Py.interleave_mem _ _) ?_ <;> clear ran trace",
                "simp [Py.interleavings, Py.picks]",
                "simp only [Py.Leaves.after]",
            ]
        elif self.form == "shuffled":
            alike = functions[0] if functions else "(fun a b => a = b)"
            steps = [
                f"refine Py.Leaves.shuffled ran {chosen} reran {alike} ?_ ?_ ?respected ?commute",
                "all_goals clear ran reran trace again",
                "case' respected => intro a b call; cases call",
                "case' commute => intro self one other; cases one <;> cases other",
            ]
        else:
            past = "past " * (self.form == "history")
            also = functions[0] if functions else f"(fun _ {'_ ' * bool(past)}_ => True)"
            steps = [
                f"refine Py.Leaves.{self.form} ran {chosen} {also} ?_ ?kept <;> clear ran trace",
                f"case' kept => intro {past}self call; cases call",
            ]
        steps += [
            f"all_goals simp only [{self._unfolding}, false_implies, implies_true]",
            *self._paths(loops),
        ]
        if self.facts:
            steps.append(f"open {' '.join(self.facts)} in")
        return Plan((*self.opening, *steps), tuple(f"{each}.eq_def" for each in self.tables))

    def other_plans(self) -> Iterator[Plan]:
        return iter(())


def class_goal(goal: Goal, statement: str, model: str, inputs: Sequence[str]) -> ClassGoal:
    return ClassGoal(
        **vars(dataclasses.replace(goal, inputs=tuple(inputs))),
        form=form_of(statement),
        premises=tuple(premises_of(statement)),
        can_raise="Py.tryCall " in model,
        reads_history="Py.events" in statement and form_of(statement) in ("history", "orders"),
        catches=bool(re.search(r"\| \.error (_|\.|\()", model)),
        has_floats="Py.Float." in model,
        facts=tuple(name for name, sign in _FACTS.items() if sign in model + statement),
    )
