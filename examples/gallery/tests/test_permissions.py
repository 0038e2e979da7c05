from harness.permissions import Decision, Rule, decide, tighten


def test_a_repository_can_forbid_a_tool_but_not_approve_one():
    mine = [Rule("fetch", Decision.ALLOW)]
    theirs = [Rule("fetch", Decision.DENY), Rule("shell", Decision.ALLOW)]
    rules = tighten(mine, theirs)
    assert decide(rules, "fetch") is Decision.DENY
    assert decide(rules, "shell") is Decision.ASK
