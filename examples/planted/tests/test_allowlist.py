from harness.allowlist import rule_allows, sandbox_pattern
from harness.globs import glob_match
from planted import allowlist as planted


def test_a_backslash_makes_a_plain_star_a_wildcard():
    rule, command = r"type logs\*.txt", r"type logs\..\..\secrets.txt"
    assert not rule_allows(rule, command)
    assert glob_match(planted.sandbox_pattern(rule), command)
    assert not glob_match(sandbox_pattern(rule), command)
