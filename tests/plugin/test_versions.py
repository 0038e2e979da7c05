"""One pass through all that differs between versions of Python and pytest, for the matrix."""

from xml.etree import ElementTree

from repositories import TOOLBOX, on_a_branch

NEW = """
@proves("fits", lambda limit, result: len(result) <= limit, assuming=lambda limit: limit >= 0)
def cut(text: str, limit: int) -> str:
    return text[:limit] if len(text) > limit else text
"""
TIMER = """
import time

@proves("never_early", lambda self: self.last <= self.now)
class Timer:
    def __init__(self) -> None:
        self.last: int = 0
    async def tick(self) -> None:
        self.last = time.time_ns() // 10**9 + 1
"""


def test_pins_of_another_python_a_translation_and_the_reports(project):
    project.copy_from(TOOLBOX)
    on_a_branch(project)
    project.module("src/toolbox/new.py", NEW)
    project.pytest("--reprove", "src/toolbox/new.py", cases=200).expect("verified")
    project.edit("src/toolbox/new.py", "[:limit]", "[: limit + 1]")
    project.module("src/toolbox/timer.py", TIMER)
    options = "--leanproof-locked", "--leanproof-base=main", "--junitxml=../junit.xml"
    run = project.pytest(*options, "-k", "test_text or backoff or new.py or Timer", cases=200)
    assert run.statuses == {
        "toolbox.sizes.backoff": "verified",
        "toolbox.new.cut": "counterexample",
        "toolbox.timer.Timer": "counterexample",
    }
    assert "mock.patch('toolbox.timer.time.time_ns'" in run.out
    assert "2 failed, 3 passed" in run.out
    assert "): 2 added" in run.out
    junit = ElementTree.parse(project.root.parent / "junit.xml")
    assert junit.find(".//testcase[@name='cut']/failure").get("type") == "counterexample"
