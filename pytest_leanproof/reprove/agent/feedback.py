"""What is wrong with a function's files, for whoever is writing them."""

import textwrap
from collections.abc import Mapping, Sequence

from pytest_leanproof.checker.names import identifier
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.gate.verdict import Problem
from pytest_leanproof.reprove.agent import checks
from pytest_leanproof.reprove.agent.prompts import cut, prompt
from pytest_leanproof.reprove.agent.workbench import files_of

_MOST_PROBLEMS = 6
_LONGEST = 14_000


def problems_for(job: str, evidence: Evidence) -> list[Problem]:
    """Only what the job is about, since the rest may only follow from it."""
    if job == "state":
        found = checks.problems_of_statements(evidence)
    elif job == "model":
        found = checks.problems_of_model(evidence)
    else:
        # A claim that the code breaks needs a refutation in place of its theorem.
        broken = {name for name, claim in evidence.claims.items() if claim.counterexample}
        found = checks.problems_of_proofs(evidence)
        found = [each for each in found if each.status != "unproved" or each.claim not in broken]
    # Lean's own messages first, in the order of the file.
    return sorted(found, key=lambda problem: (problem.line is None, problem.line))


def feedback(job: str, evidence: Evidence) -> str:
    """Paths are from the project's root."""
    folder, problems = evidence.folder, problems_for(job, evidence)
    texts = {folder.shown(folder.path / n): t for n, t in files_of(evidence.texts).items()}
    parts = [prompt(f"now_{job}"), *listed(problems, texts)]
    if job == "state" and evidence.texts.spec is None:
        parts.append(
            f"There is no {folder.file('spec')} yet, to state {', '.join(evidence.claims)}."
        )
    if job == "model" and evidence.texts.model is None:
        parts.append(f"There is no {folder.file('model')} yet.")
    if job == "prove":
        parts += filter(None, (_advice(evidence, each) for each in problems))
        parts += _unconfirmed_refutations(evidence)
        if done := checks.claims_that_are(evidence, "proved", "bounded", "falsified"):
            parts.append(f"Settled so far: {', '.join(sorted(done))}.")
    return cut("\n\n".join(parts), _LONGEST)


def listed(problems: Sequence[Problem], texts: Mapping[str, str]) -> list[str]:
    """Each message, and the line that it is about."""
    blocks = []
    for problem in problems[:_MOST_PROBLEMS]:
        lines = texts.get(problem.path or "", "").split("\n")
        number = problem.line or 0
        quoted = f"\n{number} | {lines[number - 1]}" if 0 < number <= len(lines) else ""
        blocks.append(problem.message + quoted)
    if len(problems) > _MOST_PROBLEMS:
        blocks.append(f"... and {len(problems) - _MOST_PROBLEMS} more, which may follow from these")
    return blocks


def in_scratch(text: str, evidence: Evidence) -> str:
    """With the function's files named as they are in an agent's folder."""
    return text.replace(f"{evidence.folder.shown(evidence.folder.path)}/", "")


def headline(job: str, evidence: Evidence) -> str:
    first = next((each.message for each in problems_for(job, evidence)), f"{job} is unfinished")
    return textwrap.shorten(in_scratch(first, evidence), 110)


def _advice(evidence: Evidence, problem: Problem) -> str | None:
    claim = evidence.claims.get(problem.claim or "")
    if claim is None:
        return None
    if problem.status == "counterexample" and claim.counterexample:
        inputs = claim.counterexample.lean_inputs
        return prompt(
            "refute",
            claim=identifier(claim.name),
            bug=identifier(f"bug_{claim.name}"),
            inputs=inputs or "_",
        )
    return problem.remedy if problem.status == "rejected" else None


def _unconfirmed_refutations(evidence: Evidence) -> list[str]:
    return [
        prompt("unconfirmed", bug=f"bug_{name}")
        for name, claim in evidence.claims.items()
        if claim.statement and claim.statement.bug == "proved" and not claim.counterexample
    ]
