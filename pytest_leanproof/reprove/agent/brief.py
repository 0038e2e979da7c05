"""The task for one function. This is all of the project that an agent is shown."""

import ast
import difflib
from collections.abc import Iterator
from pathlib import Path

from pytest_leanproof.gate.decide import is_approved
from pytest_leanproof.gate.evidence import ClaimEvidence, Evidence
from pytest_leanproof.reprove.agent.checks import CLIMBING, standing_approval
from pytest_leanproof.reprove.agent.prompts import cut, fenced, prompt
from pytest_leanproof.reprove.agent.scratch import Files
from pytest_leanproof.reprove.agent.workbench import Workbench
from pytest_leanproof.source.classes import strings_in
from pytest_leanproof.source.fingerprint import Reach, source_of
from pytest_leanproof.source.foreign import source_texts
from pytest_leanproof.source.module import Function, Unit
from pytest_leanproof.store.folder import Texts
from pytest_leanproof.store.package import lean_package

SOURCE = "source.py"
_MOST_FOREIGN = 30
_LONGEST_PART = 30_000


def python_source(workbench: Workbench) -> str:
    """The function, what it and its claims reach, and the installed Python that it runs."""
    job, index = workbench.job, workbench.job.bench.index
    with workbench.trial(Texts()) as trial:
        workbench.sample(trial)
        entered = [
            place for place in trial.code.entered if not index.project.is_first_party(place[0])
        ]
    modules = ((index.module(path), line) for path, line in entered[:_MOST_FOREIGN])
    foreign = [unit for module, line in modules if module for unit in module.units_at(line)]
    foreign += [constant for unit in foreign for constant in _constants_of(unit)]
    of_claims = Reach(index).add_code(
        job.declaration.module(index),
        (node for claim in job.declaration.claims for node in claim.arguments.values()),
    )
    units = dict.fromkeys([*workbench.reached.reach.units, *of_claims.units, *foreign])
    return "\n".join(f"{_shown(unit)}\n" for unit in units if unit.owner not in units)


def _constants_of(unit: Unit) -> Iterator[Unit]:
    names = (n.id for node in unit.nodes for n in ast.walk(node) if isinstance(n, ast.Name))
    for name in names:
        used = unit.module.units.get(name)
        if used and not any(isinstance(node, Function | ast.ClassDef) for node in used.nodes):
            yield used


def _shown(unit: Unit) -> str:
    if unit.nodes:
        return f"# {unit.dotted}\n{source_of(unit)}"
    return f"# {unit.dotted} is an import of {', '.join(map(str, unit.imports))}"


def references(evidence: Evidence, source: str) -> Files:
    """The files that an agent may read, beside those that it works on."""
    package = lean_package()
    library = sorted(Path(package, "LeanProof").rglob("*.lean"))
    return {
        SOURCE: source,
        **{p.relative_to(package).as_posix(): p.read_text(encoding="utf-8") for p in library},
        **_imported(evidence),
        **{f"program/{name}": text for name, text in _programs(evidence).items()},
    }


def brief(job: str, evidence: Evidence, source: str, files: Files) -> str:
    """`files` are by the names that the reader knows them by."""
    sections = [
        prompt("task", name=evidence.declaration.name),
        *(prompt(each) for each in CLIMBING[CLIMBING.index(job) :]),
        f"## The Python\n\n{fenced(cut(source, _LONGEST_PART), 'python')}",
    ]
    sections += _about_its_kind(evidence)
    if edits := _edits(evidence):
        sections.append(f"## What changed since it was pinned\n\n{fenced(edits, 'diff')}")
    claims = (_claim_line(evidence, claim) for claim in evidence.claims.values())
    sections.append("## The claims\n\n" + "\n".join(claims))
    if evidence.signature and evidence.signature.parameters:
        sections.append(f"Code and model are compared on: {evidence.signature.domain()}")
    return "\n\n".join([*sections, shown_files(files), prompt("lean")])


def _about_its_kind(evidence: Evidence) -> Iterator[str]:
    """What a class, a command or a contract needs beyond a plain function."""
    if evidence.declaration.is_class:
        yield prompt("class")
    if programs := _programs(evidence):
        yield from (prompt("command"), shown_files(programs))
    if any("using" in claim.arguments for claim in evidence.declaration.claims):
        models = _imported(evidence)
        yield "\n\n".join(filter(None, (prompt("contract"), shown_files(models))))


def _programs(evidence: Evidence) -> Files:
    return source_texts(evidence.folder.project, strings_in(evidence.declaration.option("sources")))


def _imported(evidence: Evidence) -> Files:
    return {
        f"imported/{path.relative_to(evidence.folder.proofs).as_posix()}": text
        for path, text in evidence.loaded.imported.items()
        if text is not None
    }


def shown_files(files: Files) -> str:
    return "\n\n".join(
        f"## {name}\n\n{fenced(cut(text, _LONGEST_PART), name.rpartition('.')[2])}"
        for name, text in files.items()
    )


def _edits(evidence: Evidence) -> str:
    lines: list[str] = []
    for name in evidence.changed_code() if evidence.pin.model else ():
        old, new = (getattr(c.get(name), "source", "") for c in (evidence.pin.code, evidence.code))
        lines += difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, lineterm="")
    return cut("\n".join(lines), _LONGEST_PART) if lines else ""


def _claim_line(evidence: Evidence, claim: ClaimEvidence) -> str:
    if claim.statement:
        state = "approved" if is_approved(evidence, claim) else "stated, and waits for approval"
    elif approval := standing_approval(evidence, claim):
        state = f"its approved statement is missing. Restore it:\n{fenced(approval.statement)}"
    else:
        state = "has no statement yet"
    if claim.info.is_bounded:
        state += "; it is checked up to its bound, and needs no theorem"
    return f"- `{claim.name}`: {claim.text} ({state})"
