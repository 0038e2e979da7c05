"""What a proposed patch may do. It is run, so it gets no means that the source lacks."""

import pytest

from pytest_leanproof.reprove.agent.patching import Patcher
from pytest_leanproof.reprove.agent.scratch import Refused
from pytest_leanproof.source.module import Module
from pytest_leanproof.source.project import Project

SOURCE = """\
import os


class Paths:
    @staticmethod
    def last(text: str, n: int = 1) -> str:
        # why
        return os.path.basename(text)[:n]"""
BODY = "return os.path.basename(text)[:n]"


@pytest.fixture
def patcher(tmp_path):
    (tmp_path / "m.py").write_text(SOURCE)
    methods = Module(tmp_path / "m.py", "m").units["Paths"].methods
    return Patcher(methods.values(), Project(tmp_path, tmp_path / "proofs"))


def test_a_method_keeps_its_place_its_decorator_and_its_comments(patcher, tmp_path):
    new = "name = os.path.basename(text).strip()\n{}return name[: max(n, 0)]"
    patched = patcher.patched(patcher.original().replace(BODY, new.format(" " * 4)))
    assert patched == {tmp_path / "m.py": SOURCE.replace(BODY, new.format(" " * 8))}
    assert patcher.diff(patched).endswith("\\ No newline at end of file\n")
    assert patcher.patched(patcher.original()) == {}


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (BODY, "return os.getenv(text)", "`os.getenv` is not allowed"),
        (BODY, "alias = os; return alias.path", "`os` is not allowed"),
        (BODY, "return eval(text)", "`eval` is not allowed"),
        (BODY, "return [eval(text), [eval for eval in ()]]", "`eval` is not allowed"),
        (BODY, "return text.__class__", "`text.__class__` is not allowed"),
        (BODY, "return (x for x in text).gi_frame", "`.gi_frame` is not allowed"),
        (BODY, "return '{0.__doc__}'.format(text)", "`.format` is not allowed"),
        (BODY, "import sys", "a patch may not add `import sys`"),
        ("n: int = 1", "n: int = print()", "parameters, annotations and decorators of last must"),
        (BODY, f"{BODY}\nprint()", "must hold the same functions"),
        (BODY, "return (", "fixed.py is not Python"),
    ],
)
def test_a_patch_that_reaches_further_is_refused(patcher, old, new, reason):
    with pytest.raises(Refused, match=reason):
        patcher.patched(patcher.original().replace(old, new))
