"""What a run depended on outside its request, and whether that is still the same."""

import collections
import functools
import os
import stat
from collections.abc import Iterable, Mapping

from pytest_leanproof.source.text import digest
from pytest_leanproof.store.stamps import Stamps, file_digest, stamp_of

# A kind, then what it names:
#   content PATH          a file of the project, or a data file
#   stamp PATH            a file of an installed package, by a remembered digest
#   stamps PATH NAMES     those of one folder, with `/` between their names
#   exists PATH           a path that was looked up
#   listing PATH          a folder that was listed
#   modules PATH NAME...  which of these module names a folder on the import path offers
#   variable NAME         an environment variable; `*` for all
Dependency = tuple[str, ...]

_LARGEST_HASHED = 16 << 20
# Some file systems round times down to a whole second, or to two.
_SECOND_NS = 1_000_000_000
# These differ from run to run by design.
VOLATILE = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "COV_CORE_", "OLDPWD")


@functools.cache
def stamps() -> Stamps:
    return Stamps()


def state_of(dependency: Dependency, environment: Mapping[str, str]) -> str:
    kind, subject, *names = dependency
    if kind == "variable":
        chosen = environment if subject == "*" else {subject}
        steady = sorted(name for name in chosen if not name.startswith(VOLATILE))
        return digest(repr([(name, environment.get(name)) for name in steady]))
    if kind == "stamps":
        files = (f"{subject}{os.sep}{name}" for name in names[0].split("/"))
        return digest(" ".join([state_of(("stamp", file), environment) for file in files]))
    try:
        if kind == "listing":
            return digest(repr(sorted(set(os.listdir(subject)) - {"__pycache__"})))
        if kind == "modules":
            return digest(repr(sorted(_offering(os.listdir(subject), set(names)))))
        status = os.stat(subject)
        if kind == "exists":
            return "folder" if os.path.isdir(subject) else f"{status.st_mode} {status.st_size}"
        if not stat.S_ISREG(status.st_mode):
            return stamp_of(status)
        if kind == "stamp":
            return stamps().digest_of(subject, status)
        return stamp_of(status) if status.st_size > _LARGEST_HASHED else file_digest(subject)
    except (OSError, ValueError):
        return "absent"


def grouped(dependencies: Iterable[Dependency]) -> list[Dependency]:
    """Most functions share whole folders of installed files, which a run then looks at once."""
    others, folders = [], collections.defaultdict(list)
    for each in sorted(dependencies):
        if each[0] == "stamp":
            folder, name = os.path.split(each[1])
            folders[folder].append(name)
        else:
            others.append(each)
    return others + [("stamps", folder, "/".join(names)) for folder, names in folders.items()]


def touched_since(dependency: Dependency, moment_ns: int) -> bool:
    """Whether it may have had another state at some time since then."""
    kind, subject, *names = dependency
    if kind == "variable":
        return False
    try:
        if kind == "modules":  # not the folder itself, where tests and Python leave other files
            found = [os.path.join(subject, n) for n in _offering(os.listdir(subject), set(names))]
            files = (os.path.join(p, "__init__.py") if os.path.isdir(p) else p for p in found)
            present = filter(os.path.exists, files)
            return any(touched_since(("content", file), moment_ns) for file in present)
        status = os.stat(subject)
    except (OSError, ValueError):
        parent = os.path.dirname(subject)
        might = kind != "modules" and parent != subject  # it may have come and gone
        return might and touched_since(("listing", parent), moment_ns)
    if kind == "exists" and stat.S_ISDIR(status.st_mode):
        return False
    changed = max(status.st_ctime_ns, status.st_mtime_ns)
    return changed + (0 if changed % _SECOND_NS else 2 * _SECOND_NS) >= moment_ns


def _offering(entries: Iterable[str], names: set[str]) -> Iterable[str]:
    return (entry for entry in entries if entry.partition(".")[0] in names)
