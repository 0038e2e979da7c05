"""Refuses Lean files that change the question, before they are written and again after."""

from pytest_leanproof.checker.loaded import Loaded
from pytest_leanproof.gate.evidence import Evidence
from pytest_leanproof.reprove.agent.checks import standing_approval
from pytest_leanproof.reprove.agent.feedback import in_scratch
from pytest_leanproof.reprove.agent.scratch import Files, Refused
from pytest_leanproof.reprove.agent.workbench import Workbench, texts_of


def fixed_statements(evidence: Evidence) -> dict[str, str]:
    """The meaning of each statement that is not the agent's to write."""
    meanings = {}
    for name, claim in evidence.claims.items():
        if claim.statement and evidence.signature_fits:
            meanings[name] = claim.statement.meaning
        elif approval := standing_approval(evidence, claim):
            meanings[name] = approval.meaning
    return meanings


class Screen:
    """`start` are the files that the agent is given, and `evidence` is about them."""

    def __init__(self, workbench: Workbench, evidence: Evidence, start: Files) -> None:
        self.workbench, self.evidence, self.start = workbench, evidence, start
        self.fixed = fixed_statements(evidence)
        own = {(*evidence.folder.parts, name) for name in ("Spec", "Model")}
        self._imports = own | self._imported_by(start)
        self._passed: Files | None = None

    def _imported_by(self, files: Files) -> set[tuple[str, ...]]:
        texts = (text for name, text in files.items() if name.endswith(".lean"))
        replies = (self.workbench.checker.ask({"op": "imports", "text": text}) for text in texts)
        return {tuple(module) for reply in replies for module in reply}

    def __call__(self, files: Files) -> None:
        if files in (self._passed, self.start):
            return
        # First, since loading would read the imported file from the user's project.
        if added := self._imported_by(files) - self._imports:
            raise Refused(f"a new import is not allowed: {', '.join(map('.'.join, sorted(added)))}")
        loaded = self.workbench.load(texts_of(files))
        for note in loaded.notes:
            if note.status == "rejected" and not self._was_there(note.path, note.message, files):
                where = in_scratch(note.path, self.evidence)
                raise Refused(f"{where}:{note.line}: {note.message}")
        if files["Spec.lean"] != self.start["Spec.lean"]:
            self._require_statements(loaded)
        self._passed = files

    def _was_there(self, path: str, message: str, files: Files) -> bool:
        """A refusal in a file that has not been touched yet must not block edits to the others."""
        name = in_scratch(path, self.evidence)
        earlier = (note.message for note in self.evidence.loaded.notes)
        return files.get(name) == self.start.get(name) and message in earlier

    def _require_statements(self, loaded: Loaded) -> None:
        for name, meaning in self.fixed.items():
            statement = loaded.statements.get(name)
            if statement is None and self.evidence.claims[name].statement:
                error = next((f" Lean says: {note.message}" for note in loaded.notes), "")
                raise Refused(f"the statement of claim {name} would be gone.{error}")
            if statement and statement.meaning != meaning:
                raise Refused(
                    f"the statement of claim {name} would mean something else. Only a person may "
                    "change it. Put your own definitions in Model.lean or Proofs.lean."
                )
