"""Projects under git."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLBOX = ROOT / "examples" / "toolbox"


def git(project, *arguments, cwd="."):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    done = subprocess.run(
        ["git", *identity, *arguments],
        cwd=project.root / cwd,
        env=project.environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def commit(project):
    git(project, "add", "--all", ":/")
    git(project, "commit", "--quiet", "--allow-empty", "--message=Change")


def on_a_branch(project, top="."):
    """Commits the project as `main`, in a repository at `top`, and starts the branch `work`."""
    git(project, "init", "--quiet", "--initial-branch=main", cwd=top)
    project.write(".gitignore", "__pycache__\n.pytest_cache\n")
    commit(project)
    git(project, "switch", "--quiet", "--create", "work")
    return project
