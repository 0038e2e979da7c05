"""An agent that a project adds through the hook. It writes without asking, one turn a try."""

import json
from pathlib import Path

OWN_AGENT = """
import contextlib, json, pathlib

class Scripted:
    dollars = 0.0

    @contextlib.contextmanager
    def start(self, session):
        self.session, self.turns = session, json.loads(pathlib.Path("../turns.json").read_text())
        yield self

    def send(self, message):
        for name, text in self.turns.pop(0).items():
            (self.session.folder / name).write_text(text)

def pytest_leanproof_agent(name):
    return Scripted() if name == "scripted" else None
"""


def play(project, *turns):
    project.write("conftest.py", OWN_AGENT)
    project.write("../turns.json", json.dumps(turns))
    tries = f"--leanproof-tries={len(turns)}"
    return project.pytest("--reprove", "--leanproof-agent=scripted", tries, cases=300)


def transcript(run):
    return Path(run.only["agent"]["transcript"]).read_text(encoding="utf-8")
