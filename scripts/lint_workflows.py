"""Runs actionlint on this project's workflows and on those in docs/ci.md."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from conda_forge import install

ROOT = Path(__file__).resolve().parent.parent


def main(scratch):
    install(["actionlint", "shellcheck"], scratch / "tools")
    repository = scratch / "repository"
    workflows = shutil.copytree(
        ROOT / ".github" / "workflows", repository / ".github" / "workflows"
    )
    (repository / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", repository)
    page = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
    documented = re.findall(r"```yaml\n# \.github/workflows/(\S+)\n(.*?)```", page, re.S)
    assert documented, "docs/ci.md shows no workflow"
    for name, text in documented:
        # actionlint checks the inputs of a local action.
        local = re.sub(r"OWNER/pytest-leanproof@\S+", "./", text)
        (workflows / f"documented-{name}").write_text(local, encoding="utf-8")
    path = os.pathsep.join([str(scratch / "tools" / "bin"), os.environ["PATH"]])
    command = [shutil.which("actionlint", path=path)]
    return subprocess.call(command, cwd=repository, env={**os.environ, "PATH": path})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
