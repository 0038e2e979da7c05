"""PLANTED BUG: a backslash widens an allowlist. The fix is `harness.allowlist.sandbox_pattern`."""

from harness.allowlist import never_grants_more

from pytest_leanproof import proves


def quoted(text: str) -> str:
    return "".join("\\" + char if char in "*?" else char for char in text)


@proves("never_grants_more", never_grants_more, known_bug="planted: a backslash is not escaped")
def sandbox_pattern(rule: str) -> str:
    """The rule as the sandbox reads it."""
    if rule.endswith("*"):
        return quoted(rule[:-1]) + "*"
    return quoted(rule)
