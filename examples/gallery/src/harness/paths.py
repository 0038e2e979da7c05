"""Confines the paths that a model names to its workspace. Symbolic links are not followed."""

from collections.abc import Callable

from pytest_leanproof import proves


def is_name(part: str) -> bool:
    """Whether this leads exactly one level down."""
    return part not in ("", ".", "..") and "/" not in part


Segments = Callable[[str], list[str]]


def normal_is_left_alone(f: Segments, names: list[str]) -> bool:
    return f("/".join(names)) == names


def dots_step_back(f: Segments, path: str) -> bool:
    return f(path + "/..") == f(path)[:-1]


def steps_in_place_are_dropped(f: Segments, first: str, second: str) -> bool:
    return f(first + "//" + second) == f(first + "/./" + second) == f(first + "/" + second)


@proves("only_leads_down", lambda result: all(is_name(part) for part in result))
@proves(
    "normal_is_left_alone",
    normal_is_left_alone,
    assuming=lambda names: all(is_name(name) for name in names),
)
@proves("dots_step_back", dots_step_back)
@proves("steps_in_place_are_dropped", steps_in_place_are_dropped)
def segments(path: str) -> list[str]:
    """The names that lead from the root to `path`. A `..` at the root stays there."""
    names: list[str] = []
    for part in path.split("/"):
        if part == "..":
            names = names[:-1]
        elif part not in ("", "."):
            names.append(part)
    return names


Within = Callable[[str, str], bool]


def holds_its_children(f: Within, root: str, name: str) -> bool:
    return f(root, root) and f(root, f"{root}/{name}")


def excludes_its_siblings(f: Within, parent: str, name: str, other: str) -> bool:
    return not f(f"{parent}/{name}", f"{parent}/{other}")


def transitive(f: Within, outer: str, inner: str, path: str) -> bool:
    return f(outer, path) or not (f(outer, inner) and f(inner, path))


@proves("holds_its_children", holds_its_children, assuming=lambda name: is_name(name))
@proves(
    "excludes_its_siblings",
    excludes_its_siblings,
    assuming=lambda name, other: is_name(name) and is_name(other) and name != other,
)
@proves("transitive", transitive)
def is_within(root: str, path: str) -> bool:
    """Whether `path` is `root` or lies below it. `/app-secrets` does not lie below `/app`."""
    start = segments(root)
    return segments(path)[: len(start)] == start


@proves("stays_under_root", lambda root, result: is_within(root, result))
@proves(
    "leads_to_the_path",
    lambda root, path, result: segments(result) == segments(root) + segments(path),
)
@proves("is_normal", lambda result: result == "/" + "/".join(segments(result)))
def confine(root: str, path: str) -> str:
    """The absolute path of `path`, read as if `root` were the top of the file system."""
    return "/" + "/".join(segments(root) + segments(path))
