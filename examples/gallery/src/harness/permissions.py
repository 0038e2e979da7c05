"""What an agent may do, and what it may hand on to the agents that it starts."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from pytest_leanproof import proves


class Access(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2


@dataclass(frozen=True)
class Grant:
    files: Access
    network: bool
    tools: frozenset[str]
    depth: int  # how many more levels of agents may be started

    def covers(self, other: "Grant") -> bool:
        return (
            other.files <= self.files
            and (self.network or not other.network)
            and other.tools <= self.tools
            and other.depth <= self.depth
        )


@proves("never_more_than_parent", lambda parent, result: result is None or parent.covers(result))
@proves(
    "never_more_than_asked", lambda requested, result: result is None or requested.covers(result)
)
@proves(
    "nesting_ends",
    lambda parent, result: result is None or (parent.depth > 0 and result.depth < parent.depth),
)
@proves(
    "grants_a_modest_request",
    lambda requested, result: result is not None and result.covers(requested),
    assuming=lambda parent, requested: (
        parent.covers(requested) and 0 <= requested.depth < parent.depth
    ),
)
def delegate(parent: Grant, requested: Grant) -> Grant | None:
    """What a child agent gets, or None if the parent may not start one."""
    if parent.depth <= 0:
        return None
    return Grant(
        files=min(parent.files, requested.files),
        network=parent.network and requested.network,
        tools=parent.tools & requested.tools,
        depth=min(parent.depth - 1, requested.depth),
    )


class Decision(IntEnum):
    """From the strictest to the most lenient."""

    DENY = 0
    ASK = 1
    ALLOW = 2


@dataclass(frozen=True)
class Rule:
    tool: str
    decision: Decision


Decide = Callable[[list[Rule], str], Decision]


def order_is_irrelevant(f: Decide, first: list[Rule], second: list[Rule], tool: str) -> bool:
    return f(first + second, tool) == f(second + first, tool)


@proves(
    "strictest_rule_wins",
    lambda rules, tool, result: all(result <= rule.decision for rule in rules if rule.tool == tool),
)
@proves(
    "asks_unless_a_rule_decides",
    lambda rules, tool, result: (
        Rule(tool, result) in rules
        or (result == Decision.ASK and all(rule.tool != tool for rule in rules))
    ),
)
@proves("order_is_irrelevant", order_is_irrelevant)
def decide(rules: list[Rule], tool: str) -> Decision:
    """Whether a tool may run. The user is asked about a tool that no rule names."""
    return min((rule.decision for rule in rules if rule.tool == tool), default=Decision.ASK)


Tighten = Callable[[list[Rule], list[Rule]], list[Rule]]


def never_approves(f: Tighten, rules: list[Rule], untrusted: list[Rule], tool: str) -> bool:
    return decide(f(rules, untrusted), tool) <= decide(rules, tool)


@proves("never_approves", never_approves)
@proves(
    "keeps_every_restriction",
    lambda untrusted, result: all(
        rule in result for rule in untrusted if rule.decision != Decision.ALLOW
    ),
)
@proves("keeps_the_users_rules", lambda rules, result: result[: len(rules)] == rules)
def tighten(rules: list[Rule], untrusted: list[Rule]) -> list[Rule]:
    """Adds the rules of a source that may restrict but not permit, such as a cloned repository."""
    return rules + [rule for rule in untrusted if rule.decision != Decision.ALLOW]
