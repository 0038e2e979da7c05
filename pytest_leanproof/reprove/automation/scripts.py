"""The proofs that automation tries, as Lean text."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from pytest_leanproof.reprove.automation.invariants import Invariant

# Each tries to close one goal about integers and lists. The cheapest and shortest come first.
CLOSERS = (
    "grind",
    "(simp_all <;> grind)",
    "(simp_all [← String.toList_inj] <;> grind)",
    "(open Py.Products in grind)",
    "(py_simp at * <;> grind)",
    "(grind (splits := 20) (gen := 10))",
)
LEFT_OPEN = "all_goals try grind"
_GRIND = re.compile(r"\bgrind( \(\w+ := \d+\))*")


def either(tactics: Sequence[str]) -> str:
    return tactics[0] if len(tactics) == 1 else f"first | {' | '.join(tactics)}"


def function_of(invariant: Invariant, numbers: Iterator[int] | None) -> str:
    """With `numbers`, each part is wrapped so that an open goal shows which one it is."""
    parts = [
        f"Py.Guess {next(numbers)} ({part.text})" if numbers else part.text
        for part in invariant.parts
    ]
    body = " ∧ ".join(parts) or "True"
    body = f" {body}" if len(body) < 50 else "\n  " + " ∧\n".join(parts).replace("\n", "\n  ")
    return f"(fun {invariant.binders} =>{body})"


@dataclass(frozen=True)
class Plan:
    """Steps that take a claim apart. A closer then has to deal with each goal that is left."""

    steps: tuple[str, ...]
    hints: tuple[str, ...] = ()  # for `grind`

    def script(self, closing: str) -> str:
        if self.hints:
            closing = _GRIND.sub(lambda call: f"{call[0]} [{', '.join(self.hints)}]", closing)
        return "\n".join([*self.steps, closing]).replace("\n", "\n  ")

    def closed_by(self, closers: Sequence[str]) -> str:
        return self.script(f"all_goals {either(closers)}")


@dataclass(frozen=True)
class Goal:
    """A claim, and what a proof of it can name."""

    patience: ClassVar[float] = 1  # the share of the search's time that it gets

    definitions: tuple[str, ...]  # to unfold: the claim, the model, and what they use
    recursive: tuple[str, ...]
    inputs: tuple[str, ...]
    lists: tuple[str, ...]
    finite: tuple[str, ...]  # inputs with few values
    tables: tuple[str, ...] = ()  # those definitions that give a value for each member of an enum

    @property
    def opening(self) -> tuple[str, ...]:
        claim, *others = self.definitions
        intro = [f"intro {' '.join(self.inputs)}"] if self.inputs else [f"unfold {claim}"]
        return (*intro, f"simp only [{', '.join(others)}]")

    def at_once(self) -> str | None:
        """One call of `grind`, which costs every later run far less than one for each path."""
        unfolded = tuple(each for each in self.definitions if each not in self.tables)
        steps = (*replace(self, definitions=unfolded).opening, "try py_simp")
        hints = f" [{', '.join(self.tables)}]" * bool(self.tables)
        return Plan(steps).closed_by([f"grind{hints}"])

    def direct(self) -> Plan:
        return Plan((*self.opening, "py_paths"))

    def by_invariants(self, invariants: Sequence[Invariant], *, numbered: bool = False) -> Plan:
        numbers = itertools.count() if numbered else None
        tactics = [f"{each.tactic} {function_of(each, numbers)}" for each in invariants]
        if len(tactics) == 1:
            return Plan((*self.opening, f"py_paths using {tactics[0]}"))
        choices = "".join("\n  | " + each.replace("\n", "\n  ") for each in reversed(tactics))
        return Plan((*self.opening, f"py_paths using first{choices}"))

    def other_plans(self) -> Iterator[Plan]:
        inputs = " ".join(self.inputs)
        for name in self.recursive:
            on_fuel = (
                "try py_simp",
                "generalize enough : Py.depth _ = fuel",
                "replace enough := enough ▸ Py.lt_depth _",
                f"induction fuel generalizing {inputs}",
                "· omega",
                "rename_i fuel ih",
                f"unfold {name}",
                "py_paths using (apply Py.Ensures.weaken; apply ih)",
            )
            yield Plan((*self.opening, *on_fuel))
            yield Plan(
                (*self.opening, "try py_simp", f"fun_induction {name}", "all_goals py_paths")
            )
        if self.finite:
            cases = " <;> ".join(f"cases {name}" for name in self.finite)
            yield Plan((*self.opening, f"{cases} <;> py_paths"))
        for name in self.lists:
            others = " ".join(each for each in self.inputs if each != name)
            induction = f"induction {name}" + f" generalizing {others}" * bool(others)
            unfolded = f" <;> simp only [{', '.join(self.recursive)}]" * bool(self.recursive)
            yield Plan((*self.opening, "try py_simp", induction + unfolded))
