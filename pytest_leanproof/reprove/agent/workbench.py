"""Runs Lean and the real code on candidate files for one function. It saves nothing."""

import dataclasses
import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from pytest_leanproof.checker.client import NoAnswer
from pytest_leanproof.checker.loaded import Loaded, Note
from pytest_leanproof.differential.draw import Constants, Draw
from pytest_leanproof.differential.outcomes import describe
from pytest_leanproof.differential.shapes import modelled_signature
from pytest_leanproof.differential.shrink import size
from pytest_leanproof.differential.trial import Allowance, Observation, Trial
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.gate.reaching import ReachedCode
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.inputs import inputs_within, read_inputs
from pytest_leanproof.reprove.agent.interface import Tool
from pytest_leanproof.reprove.agent.lean_tools import goal_tool, schema, search_tool
from pytest_leanproof.reprove.agent.scratch import Files
from pytest_leanproof.reprove.automation.blocks import block_named
from pytest_leanproof.reprove.job import Job
from pytest_leanproof.store.folder import FILE_NAMES, Texts

ROLES = {name: role for role, name in FILE_NAMES.items() if role != "pin"}
_MOST_RUN = 50
_SAMPLE = 300
_MOST_CHANGES = 3
_MOST_FRESH_ROUNDS = 8


def files_of(texts: Texts) -> Files:
    return {name: getattr(texts, role) or "" for name, role in ROLES.items()}


def texts_of(files: Files) -> Texts:
    return Texts(**{role: files[name] for name, role in ROLES.items()})


class Workbench:
    def __init__(self, job: Job) -> None:
        self.job, self.checker = job, job.bench.checker
        self.reached = ReachedCode(job.declaration, job.bench.index, job.evidence.pin)
        # Tried in every examination: a difference that was seen once cannot be passed by luck.
        self.inputs: dict[str, None] = {}
        self._confirmed: set[str] = set()
        self._fresh_rounds = 1
        self._remember_findings(job.evidence)
        # The last examination with the run's own seed, and how many inputs were known after it.
        self._last = job.evidence, len(self.inputs)

    def remember(self, cases: Iterable[Wire]) -> None:
        self.inputs.update(dict.fromkeys(json.dumps(case, ensure_ascii=False) for case in cases))

    def _remember_findings(self, evidence: Evidence) -> None:
        self.remember(each.case for each in evidence.findings if each.case is not None)
        for claim in evidence.claims.values():
            self.remember(claim.counterexample.cases if claim.counterexample else ())

    def examine(self, texts: Texts, *, seed: int | None = None) -> Evidence:
        """What the gate finds of these Lean files, beside the pin that is on disk."""
        on_disk = self.job.evidence
        assert on_disk.signature
        for name in on_disk.claims:
            if refutation := block_named(texts.proofs or "", f"bug_{name}"):
                self.remember(inputs_within(refutation.text, on_disk.signature.arguments))
        texts = dataclasses.replace(texts, pin=on_disk.texts.pin)
        last, known = self._last
        if seed is None and (last.texts, known) == (texts, len(self.inputs)):
            return last
        pin = dataclasses.replace(on_disk.pin, inputs=(*on_disk.pin.inputs, *self.inputs))
        found = self.job.examine(texts.with_pin(pin), seed=seed)
        evidence = dataclasses.replace(found, texts=texts, pin=on_disk.pin)
        self._remember_findings(evidence)
        if seed is None:
            self._last = evidence, len(self.inputs)
        return evidence

    def examine_afresh(self, texts: Texts) -> Evidence:
        """Like `examine`, but a model must also agree on inputs that nobody has seen."""
        evidence = self.examine(texts)
        if not checks.agrees(evidence) or evidence.loaded.model_meaning in self._confirmed:
            return evidence
        for _ in range(self._fresh_rounds):
            fresh = self.examine(texts, seed=secrets.randbits(63))
            if not checks.agrees(fresh):
                # One search missed what another found, so a later one may miss it too.
                self._fresh_rounds = min(2 * self._fresh_rounds, _MOST_FRESH_ROUNDS)
                return fresh
        self._confirmed.add(evidence.loaded.model_meaning)
        broken = (name for name, claim in fresh.claims.items() if claim.counterexample)
        return evidence if all(evidence.claims[name].counterexample for name in broken) else fresh

    def load(self, texts: Texts, probes: Sequence[tuple[str, int, int]] = ()) -> Loaded:
        claims = list(self.job.evidence.claims)
        return self.checker.load(self.job.folder, texts, claims, probes=probes)

    def probe(self, files: Files, name: str, line: int, column: int) -> Iterable[Note]:
        return self.load(texts_of(files), [(ROLES.get(name, ""), line, column)]).notes

    @contextmanager
    def trial(self, texts: Texts) -> Iterator[Trial]:
        """With the model in `texts`, if that runs."""
        loaded = self.load(dataclasses.replace(texts, proofs=None)) if texts.spec else Loaded()
        with self.job.bench.real_code(self.reached.request()) as code:
            signature = code.description.signature
            modelled = modelled_signature(signature, loaded) if loaded.runs else None
            code.select(None, (modelled or signature).changed)
            model = self.checker.run if modelled else None
            draw = Draw("0", Constants())
            yield Trial(code, modelled or signature, model, draw, Allowance(_SAMPLE, 10))

    def sample(self, trial: Trial) -> list[Observation]:
        cases = [trial.arguments.generate(trial.draw) for _ in range(_SAMPLE)]
        return [seen for seen in trial.execute(cases) if seen]

    def run(self, texts: Texts, inputs: list[str]) -> str:
        """Each input is the arguments of a call, as Python."""
        if any(claim.info.effects for claim in self.job.evidence.claims.values()):
            raise LeanProofError("this function has effects, so it is not run on chosen inputs")
        lines = []
        with self.trial(texts) as trial:
            for case in trial.code.call(read_inputs, inputs[:_MOST_RUN]):
                [seen] = trial.observe([case], guided=True)
                self.remember([case])
                lines.append(
                    f"{self._call(trial, seen)} {describe(seen.outcome, trial.signature)}; "
                    f"the model {_modelled(trial, seen)}"
                )
        return "\n".join(lines)

    def _call(self, trial: Trial, seen: Observation) -> str:
        return trial.signature.call_text(self.job.declaration.qualname, seen.case, seen.outcome)

    def changes_since(self, old: Evidence) -> list[str]:
        """The smallest inputs on which the code no longer does what the old model did."""
        cases = [each.case for each in old.findings if each.kind == "differs"]
        if not cases:
            return []
        with self.trial(old.texts) as trial:
            observed = {repr(s.case): s for s in (*trial.observe(cases), *self.sample(trial))}
            differing = [s for s in observed.values() if ("differs", "") in trial.kinds(s)]
        differing.sort(key=lambda seen: size(trial.arguments, seen.case))
        return [
            f"{self._call(trial, seen)} {describe(seen.modelled, trial.signature)}, and now "
            f"{describe(seen.outcome, trial.signature, past=False)}"
            for seen in differing[:_MOST_CHANGES]
        ]

    def tools(self, files: Callable[[], Files]) -> list[Tool]:
        run = Tool(
            "run",
            "Run the real Python function and the model on inputs. Each input is the arguments of "
            "a call, as Python literals, such as: 3, 'ab', limit=2. Later checks try them too.",
            schema(["inputs"], inputs={"type": "array", "items": {"type": "string"}}),
            lambda given: self.run(texts_of(files()), given["inputs"]),
        )
        return [goal_tool(self.probe, files), run, search_tool(self.checker)]


def _modelled(trial: Trial, seen: Observation) -> str:
    if seen.modelled is None:
        return "was not run" if trial.model else "does not run yet"
    if isinstance(seen.modelled, NoAnswer):
        return f"gives no answer: {seen.modelled.reason}"
    return "agrees" if trial.agrees(seen) else describe(seen.modelled, trial.signature, past=False)
