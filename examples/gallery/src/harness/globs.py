"""The patterns in permission rules.

`*` matches any text, `?` any one character, and a backslash makes the next character plain.
"""

from collections.abc import Callable

from pytest_leanproof import proves

SPECIAL = "*?\\"

Match = Callable[[str, str], bool]


def empty_matches_only_empty(f: Match, path: str) -> bool:
    return f("", path) == (path == "")


def star_matches_any_text(f: Match, rest: str, path: str) -> bool:
    takes_nothing, takes_more = f(rest, path), f("*" + rest, path[1:])
    return f("*" + rest, path) == (takes_nothing or (path != "" and takes_more))


def mark_matches_one_character(f: Match, rest: str, path: str) -> bool:
    goes_on = f(rest, path[1:])
    return f("?" + rest, path) == (path != "" and goes_on)


def plain_matches_itself(f: Match, pattern: str, path: str) -> bool:
    goes_on = f(pattern[1:], path[1:])
    return f(pattern, path) == (path[:1] == pattern[:1] and goes_on)


def escaped_matches_itself(f: Match, rest: str, path: str) -> bool:
    goes_on = f(rest[1:], path[1:])
    return f("\\" + rest, path) == (rest != "" and path[:1] == rest[:1] and goes_on)


@proves("empty_matches_only_empty", empty_matches_only_empty)
@proves("star_matches_any_text", star_matches_any_text)
@proves("mark_matches_one_character", mark_matches_one_character)
@proves(
    "plain_matches_itself",
    plain_matches_itself,
    assuming=lambda pattern: pattern[:1] not in SPECIAL,
)
@proves("escaped_matches_itself", escaped_matches_itself)
def glob_match(pattern: str, path: str) -> bool:
    """Whether the whole of `path` matches. It never backtracks, so no pattern can stall it."""
    ends = [0]  # where in the path the pattern so far can end
    is_escaped = False
    for char in pattern:
        if is_escaped or char not in SPECIAL:
            ends = [end + 1 for end in ends if path[end : end + 1] == char]
        elif char == "?":
            ends = [end + 1 for end in ends if end < len(path)]
        elif char == "*" and ends:
            ends = list(range(min(ends), len(path) + 1))
        is_escaped = char == "\\" and not is_escaped
    return len(path) in ends and not is_escaped


Escape = Callable[[str], str]


def matches_only_its_path(f: Escape, path: str, other: str) -> bool:
    return glob_match(f(path), other) == (other == path)


def folder_rule_covers_only_the_folder(f: Escape, folder: str, other: str) -> bool:
    return glob_match(f(folder) + "/*", other) == other.startswith(folder + "/")


@proves("matches_only_its_path", matches_only_its_path, using=[glob_match])
@proves(
    "folder_rule_covers_only_the_folder", folder_rule_covers_only_the_folder, using=[glob_match]
)
@proves(
    "leaves_plain_paths",
    lambda path, result: result == path,
    assuming=lambda path: all(char not in SPECIAL for char in path),
)
def escape(path: str) -> str:
    """The pattern to store when the user approves this one path."""
    return "".join("\\" + char if char in SPECIAL else char for char in path)
