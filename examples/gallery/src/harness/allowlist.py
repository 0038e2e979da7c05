"""The commands that may run without asking.

A user writes rules: a whole command, or a start of one with `*` at the end. The sandbox enforces
them, and knows only the patterns of `globs`. So each rule is translated, and both must agree.
"""

from collections.abc import Callable

from harness.globs import escape, glob_match
from pytest_leanproof import proves


@proves(
    "whole_command",
    lambda rule, command, result: result == (command == rule),
    assuming=lambda rule: not rule.endswith("*"),
)
@proves(
    "start_of_command",
    lambda rule, command, result: result == command.startswith(rule[:-1]),
    assuming=lambda rule: rule.endswith("*"),
)
def rule_allows(rule: str, command: str) -> bool:
    """Only a star at the very end is special."""
    if rule.endswith("*"):
        return command.startswith(rule[:-1])
    return command == rule


Translate = Callable[[str], str]


def never_grants_more(f: Translate, rule: str, command: str) -> bool:
    granted, allowed = glob_match(f(rule), command), rule_allows(rule, command)
    return allowed or not granted


def never_grants_less(f: Translate, rule: str, command: str) -> bool:
    granted, allowed = glob_match(f(rule), command), rule_allows(rule, command)
    return granted or not allowed


@proves("never_grants_more", never_grants_more, using=[glob_match, rule_allows])
@proves("never_grants_less", never_grants_less, using=[glob_match, rule_allows])
def sandbox_pattern(rule: str) -> str:
    """The rule as the sandbox reads it."""
    if rule.endswith("*"):
        return escape(rule[:-1]) + "*"
    return escape(rule)
