"""What a run depended on outside its request, and whether that is still the same."""

import hashlib
import os
from collections.abc import Iterable, Mapping

from pytest_leanproof.source.text import digest

# A kind, then what it names:
#   content PATH          a file of the project, or a data file
#   stamp PATH            a file of an installed package, by size and time
#   exists PATH           a path that was looked up
#   listing PATH          a folder that was listed
#   modules PATH NAME...  which of these module names a folder on the import path offers
#   variable NAME         an environment variable; `*` for all
Dependency = tuple[str, ...]

_LARGEST_HASHED = 16 << 20
# These differ from run to run by design.
VOLATILE = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "COV_CORE_", "OLDPWD")


def state_of(dependency: Dependency, environment: Mapping[str, str]) -> str:
    kind, subject, *names = dependency
    if kind == "variable":
        chosen = environment if subject == "*" else {subject}
        steady = sorted(name for name in chosen if not name.startswith(VOLATILE))
        return digest(repr([(name, environment.get(name)) for name in steady]))
    try:
        if kind == "listing":
            return digest(repr(sorted(set(os.listdir(subject)) - {"__pycache__"})))
        if kind == "modules":
            return digest(repr(sorted(_offering(os.listdir(subject), set(names)))))
        status = os.stat(subject)
        if kind == "exists":
            return "folder" if os.path.isdir(subject) else f"{status.st_mode} {status.st_size}"
        if kind == "stamp" or status.st_size > _LARGEST_HASHED or not os.path.isfile(subject):
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        with open(subject, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return "absent"


def _offering(entries: Iterable[str], names: set[str]) -> Iterable[str]:
    return (entry for entry in entries if entry.partition(".")[0] in names)
